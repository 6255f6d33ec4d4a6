"""Delimited text.

Arrow reads a tidy file in one parallel pass. Numbers that it cannot convert are read as text and
parsed afterwards. Rows that it cannot split are checked and rewritten one by one first.
"""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from ..messages import UsageError, quoted, say
from .arrays import has_wide_values, to_numpy
from .content import Content, in_memory
from .layout import find_layout
from .notation import MISSING, proven_marks
from .records import SPACES, Record, check_quotes, records
from .source import Column, TextOptions, find_column

_SUMMARY = re.compile(r"(?:(?:grand |sub)?totals?|sum|mean|average)\s*:?", re.I)
_PADDING = re.compile(rb"^ | [ \r\n]", re.M)
_PEEK_BYTES = 1 << 16
_SCAN_BYTES = 1 << 18
_CATEGORY = pa.dictionary(pa.int32(), pa.string())


class DelimitedFile:
    def __init__(
        self, path: str, content: Content, columns: Sequence[Column], options: TextOptions
    ) -> None:
        if options.encoding:
            try:
                content = in_memory(str(content.data, options.encoding).encode())
            except UnicodeError as error:
                raise UsageError(f"{path}: {error}; check --encoding") from None
        self._path, self._buffer, self._decimal = path, content.buffer, options.decimal
        self._data = data = content.data
        self._layout = layout = find_layout(path, data, columns, options)
        if all(c.name is None for c in columns) and (layout.delimiter, layout.width) == (",", 2):
            raise UsageError(
                f"{path}: {quoted(layout.sample[0].text)} is two columns; choose one with --score, "
                "or pass --decimal comma if it is one number"
            )
        self._index = {c: find_column(path, c, layout.header, layout.width) for c in columns}
        self._numeric = [index for column, index in self._index.items() if column.numeric]
        self._quoted = data.find(b'"', layout.sample[0].offset) >= 0
        for record in layout.skipped:
            say(
                f"{path}, line {record.line}: {quoted(record.text)} is taken as a heading, not data"
            )

    def read(self) -> dict[Column, pa.ChunkedArray]:
        body = self._plain_body()
        columns = self._read_typed(body) if body else None
        if columns is None:
            columns = self._read_as_text(body)
        self._check_last_row(len(next(iter(columns.values()))))
        return columns

    def describe(self, row: int, column: Column) -> str:
        record, index = next(islice(self._records(), row, None)), self._index[column]
        heading = self.heading(column)
        name = quoted(heading) if heading else index + 1
        value = record.cells[index] if index < len(record.cells) else ""
        return f"{self._path}, line {record.line}, column {name}, value {quoted(value)}"

    def heading(self, column: Column) -> str | None:
        return self._layout.header[self._index[column]] if self._layout.header else None

    def _records(self) -> Iterator[Record]:
        first = self._layout.sample[0]
        return records(self._path, self._data, self._layout.delimiter, first.offset, first.line)

    def _plain_body(self) -> pa.Buffer | None:
        """The rows as Arrow can split them; None if it would split them otherwise than we do."""
        layout, data = self._layout, self._data
        start = layout.sample[0].offset
        tail = data[max(start, len(data) - _PEEK_BYTES) :]
        end = len(data) - len(tail) + len(tail.rstrip(b"\r\n"))
        if layout.delimiter == SPACES and (
            _PADDING.search(data, start, start + _PEEK_BYTES) or data.find(b"\t", start) >= 0
        ):
            return None if self._quoted else in_memory(_single_spaced(data[start:end])).buffer
        if self._quoted and data.find(f'{layout.delimiter} "'.encode(), start) >= 0:
            return None
        return self._buffer[start : min(end + 1, len(data))]

    def _read_typed(self, body: pa.Buffer) -> dict[Column, pa.ChunkedArray] | None:
        types = {i: pa.float64() if c.numeric else _CATEGORY for c, i in self._index.items()}
        cells = [
            c for row in self._layout.sample for i, c in enumerate(row.cells) if i in self._numeric
        ]
        undoubted = None if self._layout.delimiter == ";" and self._numeric else "."
        decimal = self._decimal or next(iter(proven_marks(cells)), undoubted)
        if decimal is None or len(types) < len(self._index):
            return None
        columns = self._read_plain(body, types, decimal)
        if columns is None:
            return None
        for column, values in columns.items():
            if column.numeric:
                columns[column] = pa.chunked_array([values.combine_chunks()])
                if has_wide_values(to_numpy(columns[column])):
                    return None
        return columns

    def _read_as_text(self, body: pa.Buffer | None) -> dict[Column, pa.ChunkedArray]:
        from .numbers import parse_numbers

        types = dict.fromkeys(self._index.values(), pa.string())
        columns = self._read_plain(body, types, ".") if body else None
        if columns is None:
            columns = self._parse(self._tidy_body(), ",", types, ".", multiline=True)
        texts = {column: text for column, text in columns.items() if column.numeric}
        return columns | parse_numbers(self, texts, self._decimal, self._layout.delimiter == ";")

    def _read_plain(
        self, body: pa.Buffer, types: Mapping[int, pa.DataType], decimal: str
    ) -> dict[Column, pa.ChunkedArray] | None:
        """None unless every line is a whole row, and every cell is of its type."""
        try:
            columns = self._parse(body, self._layout.delimiter, types, decimal, multiline=False)
        except pa.ArrowInvalid:
            return None
        arrays = list(columns.values())
        # Arrow lets an unclosed quote swallow the lines below it.
        if not len(arrays[0]) or (self._quoted and len(arrays[0]) != _count_lines(body)):
            return None
        return None if _has_empty_row(arrays) else columns

    def _parse(
        self,
        body: pa.Buffer,
        delimiter: str,
        types: Mapping[int, pa.DataType],
        decimal: str,
        multiline: bool,
    ) -> dict[Column, pa.ChunkedArray]:
        table = pyarrow.csv.read_csv(
            body,
            pyarrow.csv.ReadOptions(column_names=[str(i) for i in range(self._layout.width)]),
            pyarrow.csv.ParseOptions(delimiter=delimiter, newlines_in_values=multiline),
            pyarrow.csv.ConvertOptions(
                column_types={str(i): kind for i, kind in types.items()},
                include_columns=[str(i) for i in types],
                null_values=MISSING,
                decimal_point=decimal,
            ),
        )
        return {column: table[str(index)] for column, index in self._index.items()}

    def _tidy_body(self) -> pa.Buffer:
        """The rows as plain CSV with only the chosen cells filled. Broken rows are refused."""
        layout, chosen = self._layout, set(self._index.values())
        least = layout.width
        while layout.header and least > 1 and not layout.header[least - 1]:
            least -= 1
        tidy, row = io.StringIO(), [""] * layout.width
        writer = csv.writer(tidy)
        for record in self._records():
            cells = record.cells
            check_quotes(self._path, record, layout.delimiter, self._numeric)
            if len(cells) < least or any(cells[layout.width :]):
                raise UsageError(
                    f"{self._path}, line {record.line}: expected {least} "
                    f"{'cell' if least == 1 else 'cells'} but found {len(cells)} in "
                    f"{quoted(record.text)}"
                )
            for index in chosen:
                row[index] = cells[index] if index < len(cells) else ""
            writer.writerow(row)
        return in_memory(tidy.getvalue().encode()).buffer

    def _check_last_row(self, rows: int) -> None:
        """Refuses a totals row, which would pass for data if its title is in an unused column."""
        layout = self._layout
        tail = self._data[max(layout.sample[0].offset, len(self._data) - _PEEK_BYTES) :]
        lines = tail.rstrip(f"\r\n {layout.delimiter}".encode()).splitlines()
        if not lines or not _SUMMARY.search(lines[-1].decode(errors="replace")):
            return
        cells = next(records(self._path, lines[-1], layout.delimiter)).cells
        index, title = next(((i, cell) for i, cell in enumerate(cells) if cell), (0, ""))
        above = (row.cells[index : index + 1] for row in layout.sample[: rows - 1])
        if _SUMMARY.fullmatch(title) and [title] not in above:
            last = next(islice(self._records(), rows - 1, None))
            raise UsageError(
                f"{self._path}, line {last.line}: {quoted(last.text)} looks like a summary of the "
                "rows above it; remove it"
            )


def _single_spaced(text: bytes) -> bytes:
    text = text.replace(b"\t", b" ").replace(b"\r", b"\n")
    while b"  " in text:
        text = text.replace(b"  ", b" ")
    return text.replace(b" \n", b"\n").replace(b"\n ", b"\n").strip() + b"\n"


def _count_lines(body: pa.Buffer) -> int:
    text = np.frombuffer(body, np.uint8)[:-1]
    blocks = (text[i : i + _SCAN_BYTES] for i in range(0, len(text), _SCAN_BYTES))
    return 1 + sum(int(np.count_nonzero(block == ord("\n"))) for block in blocks)


def _has_empty_row(columns: Sequence[pa.ChunkedArray]) -> bool:
    """Whether some row has nothing in any of these columns."""
    numbers = [column for column in columns if column.type == pa.float64()]
    if not all(column.null_count for column in numbers):
        return False
    import pyarrow.compute as pc

    empty = [
        column.is_null()
        if column.type == pa.float64()
        else pc.match_substring_regex(column.cast(pa.string()), r"^[\s\pZ]*$")
        for column in columns
    ]
    return bool(np.logical_and.reduce([to_numpy(mask) for mask in empty]).any())
