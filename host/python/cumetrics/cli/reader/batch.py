"""Some consecutive rows of the chosen columns."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from .arrays import Categories, from_numpy, is_number, to_categories, to_integers, to_numpy
from .column import Column

#: Gives the file, line, column and value of a cell. Rows count from 0 within the batch.
Describe = Callable[[int, Column], str]


class Batch:
    """Numeric columns hold numbers; the others hold numbers or text."""

    def __init__(self, columns: dict[Column, pa.ChunkedArray], describe: Describe) -> None:
        self.columns, self.describe = columns, describe
        self._categories: dict[Column, Categories] = {}

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def holds_numbers(self, column: Column) -> bool:
        """Whether `numbers` can serve a column of labels or ids."""
        return is_number(self.columns[column].type) and not self.columns[column].null_count

    def numbers(self, column: Column) -> NDArray[Any]:
        """The values in their own type, with NaN where they are missing."""
        return to_numpy(self.columns[column])

    def integers(self, column: Column) -> NDArray[Any] | None:
        """A column of labels or ids, if each cell is text that is written as integers are."""
        integers = to_integers(self.columns[column])
        return None if integers is None else to_numpy(integers)

    def categories(self, column: Column) -> Categories:
        """The values as text without stray spaces. Only an empty cell or a null is missing."""
        if column not in self._categories:
            self._categories[column] = to_categories(self.columns[column])
        return self._categories[column]

    def empty_cells(self, column: Column) -> NDArray[np.bool_]:
        values = self.columns[column]
        if not column.numeric:
            return self.categories(column).codes < 0
        if is_number(values.type):
            return np.asarray(np.isnan(to_numpy(values)))
        import pyarrow.compute as pc

        return to_numpy(pc.match_substring_regex(values, r"^[\s\pZ]*$"))

    def slice(self, start: int, rows: int) -> "Batch":
        columns = {column: values.slice(start, rows) for column, values in self.columns.items()}
        return Batch(columns, lambda row, column: self.describe(start + row, column))

    def with_constant(self, column: Column, value: bool) -> "Batch":
        values = pa.chunked_array([from_numpy(np.full(len(self), value, np.int8))])
        return Batch(self.columns | {column: values}, self.describe)

    def beside(self, other: "Batch") -> "Batch":
        """The columns of both, which have the same rows."""
        return Batch(
            self.columns | other.columns,
            lambda row, column: (other if column in other.columns else self).describe(row, column),
        )
