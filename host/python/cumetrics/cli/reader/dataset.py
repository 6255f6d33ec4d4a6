"""Chosen columns of several files, end to end."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ..messages import UsageError
from .arrays import Categories, has_wide_values, is_number, to_categories, to_numpy
from .content import load
from .source import Column, Source, TextOptions


class Dataset:
    def __init__(
        self, paths: Sequence[str], columns: Sequence[Column], options: TextOptions
    ) -> None:
        self.paths = list(paths)
        self._sources = [_open(path, columns, options) for path in paths]
        self._parts = [source.read() for source in self._sources]
        #: Rows in each file.
        self.sizes = [len(part[columns[0]]) for part in self._parts]

    def holds_numbers(self, column: Column) -> bool:
        """Whether `numbers` can serve a column of labels or ids."""
        return all(is_number(p[column].type) and not p[column].null_count for p in self._parts)

    def numbers(self, column: Column) -> NDArray[Any]:
        """The values in their own type, with NaN where they are missing."""
        parts = [to_numpy(part[column]) for part in self._parts]
        if len(parts) == 1:
            return parts[0]
        wide = [part.dtype for part in parts if part.dtype.kind in "iu" and has_wide_values(part)]
        if not wide:
            return np.concatenate(parts)
        # Promoting to float64 would round the integers, so the other files must fit their type.
        dtype = np.dtype(np.uint64 if np.dtype(np.uint64) in wide else np.int64)
        with np.errstate(invalid="ignore"):
            joined = np.concatenate(parts, dtype=dtype, casting="unsafe")
        changed = joined.astype(np.float64) != np.concatenate(parts, dtype=np.float64)
        if changed.any():
            raise UsageError(
                f"{self.describe(int(changed.argmax()), column)}: this cannot share a column with "
                "another file's integers beyond 2^53, which it would round"
            )
        return joined

    def categories(self, column: Column) -> Categories:
        """The values as text without stray spaces. Only an empty cell or a null is missing."""
        return to_categories([part[column] for part in self._parts])

    def heading(self, column: Column) -> str | None:
        """The column's name in the first file, if it has one."""
        return self._sources[0].heading(column)

    def describe(self, row: int, column: Column) -> str:
        """The file, line, column and value of a cell. Rows count from 0 through all the files."""
        for source, size in zip(self._sources, self.sizes, strict=True):
            if row < size:
                return source.describe(row, column)
            row -= size
        raise IndexError(row)


def limit_threads(threads: int) -> None:
    pa.set_cpu_count(min(threads, pa.cpu_count()))


def _open(path: str, columns: Sequence[Column], options: TextOptions) -> Source:
    content = load(path)
    if content.data[:4] == b"PAR1" and b"\0" in content.data[:4096]:
        from .parquet import ParquetFile

        return ParquetFile(path, content, columns, options)
    from .delimited import DelimitedFile

    return DelimitedFile(path, content, columns, options)
