"""What every task does with its columns."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..reader import Batch, Column


class Targets:
    """Columns of numbers, as regression has them. The other tasks add the meaning of labels."""

    def __init__(self, label: Column, outputs: Sequence[Column]) -> None:
        self.label, self.outputs = label, outputs

    def understood(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        """Holds batches back while later rows could change what their labels mean."""
        held = []
        for batch in batches:
            held.append(batch)
            if self.survey(batch):
                yield from held
                held = []
        self.conclude()
        yield from held

    def survey(self, batch: Batch) -> bool:
        """Notes a batch's labels, and tells whether all those so far have a settled meaning."""
        return True

    def conclude(self) -> None:
        """Refuses what only the whole input shows to be wrong."""

    def options(self) -> dict[str, Any]:
        """The library's options that name labels. Call it once, for the first understood batch."""
        return {}

    def arrays(self, batch: Batch) -> tuple[Any, list[Any]]:
        """The truth, and each model's predictions."""
        return batch.numbers(self.label), [batch.numbers(column) for column in self.outputs]


def score_matrix(batch: Batch, columns: Sequence[Column]) -> NDArray[Any]:
    return np.array([batch.numbers(column) for column in columns]).T
