"""Works out a text file's delimiter, header and first row from its first lines."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from ..messages import UsageError, quoted
from .column import Column, folded, squeezed
from .notation import is_missing, looks_numeric
from .records import SPACES, Record, check_quotes, records
from .source import TextOptions

_SAMPLE_ROWS = 200
#: Tabs and semicolons come first, because commas and spaces also occur inside their cells.
_DELIMITERS = ("\t", ";", ",", "|", SPACES)
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]")


@dataclass(frozen=True)
class Layout:
    delimiter: str
    header: list[str] | None
    #: Cells in a row.
    width: int
    #: The first rows of data.
    sample: list[Record]
    #: Lines taken for a title or a header by their looks alone.
    skipped: list[Record]


def find_layout(path: str, data: bytes, columns: Sequence[Column], options: TextOptions) -> Layout:
    samples = {
        candidate: list(islice(records(path, data, candidate), _SAMPLE_ROWS))
        for candidate in ([options.delimiter] if options.delimiter else _DELIMITERS)
    }
    if not all(samples.values()):
        raise UsageError(f"{path}: the file is empty")
    # A comma can be both the delimiter and the decimal mark only where cells are quoted.
    if options.decimal == "," and len(samples) > 1 and all('"' not in r.text for r in samples[","]):
        del samples[","]
    delimiter = max(samples, key=lambda candidate: _evidence(samples[candidate], columns))
    rows = samples[delimiter]
    for row in rows:
        check_quotes(path, row, delimiter)
    width = _usual_width(rows)

    start = _named_header(rows, columns)
    if start is None and options.no_header:
        return Layout(delimiter, None, width, rows, [])
    if start is not None:
        header, sample, skipped = rows[start], rows[start + 1 :], []
        _check_titles(path, rows[:start], sample)
    else:
        named = any(c.name is not None and c.position(width) is None for c in columns)
        start = _first_data(path, rows, width, named)
        sample, skipped = rows[start:], rows[:start]
        if not skipped or len(_names(skipped[-1])) < width - 1:
            return Layout(delimiter, None, width, sample, skipped)
        header = skipped[-1]
    if not sample:
        raise UsageError(f"{path}: there are no rows below the header")

    names = _names(header)
    if len(names) == width - 1 and delimiter != "," and all(r.text[0] == '"' for r in sample):
        names = ["", *names] if header.text[0] == '"' else names  # R leaves row names unnamed.
    if skipped and len(names) != width and all(c.position(width) is not None for c in columns):
        return Layout(delimiter, None, width, sample, skipped)
    return Layout(delimiter, names, len(names), sample, skipped)


def _evidence(rows: list[Record], columns: Sequence[Column]) -> tuple[bool, bool, bool]:
    """How well a delimiter explains the rows; the strongest sign comes first."""
    width = _usual_width(rows)
    named = _named_header(rows, columns)
    split = [row for row in rows if len(row.cells) == width > 1]
    return (
        named is not None and (len(columns) > 1 or len(rows[named].cells) == width),
        2 * sum(any(map(looks_numeric, row.cells)) for row in split) >= len(rows),
        bool(split),
    )


def _usual_width(rows: list[Record]) -> int:
    counts = Counter(len(row.cells) for row in rows)
    return max(counts, key=lambda width: (counts[width], width == len(rows[-1].cells)))


def _names(header: Record) -> list[str]:
    """The cells of a header, less the mark that NumPy puts in front of it."""
    first, *others = header.cells
    if header.text.startswith("# "):
        return others if first == "#" else [first[2:], *others]
    return header.cells


def _named_header(rows: list[Record], columns: Sequence[Column]) -> int | None:
    """The row that holds every column that was asked for by name, or else a usual name."""
    width = _usual_width(rows)
    wanted = {folded(c.name) for c in columns if c.name is not None and c.position(width) is None}
    usual = frozenset().union(*(column.usual for column in columns))
    if wanted:
        found = [i for i, row in enumerate(rows) if wanted <= set(map(folded, _names(row)))]
    elif usual:
        marked = (i for i, row in enumerate(rows) if usual & set(map(squeezed, _names(row))))
        found = [i for i in islice(marked, 2) if _is_heading(rows, i, width)]
    else:
        found = []
    if not found:
        return None
    # A title may mention the columns too.
    return next((i for i in found if len(_names(rows[i])) == width), found[0])


def _is_heading(rows: list[Record], index: int, width: int) -> bool:
    """Whether a row is neither data nor below data of its own kind, as "true" or "y" may be."""
    row, others = rows[index], rows[:index] + rows[index + 1 :]
    return not _is_data(row, others, width) and (index == 0 or width > 1)


def _first_data(path: str, rows: list[Record], width: int, named: bool) -> int:
    """Words above numbers are a heading. Words above words could be a rare label.

    They are a heading too if the user has `named` a column.
    """
    start = next((i for i, row in enumerate(rows) if _is_data(row, rows[i + 1 :], width)), None)
    if start == 0 or (start is None and len(rows) == 1):
        return 0
    if named:
        return start or 1
    if start is not None and any(looks_numeric(c) for row in rows[start:] for c in row.cells):
        return start
    raise UsageError(
        f"{path}, line {rows[0].line}: {quoted(rows[0].text)} could be the header or a row of "
        "data; give the columns by name, or pass --no-header"
    )


def _is_data(row: Record, below: list[Record], width: int) -> bool:
    """Whether any cell is a number, stands for one, or recurs further down its column."""
    return any(
        looks_numeric(cell)
        or is_missing(cell)
        or _SPREADSHEET_ERROR.fullmatch(cell)
        or any(other.cells[i : i + 1] == [cell] and len(other.cells) == width for other in below)
        for i, cell in enumerate(row.cells[:width])
        if cell
    )


def _check_titles(path: str, titles: list[Record], sample: list[Record]) -> None:
    """Refuses a row above the header that is shaped like the rows below it."""
    for title in titles:
        if any(
            len(title.cells) == len(row.cells)
            and all(
                mine == theirs or (looks_numeric(mine) and looks_numeric(theirs))
                for mine, theirs in zip(title.cells, row.cells, strict=True)
            )
            for row in sample
        ):
            raise UsageError(
                f"{path}, line {title.line}: {quoted(title.text)} looks like data but is above "
                "the header; move or remove it"
            )
