"""Finds a last row that sums the rows above it, and would pass for data."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .batch import Batch
from .column import Column

TITLE = re.compile(r"(?:(?:grand |sub)?totals?|sum|mean|average)\s*:?", re.I)

#: A total, or the cells above it, may have been saved with few digits.
_ROUNDING = 5e-3
#: Under fewer values than this a sum is too likely by chance, as in 0, 1, 2, 3.
_LEAST_TERMS = 3
#: Under fewer rows than this, a label that occurs above shows that the last row is data.
_FEW_ROWS = 10
_INTEGER = re.compile(r"-?\d{1,15}(?:\.0*)?")


class Totals:
    """Sums the numeric columns and, where no scores are read, the labels."""

    def __init__(self, columns: Sequence[Column]) -> None:
        numeric = [column for column in columns if column.numeric]
        labels = [column for column in columns if column.is_class]
        measured = any(column.flag != "--weights" for column in numeric)
        self._sums = dict.fromkeys(numeric if measured else labels + numeric, 0.0)
        self._rows = 0

    def add(self, batch: Batch) -> None:
        self._rows += len(batch)
        for column in self._sums:
            self._sums[column] += _sum(_values(batch, column))

    def summed_column(self, batch: Batch) -> Column | None:
        """A column in which the last row is a total, if all its numbers are.

        `batch` is the file's last, and has not been added.
        """
        texts = (batch.categories(c).codes for c in batch.columns if c not in self._sums)
        if self._rows + len(batch) <= _FEW_ROWS and any(
            codes[-1] >= 0 and codes[-1] in codes[:-1] for codes in texts
        ):
            return None
        outstanding, fractional = [], []
        for column, earlier in self._sums.items():
            values = _values(batch, column)
            above, last = np.nan_to_num(values[:-1]).astype(np.float64), float(values[-1])
            if np.isnan(last):
                continue
            if not abs(earlier + _sum(above) - last) <= _ROUNDING * abs(last) < np.inf:
                return None
            if not self._rows and np.count_nonzero(above) < _LEAST_TERMS:
                continue
            if abs(last) > np.abs(above).max(initial=1 if self._rows else 0):
                outstanding.append(column)
            elif not last.is_integer():
                fractional.append(column)
        # Values of both signs can sum to an ordinary one, so one such column proves nothing.
        return next(iter(outstanding or fractional[:-1]), None)


def _values(batch: Batch, column: Column) -> NDArray[Any]:
    if column.numeric:
        return batch.numbers(column)
    cells = batch.categories(column)
    return cells.spread([float(n) if _INTEGER.fullmatch(n) else np.nan for n in cells.names])


def _sum(values: NDArray[Any]) -> float:
    with np.errstate(all="ignore"):
        total = values.sum(dtype=np.float64)
        return float(np.nansum(values) if np.isnan(total) else total)
