"""A text file row by row, with line numbers.

This is slow beside Arrow. It serves the first lines of a file, messages, and untidy files.
"""

import csv
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ..messages import UsageError, quoted

#: The delimiter that stands for any run of spaces and tabs.
SPACES = " "

_LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


class Record(NamedTuple):
    #: Where the row starts: the line from 1, and the byte from 0.
    line: int
    offset: int
    cells: list[str]
    #: The row as written; several lines if a quoted cell holds a line break.
    lines: list[str]

    @property
    def text(self) -> str:
        return self.lines[0].strip()


def lines(path: str, data: bytes, first: int) -> Iterator[tuple[int, str, int]]:
    """Each line's number, its text with the line break, and the byte after it."""
    for number, match in enumerate(_LINE.finditer(data), first):
        try:
            yield number, match[0].decode().lstrip("\ufeff"), match.end()
        except UnicodeDecodeError as error:
            raise UsageError(
                f"{path}, line {number}: byte {match[0][error.start]:#04x} is not UTF-8 text; "
                "save the file as UTF-8 CSV or Parquet, or name its encoding, as in "
                "--encoding cp1252 or --encoding utf-16"
            ) from None


def records(path: str, data: bytes, delimiter: str, line: int = 1) -> Iterator[Record]:
    """The rows that are not empty, with no spaces around their cells."""
    csv.field_size_limit(2**31 - 1)
    pending: list[str] = []
    offset = end = 0

    def texts() -> Iterator[str]:
        nonlocal end
        for _, text, after in lines(path, data, line):
            end = after
            pending.append(text)
            yield text.replace("\t", " ").strip() + "\n" if delimiter == SPACES else text

    try:
        for raw in csv.reader(texts(), delimiter=delimiter, skipinitialspace=True):
            cells = [cell.strip() for cell in raw]
            # A line of just "" is how a missing value is written in a file of one column.
            if any(cells) or pending[0].strip() == '""':
                yield Record(line, offset, cells, pending)
            line, offset, pending = line + len(pending), end, []
    except csv.Error as error:
        raise UsageError(f"{path}, line {line}: {error}") from None


def check_quotes(path: str, record: Record, delimiter: str, numeric: Collection[int] = ()) -> None:
    """Refuses a row of several lines where a stray quote has swallowed the rows below it.

    Two stray quotes make a valid cell; numbers in the `numeric` columns at both ends betray them.
    """
    if len(record.lines) == 1:
        return

    def is_whole_row(text: str) -> bool:
        cells = text.split(delimiter)
        return len(cells) >= len(record.cells) and all(
            i < len(cells) and re.fullmatch(r"[-+.,e\s]*\d[-+.,eE\d\s]*", cells[i]) for i in numeric
        )

    try:
        list(csv.reader(record.lines, delimiter=delimiter, skipinitialspace=True, strict=True))
        stray = bool(numeric) and is_whole_row(record.lines[0]) and is_whole_row(record.lines[-1])
    except csv.Error:
        stray = True
    if stray:
        raise UsageError(
            f"{path}, line {record.line}: a quote opens and does not close in {quoted(record.text)}"
        )
