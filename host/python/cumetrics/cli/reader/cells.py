"""Turns a block of delimited text into a batch.

Arrow reads a tidy block in one pass. Numbers that it cannot convert are read as text and parsed
afterwards. Rows that it cannot split are checked and rewritten one by one first.
"""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv

from ..messages import UsageError, quoted
from .arrays import has_wide_values
from .batch import Batch
from .blocks import Block, count_lines
from .column import Column
from .layout import Layout
from .notation import MISSING, Marks, Notation, proven_marks
from .records import SPACES, Record, check_quotes, records
from .source import Source
from .streams import arrow_buffer

_PADDING = re.compile(rb"^ | [ \r\n]", re.M)
_PEEK_BYTES = 1 << 16
_CATEGORY = pa.dictionary(pa.int32(), pa.string())

#: Rows as Arrow might split them, and how many it must find if there are quotes.
Body = tuple[bytes, int | None]


class Attempt(NamedTuple):
    block: Block
    #: The decimal mark that was assumed.
    decimal: str | None
    batch: Batch | None


class CellReader:
    def __init__(
        self, source: Source, layout: Layout, index: Mapping[Column, int], decimal: str | None
    ) -> None:
        self._source, self._layout, self._index = source, layout, index
        self._marks = Marks(decimal, semicolons=layout.delimiter == ";")
        self._numeric = {i for column, i in index.items() if column.numeric}
        cells = [c for row in layout.sample for i, c in enumerate(row.cells) if i in self._numeric]
        undoubted = set() if self._marks.semicolons and self._numeric else {"."}
        self._sampled = set(proven_marks(cells)) or undoubted
        self._decimal = self._expected_mark()
        #: Labels that Arrow can read as integers, which is faster than hashing their text.
        self._digits = {
            i
            for i in set(index.values()) - {i for c, i in index.items() if not c.is_class}
            if all(row.cells[i : i + 1] in (["0"], ["1"], ["-1"]) for row in layout.sample)
        }
        self._padded = layout.sample[0].cells[layout.width :] == [""]

    def attempt(self, block: Block) -> Attempt:
        """Reads a block if it is tidy. Any thread may call this, for the blocks in any order."""
        decimal, body = self._decimal, next(self._plain_bodies(block), None)
        return Attempt(block, decimal, body and self._read_typed(block, body, decimal))

    def finish(self, attempt: Attempt) -> Batch | None:
        """None if the block has no rows. Call it for the blocks in their order."""
        block, batch = attempt.block, attempt.batch
        if batch is not None and attempt.decimal == self._decimal:
            self._note_marks(batch)
        elif next(self.records(block), None):
            self._digits = set()
            batch = self._read_untidy(block)
        self._decimal = self._expected_mark()
        return batch

    def records(self, block: Block) -> Iterator[Record]:
        return records(self._source.path, block.data, self._layout.delimiter, block.line)

    def describe(self, block: Block, row: int, index: int) -> str:
        record = next(islice(self.records(block), row, None))
        value = record.cells[index] if index < len(record.cells) else ""
        return self._source.cell(f"line {record.line}", index, value)

    def _describe_column(self, block: Block, row: int, column: Column) -> str:
        return self.describe(block, row, self._index[column])

    def _expected_mark(self) -> str | None:
        """The one decimal mark of all the numbers, if it is known."""
        marks = self._marks
        shown = {marks.stated} if marks.stated else {n.decimal for n in marks.shown.values()}
        shown = shown or self._sampled
        return next(iter(shown)) if len(shown) == 1 else None

    def _note_marks(self, batch: Batch) -> None:
        for column in self._index:
            if column.numeric and column not in self._marks.shown and self._decimal:
                values = batch.numbers(column)
                if any((part > np.floor(part)).any() for part in (values[:100], values)):
                    self._marks.shown[column] = Notation(self._decimal)

    def _read_untidy(self, block: Block) -> Batch:
        for body in self._plain_bodies(block):
            if batch := self._read_typed(block, body, self._decimal):
                self._note_marks(batch)
                return batch
            if batch := self._read_plain(block, body, pa.string(), "."):
                break
        else:
            batch = self._parse(block, self._tidy_body(block), ",", pa.string(), ".")
        if texts := {column: text for column, text in batch.columns.items() if column.numeric}:
            from .numbers import parse_numbers

            batch.columns |= parse_numbers(texts, batch.describe, self._marks)
        return batch

    def _plain_bodies(self, block: Block) -> Iterator[Body]:
        """As the rows are, and then without the empty ones; none that Arrow would split wrongly."""
        data, delimiter = block.data, self._layout.delimiter
        has_quotes = b'"' in data
        for end in "\r\n" if self._padded else ():
            data = data.replace(f"{delimiter}{end}".encode(), end.encode())
        if delimiter == SPACES and (_PADDING.search(data, 0, _PEEK_BYTES) or b"\t" in data):
            if not has_quotes:
                yield _single_spaced(data), None
        elif not has_quotes or f'{delimiter} "'.encode() not in data:
            yield data, block.lines if has_quotes else None
            empty_row = rf"\n[ {re.escape(delimiter)}]*\r?(?=\n|\Z)".encode()
            filled = re.sub(empty_row, b"", b"\n" + data)[1:]
            if len(filled) < len(data) - 1:
                yield filled, count_lines(filled) if has_quotes else None

    def _read_typed(self, block: Block, body: Body, decimal: str | None) -> Batch | None:
        also_text = any(i in self._numeric and not c.numeric for c, i in self._index.items())
        if decimal is None or also_text:
            return None
        batch = self._read_plain(block, body, pa.float64(), decimal)
        if batch and any(c.numeric and has_wide_values(batch.numbers(c)) for c in self._index):
            return None
        return batch

    def _read_plain(
        self, block: Block, body: Body, numbers: pa.DataType, decimal: str
    ) -> Batch | None:
        """None unless every line is a whole row, and every cell is of its type."""
        data, lines = body
        try:
            batch = self._parse(block, data, self._layout.delimiter, numbers, decimal)
        except pa.ArrowInvalid:
            return None
        # Arrow lets an unclosed quote swallow the lines below it.
        if not len(batch) or lines not in (None, len(batch)):
            return None
        return None if _has_empty_row(batch) else batch

    def _parse(
        self, block: Block, data: bytes, delimiter: str, numbers: pa.DataType, decimal: str
    ) -> Batch:
        types = dict.fromkeys(self._index.values(), _CATEGORY)
        types |= {i: pa.string() for column, i in self._index.items() if column.is_key}
        digits = self._digits
        types |= dict.fromkeys(digits, pa.int8()) | dict.fromkeys(self._numeric, numbers)
        table = pyarrow.csv.read_csv(
            arrow_buffer(data),
            pyarrow.csv.ReadOptions(
                column_names=[str(i) for i in range(self._layout.width)],
                block_size=len(data) + 1,
                use_threads=False,
            ),
            pyarrow.csv.ParseOptions(delimiter=delimiter),
            pyarrow.csv.ConvertOptions(
                column_types={str(i): kind for i, kind in types.items()},
                include_columns=[str(i) for i in types],
                null_values=MISSING,
                decimal_point=decimal,
            ),
        )
        if any(table[str(i)].null_count for i in digits):
            raise pa.ArrowInvalid("a word such as NA may be a label")
        columns = {column: table[str(index)] for column, index in self._index.items()}
        return Batch(columns, partial(self._describe_column, block))

    def _tidy_body(self, block: Block) -> bytes:
        """The rows as plain CSV with only the chosen cells filled. Broken rows are refused."""
        layout, chosen = self._layout, set(self._index.values())
        least = layout.width
        while layout.header and least > 1 and not layout.header[least - 1]:
            least -= 1
        tidy, row = io.StringIO(), [""] * layout.width
        writer = csv.writer(tidy)
        for record in self.records(block):
            cells = record.cells
            check_quotes(self._source.path, record, layout.delimiter, self._numeric)
            if len(cells) < least or any(cells[layout.width :]):
                fault = (
                    f"column {self._source.column_name(len(cells))} is missing"
                    if len(cells) < least
                    else f"there is no column {layout.width + 1}"
                )
                raise UsageError(
                    f"{self._source.path}, line {record.line}: expected {least} "
                    f"{'cell' if least == 1 else 'cells'} but found {len(cells)} in "
                    f"{quoted(record.text)}; {fault}"
                )
            for index in chosen:
                row[index] = cells[index] if index < len(cells) else ""
            writer.writerow(row)
        return tidy.getvalue().encode()


def _single_spaced(text: bytes) -> bytes:
    text = text.replace(b"\t", b" ").replace(b"\r", b"\n")
    while b"  " in text:
        text = text.replace(b"  ", b" ")
    return text.replace(b" \n", b"\n").replace(b"\n ", b"\n").strip() + b"\n"


def _has_empty_row(batch: Batch) -> bool:
    """Whether some row has nothing in any of the chosen columns."""
    floats = [values for values in batch.columns.values() if values.type == pa.float64()]
    if not all(values.null_count for values in floats):
        return False
    empty = np.ones(len(batch), np.bool_)
    for column in sorted(batch.columns, key=lambda column: (column.is_key, column.numeric)):
        empty &= batch.empty_cells(column)
        if not empty.any():
            return False
    return True
