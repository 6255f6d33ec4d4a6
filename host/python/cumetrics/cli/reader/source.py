"""What is asked of a file, and what every file format provides."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import pyarrow as pa

from ..messages import UsageError, listed, quoted


@dataclass(frozen=True)
class Column:
    """A column that a flag asks for."""

    flag: str
    #: A name or a position from 1. None stands for the file's only column.
    name: str | None
    #: Numbers, rather than labels or ids.
    numeric: bool


@dataclass(frozen=True)
class TextOptions:
    """How text files are written. None is worked out from each file."""

    delimiter: str | None = None
    decimal: str | None = None
    encoding: str | None = None


class Source(Protocol):
    """One file, opened for certain columns."""

    def read(self) -> dict[Column, pa.ChunkedArray]:
        """Numeric columns hold numbers; the others hold numbers or text."""

    def describe(self, row: int, column: Column) -> str:
        """The file, line, column and value of a cell. Rows count from 0."""

    def heading(self, column: Column) -> str | None:
        """The column's name in the file, if it has one."""


def folded(name: str) -> str:
    """A name without its letter case, stray spaces and choice of Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", name).split()).casefold()


def position(column: Column, width: int) -> int | None:
    """The index that the column stands for, if it is given without the help of a header."""
    if column.name is None:
        return 0 if width == 1 else None
    if column.name.isdecimal() and 1 <= int(column.name) <= width:
        return int(column.name) - 1
    return None


def find_column(path: str, column: Column, header: Sequence[str] | None, width: int) -> int:
    """An exact name wins over one in other letter case, and a name over a position."""
    if header is not None and column.name is not None:
        found = [i for i, name in enumerate(header) if name == column.name] or [
            i for i, name in enumerate(header) if folded(name) == folded(column.name)
        ]
        if len(found) == 1:
            return found[0]
        if found:
            raise UsageError(
                f"{path}: columns {' and '.join(str(i + 1) for i in found)} are named "
                f"{quoted(column.name)}; give {column.flag} a position, or rename one"
            )
    index = position(column, width)
    if index is not None:
        return index
    problem = (
        f"say which column to read with {column.flag}"
        if column.name is None
        else f"there is no column {quoted(column.name)} for {column.flag}"
    )
    choices = (
        f"the file has no header, so give a position from 1 to {width}"
        if header is None
        else f"the columns are {listed(header)}"
    )
    raise UsageError(f"{path}: {problem}; {choices}")
