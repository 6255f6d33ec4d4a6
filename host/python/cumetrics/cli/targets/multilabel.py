"""Several labels a row, each in a column of its own."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..messages import UsageError
from ..reader import Batch, Column, folded, is_missing
from .labels import label_value
from .stems import stems
from .targets import Targets, score_matrix


class MultilabelTargets(Targets):
    def __init__(
        self,
        labels: Sequence[Column],
        outputs: Sequence[Column],
        label_headings: list[str] | None,
        output_headings: list[str] | None,
    ) -> None:
        if label_headings and output_headings:
            outputs = _in_label_order(outputs, output_headings, label_headings)
        super().__init__(labels[0], outputs)
        self._labels = labels
        self._names = label_headings or [column.name or "1" for column in labels]
        #: Whether a column writes absence as 0 or as -1.
        self._absent: dict[Column, int] = {}

    def options(self) -> dict[str, Any]:
        return {"classes": self._names}

    def arrays(self, batch: Batch) -> tuple[Any, list[Any]]:
        read = score_matrix if self.outputs[0].numeric else self._indicators
        return self._indicators(batch, self._labels), [read(batch, self.outputs)]

    def _indicators(self, batch: Batch, columns: Sequence[Column]) -> NDArray[Any]:
        """1 where a row has the column's label, 0 where not, and NaN where the cell is missing."""
        found = []
        for column in columns:
            cells = batch.categories(column).renamed(lambda n: None if is_missing(n) else n)
            values = {name: label_value(name) for name in cells.names}
            for absent in (number for number in (0, -1) if number in values.values()):
                self._absent.setdefault(column, absent)
            allowed = (1, self._absent.get(column))
            if strays := [name for name, value in values.items() if value not in allowed]:
                advice = "; for scores or probabilities use --score"
                raise UsageError(
                    f"{batch.describe(cells.first_row(strays), column)}: a column of {column.flag} "
                    f"holds 0/1, -1/1 or true/false{advice * (column.flag == '--prediction')}"
                )
            found.append(cells.spread([int(value == 1) for value in values.values()]))
        return np.array(found).T


def _in_label_order(
    outputs: Sequence[Column], headings: list[str], wanted: list[str]
) -> Sequence[Column]:
    """Pairs y_cat with p_cat wherever it stands; columns whose names do not pair stay in order."""
    orders = {frozenset(map(folded, own)): own for own in stems(wanted)}
    for own in stems(headings):
        by_stem = dict(zip(map(folded, own), outputs, strict=True))
        if len(by_stem) == len(outputs) and (order := orders.get(frozenset(by_stem))):
            return [by_stem[folded(stem)] for stem in order]
    return outputs
