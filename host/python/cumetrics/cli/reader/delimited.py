"""Delimited text: CSV, TSV and the like."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

import numpy as np

from ..messages import UsageError, quoted, say
from .ahead import mapped_ahead
from .batch import Batch
from .blocks import Block, blocks
from .cells import CellReader
from .column import Column
from .layout import find_layout
from .records import records
from .source import Source, TextOptions
from .streams import Stream
from .totals import TITLE, Totals

_TAIL_BYTES = 1 << 16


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
        self._decimal = options.decimal
        names = layout.header or [""] * layout.width
        super().__init__(path, [(name, None) for name in names], named=layout.header is not None)

    def batches(self, index: Mapping[Column, int]) -> Iterator[Batch]:
        by_name = any(column.name and self.named(column.name) for column in index)
        for record in self._layout.skipped[: -1 if by_name else None]:
            say(
                f"{self.path}, line {record.line}: {quoted(record.text)} is taken as a heading, "
                "not data"
            )
        cells, totals = CellReader(self, self._layout, index, self._decimal), Totals(list(index))
        attempts = mapped_ahead(cells.attempt, self._blocks)
        read = ((each.block, batch) for each in attempts if (batch := cells.finish(each)))
        # Each batch waits for the next, so that the last row is checked before it is used.
        block, held = next(read)
        for following in read:
            self._check_for_header(held, index)
            totals.add(held)
            yield held
            block, held = following
        self._check_for_header(held, index)
        self._check_last_title(cells, block, len(held) - 1)
        if column := totals.summed_column(held):
            raise UsageError(
                f"{held.describe(len(held) - 1, column)}: this is the total of the rows above it; "
                "remove the row, or if it is data, move it up"
            )
        yield held

    def fraction_read(self) -> float | None:
        return self._stream.fraction_read()

    def _check_for_header(self, batch: Batch, index: Mapping[Column, int]) -> None:
        """Refuses the header of a second file, which among labels alone would pass for a class."""
        if not self.header or len(index) < 2 or any(column.numeric for column in index):
            return
        repeated = np.ones(len(batch), np.bool_)
        for column, i in reversed(list(index.items())):
            repeated &= batch.categories(column).rows_of([self.header[i]])
            if not repeated.any():
                return
        place = batch.describe(int(repeated.argmax()), next(iter(index)))
        raise UsageError(f"{place}: this row repeats the header; remove it")

    def _check_last_title(self, cells: CellReader, block: Block, last: int) -> None:
        """Refuses a totals row, which would pass for data if its title is in an unused column."""
        layout = self._layout
        tail = block.data[-_TAIL_BYTES:].rstrip(f"\r\n {layout.delimiter}".encode()).splitlines()
        if not tail or not TITLE.search(text := tail[-1].decode(errors="replace")):
            return
        row = next(records(self.path, text.encode(), layout.delimiter)).cells
        index, title = next(((i, cell) for i, cell in enumerate(row) if cell), (0, ""))
        above = layout.sample[:last] if block.line == layout.sample[0].line else layout.sample
        recurs = any(record.cells[index : index + 1] == [title] for record in above)
        if TITLE.fullmatch(title) and index < self.width and not recurs:
            raise UsageError(
                f"{cells.describe(block, last, index)}: this row looks like a summary of the rows "
                "above it; remove it"
            )
