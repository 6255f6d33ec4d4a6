"""The columns of `--by`."""

import re
from collections.abc import Sequence

import numpy as np

import cumetrics as cm

from .reader import Column, Dataset


def _natural(text: str) -> tuple[list[str | tuple[int, str]], str]:
    """Sorts "fold 10" after "fold 9"."""
    parts = re.split(r"0*([0-9]+)", text)
    return [(len(part), part) if i % 2 else part for i, part in enumerate(parts)], text


class Slicing:
    """Every column is text, in which only an empty cell is missing."""

    def __init__(self, data: Dataset, columns: Sequence[Column]) -> None:
        self._names: dict[str, list[str]] = {}
        keys = []
        for column in columns:
            cells = data.categories(column)
            names = self._names[str(column.name)] = sorted(cells.names, key=_natural)
            rank = {name: position for position, name in enumerate(names)}
            keys.append(cm.Coded(cells.codes, [rank[name] for name in cells.names]))
        #: The library's `by`, whose keys are ranks, so that the slices come in natural order.
        self.keys = tuple(keys) if len(keys) > 1 else next(iter(keys), None)

    def named(self, key: int | tuple[int, ...]) -> dict[str, str]:
        """Each column's value in the slice that has this key."""
        ranks = np.atleast_1d(key).tolist()
        return {
            column: names[rank]
            for (column, names), rank in zip(self._names.items(), ranks, strict=True)
        }
