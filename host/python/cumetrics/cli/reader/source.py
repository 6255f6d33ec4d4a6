"""What every file format provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ..messages import UsageError, listed, quoted
from .batch import Batch
from .column import Column, folded


@dataclass(frozen=True)
class TextOptions:
    """How text files are written. None is worked out from each file."""

    delimiter: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    #: In a file whose columns are given by position, the first row is data.
    no_header: bool = False


class Source(ABC):
    """One open file.

    A field that holds a list or a matrix row is a column for each element: p[0], p[1] and so on.
    """

    def __init__(self, path: str, fields: list[tuple[str, int | None]], named: bool = True) -> None:
        """`fields` has each one's name and, if it holds several values a row, their number."""
        self.path = path
        #: For each column, its field's number and its place in that field.
        self.elements: list[tuple[int, int | None]] = []
        #: The columns of each field that has several.
        self.matrices: dict[str, list[str]] = {}
        names = []
        for number, (name, size) in enumerate(fields):
            if size:
                self.matrices[name] = [f"{name}[{element}]" for element in range(size)]
                self.elements += [(number, element) for element in range(size)]
            else:
                self.elements.append((number, None))
            names += self.matrices[name] if size else [name]
        self.header = names if named else None
        self.width = len(names)
        self._exact: dict[str, list[int]] = {}
        self._loose: dict[str, list[int]] = {}
        for index, name in enumerate(self.header or ()):
            self._exact.setdefault(name, []).append(index)
            self._loose.setdefault(folded(name), []).append(index)

    @abstractmethod
    def batches(self, index: Mapping[Column, int]) -> Iterator[Batch]:
        """The columns at these indices. There is at least one batch, and none is empty."""

    @abstractmethod
    def fraction_read(self) -> float | None:
        """None where the file's length is not known."""

    def named(self, name: str) -> list[int]:
        """The columns of this name. An exact name wins over one in other letter case."""
        return self._exact.get(name) or self._loose.get(folded(name), [])

    def find(self, column: Column) -> int:
        """The column's index. A name wins over a position."""
        found = [] if column.name is None else self.named(column.name)
        if len(found) > 1:
            raise UsageError(
                f"{self.path}: columns {' and '.join(str(i + 1) for i in found)} are named "
                f"{quoted(column.name)}; give {column.flag} a position, or rename one"
            )
        index = found[0] if found else column.position(self.width)
        if index is not None:
            return index
        if column.name is None:
            raise self.refusal(f"say which column to read with {column.flag}")
        raise self.refusal(f"there is no column {quoted(column.name)} for {column.flag}")

    def refusal(self, problem: str) -> UsageError:
        """An error about the choice of columns, which lists them."""
        if self.header is None:
            choices = f"the file has no header, so give a position from 1 to {self.width}"
        else:
            choices = f"the columns are {listed(self.header)}"
        return UsageError(f"{self.path}: {problem}; {choices}")

    def column_name(self, index: int) -> str:
        """How a message names a column."""
        return quoted(self.header[index]) if self.header and self.header[index] else str(index + 1)

    def cell(self, place: str, index: int, value: object) -> str:
        """How a message names a cell. `place` is its line or row."""
        shown = "null" if value is None else quoted(value)
        return f"{self.path}, {place}, column {self.column_name(index)}, value {shown}"
