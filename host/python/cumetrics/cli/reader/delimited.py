"""Delimited text.

Arrow reads a tidy block in one parallel pass. Numbers that it cannot convert are read as text and
parsed afterwards. Rows that it cannot split are checked and rewritten one by one first.
"""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from ..messages import UsageError, quoted, say
from .arrays import has_wide_values
from .batch import Batch
from .blocks import Block, blocks, count_lines
from .column import Column
from .layout import find_layout
from .notation import MISSING, Marks, Notation, proven_marks
from .records import SPACES, Record, check_quotes, records
from .source import Source, TextOptions
from .streams import Stream, arrow_buffer
from .totals import TITLE, Totals

_PADDING = re.compile(rb"^ | [ \r\n]", re.M)
_PEEK_BYTES = 1 << 16
#: What one of Arrow's threads takes at a time. A longer line makes its block untidy.
_TASK_BYTES = 1 << 20
_CATEGORY = pa.dictionary(pa.int32(), pa.string())


class DelimitedFile(Source):
    def __init__(self, stream: Stream, columns: Sequence[Column], options: TextOptions) -> None:
        path, self._stream = stream.name, stream
        rest = blocks(path, stream.file, options.encoding, quotes=True)
        first = next(rest)
        self._layout = layout = find_layout(path, first.data, columns, options)
        split_number = (layout.delimiter, layout.width, layout.header) == (",", 2, None)
        if split_number and [(c.name, c.numeric) for c in columns] == [(None, True)]:
            raise UsageError(
                f"{path}: {quoted(layout.sample[0].text)} is two columns; choose one with "
                f"{columns[0].flag}, or pass --decimal comma if it is one number"
            )
        start = layout.sample[0]
        body = Block(first.data[start.offset :], start.line, first.lines - start.line + 1)
        self._blocks = chain(iter([body]), rest)
        self._marks = Marks(options.decimal, semicolons=layout.delimiter == ";")
        names = layout.header or [""] * layout.width
        super().__init__(path, [(name, None) for name in names], named=layout.header is not None)

    def batches(self, index: Mapping[Column, int]) -> Iterator[Batch]:
        self._index = index
        self._numeric = [i for column, i in index.items() if column.numeric]
        by_name = any(column.name and self.named(column.name) for column in index)
        for record in self._layout.skipped[: -1 if by_name else None]:
            say(
                f"{self.path}, line {record.line}: {quoted(record.text)} is taken as a heading, "
                "not data"
            )
        # Each batch waits for the next, so that the last row is checked before it is used.
        totals, block = Totals(list(index)), next(self._blocks)
        held = self._read(block)
        for following in self._blocks:
            if next(self._records(following), None):
                batch = self._read(following)
                totals.add(held)
                yield held
                held, block = batch, following
        self._check_last_row(block, held, totals)
        yield held

    def fraction_read(self) -> float | None:
        return self._stream.fraction_read()

    def _records(self, block: Block) -> Iterator[Record]:
        return records(self.path, block.data, self._layout.delimiter, block.line)

    def _describe(self, block: Block, row: int, column: Column) -> str:
        return self._describe_index(block, row, self._index[column])

    def _describe_index(self, block: Block, row: int, index: int) -> str:
        record = next(islice(self._records(block), row, None))
        value = record.cells[index] if index < len(record.cells) else ""
        return self.cell(f"line {record.line}", index, value)

    def _read(self, block: Block) -> Batch:
        batch = None
        for body, lines in self._plain_bodies(block):
            if batch := self._read_typed(block, body, lines):
                break
            if batch := self._read_plain(block, body, lines, pa.string(), "."):
                batch = self._with_numbers(batch)
                break
        if batch is None:
            body = arrow_buffer(self._tidy_body(block))
            batch = self._with_numbers(self._parse(block, body, pa.string(), ".", tidy=True))
        if self.header and not self._numeric:
            self._check_for_header(batch, self.header)
        return batch

    def _plain_bodies(self, block: Block) -> Iterator[tuple[pa.Buffer, int | None]]:
        """The rows as Arrow might split them, and how many it must find if there are quotes.

        First as they are, and then without empty rows. There is none if Arrow would split them
        otherwise than we do.
        """
        data, delimiter = block.data, self._layout.delimiter
        has_quotes = b'"' in data
        if delimiter == SPACES and (_PADDING.search(data, 0, _PEEK_BYTES) or b"\t" in data):
            if not has_quotes:
                yield arrow_buffer(_single_spaced(data)), None
        elif not has_quotes or f'{delimiter} "'.encode() not in data:
            yield arrow_buffer(data), block.lines if has_quotes else None
            empty_row = rf"\n[ {re.escape(delimiter)}]*\r?(?=\n|\Z)".encode()
            filled = re.sub(empty_row, b"", b"\n" + data)[1:]
            if len(filled) < len(data) - 1:
                yield arrow_buffer(filled), count_lines(filled) if has_quotes else None

    def _read_typed(self, block: Block, body: pa.Buffer, lines: int | None) -> Batch | None:
        marks, numeric = self._marks, set(self._numeric)
        shown = {marks.stated} if marks.stated else {n.decimal for n in marks.shown.values()}
        if not shown:
            rows = self._layout.sample
            cells = [c for row in rows for i, c in enumerate(row.cells) if i in numeric]
            undoubted = [] if marks.semicolons and numeric else ["."]
            shown = set(proven_marks(cells)) or set(undoubted)
        if len(shown) != 1 or any(i in numeric and not c.numeric for c, i in self._index.items()):
            return None
        (decimal,) = shown
        batch = self._read_plain(block, body, lines, pa.float64(), decimal)
        if batch is None:
            return None
        for column in (column for column in self._index if column.numeric):
            batch.columns[column] = pa.chunked_array([batch.columns[column].combine_chunks()])
            values = batch.numbers(column)
            if has_wide_values(values):
                return None
            if column not in marks.shown and (values > np.floor(values)).any():
                marks.shown[column] = Notation(decimal)
        return batch

    def _with_numbers(self, batch: Batch) -> Batch:
        texts = {column: text for column, text in batch.columns.items() if column.numeric}
        if texts:
            from .numbers import parse_numbers

            batch.columns |= parse_numbers(texts, batch.describe, self._marks)
        return batch

    def _read_plain(
        self, block: Block, body: pa.Buffer, lines: int | None, numbers: pa.DataType, decimal: str
    ) -> Batch | None:
        """None unless every line is a whole row, and every cell is of its type."""
        try:
            batch = self._parse(block, body, numbers, decimal, tidy=False)
        except pa.ArrowInvalid:
            return None
        # Arrow lets an unclosed quote swallow the lines below it.
        if not len(batch) or lines not in (None, len(batch)):
            return None
        return None if _has_empty_row(batch) else batch

    def _parse(
        self, block: Block, body: pa.Buffer, numbers: pa.DataType, decimal: str, tidy: bool
    ) -> Batch:
        types = dict.fromkeys(self._index.values(), _CATEGORY)
        types |= dict.fromkeys(self._numeric, numbers)
        table = pyarrow.csv.read_csv(
            body,
            pyarrow.csv.ReadOptions(
                column_names=[str(i) for i in range(self.width)],
                block_size=len(body) + 1 if tidy else _TASK_BYTES,
            ),
            pyarrow.csv.ParseOptions(delimiter="," if tidy else self._layout.delimiter),
            pyarrow.csv.ConvertOptions(
                column_types={str(i): kind for i, kind in types.items()},
                include_columns=[str(i) for i in types],
                null_values=MISSING,
                decimal_point=decimal,
            ),
        )
        columns = {column: table[str(index)] for column, index in self._index.items()}
        return Batch(columns, partial(self._describe, block))

    def _tidy_body(self, block: Block) -> bytes:
        """The rows as plain CSV with only the chosen cells filled. Broken rows are refused."""
        layout, chosen = self._layout, set(self._index.values())
        least = layout.width
        while layout.header and least > 1 and not layout.header[least - 1]:
            least -= 1
        tidy, row = io.StringIO(), [""] * layout.width
        writer = csv.writer(tidy)
        for record in self._records(block):
            cells = record.cells
            check_quotes(self.path, record, layout.delimiter, self._numeric)
            if len(cells) < least or any(cells[layout.width :]):
                fault = (
                    f"column {self.column_name(len(cells))} is missing"
                    if len(cells) < least
                    else f"there is no column {layout.width + 1}"
                )
                raise UsageError(
                    f"{self.path}, line {record.line}: expected {least} "
                    f"{'cell' if least == 1 else 'cells'} but found {len(cells)} in "
                    f"{quoted(record.text)}; {fault}"
                )
            for index in chosen:
                row[index] = cells[index] if index < len(cells) else ""
            writer.writerow(row)
        return tidy.getvalue().encode()

    def _check_for_header(self, batch: Batch, header: list[str]) -> None:
        """Refuses the header of a second file, which among labels alone would pass for a class."""
        cells = [(batch.categories(column), header[i]) for column, i in self._index.items()]
        if len(cells) > 1 and all(name in own.names for own, name in cells):
            repeated = np.logical_and.reduce([own.rows_of([name]) for own, name in cells])
            if repeated.any():
                place = batch.describe(int(repeated.argmax()), next(iter(self._index)))
                raise UsageError(f"{place}: this row repeats the header; remove it")

    def _check_last_row(self, block: Block, batch: Batch, totals: Totals) -> None:
        """Refuses a totals row, by its title or else by its numbers."""
        layout, last = self._layout, len(batch) - 1
        tail = block.data[-_PEEK_BYTES:].rstrip(f"\r\n {layout.delimiter}".encode()).splitlines()
        if tail and TITLE.search(text := tail[-1].decode(errors="replace")):
            cells = next(records(self.path, text.encode(), layout.delimiter)).cells
            index, title = next(((i, cell) for i, cell in enumerate(cells) if cell), (0, ""))
            rows = layout.sample[:last] if block.line == layout.sample[0].line else layout.sample
            above = (row.cells[index : index + 1] for row in rows)
            if TITLE.fullmatch(title) and index < self.width and [title] not in above:
                raise UsageError(
                    f"{self._describe_index(block, last, index)}: this row looks like a summary "
                    "of the rows above it; remove it"
                )
        if column := totals.summed_column(batch):
            raise UsageError(
                f"{batch.describe(last, column)}: this is the total of the rows above it; remove "
                "the row, or if it is data, move it up"
            )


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
    for column in sorted(batch.columns, key=lambda column: column.numeric):
        empty &= batch.empty_cells(column)
        if not empty.any():
            return False
    return True
