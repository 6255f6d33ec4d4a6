"""JSON Lines: an object on each line, whose keys are the columns.

Arrow reads a block whose values have the types of the first lines. Any other block is read line by
line, with its numbers as text.
"""

import json
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import chain, islice
from typing import Any

import pyarrow as pa
import pyarrow.json

from ..messages import UsageError, quoted
from .ahead import mapped_ahead
from .arrays import has_wide_values, to_numpy
from .batch import Batch, Describe
from .blocks import Block, blocks
from .column import Column
from .columnar import element, first_of_other_length
from .notation import Marks
from .records import lines
from .source import Source, TextOptions
from .streams import Stream, arrow_buffer

_SAMPLE_ROWS = 200


class _Number(str):
    """A number as it was written."""


_DECODER = json.JSONDecoder(parse_float=_Number, parse_int=_Number, parse_constant=_Number)


class JsonLinesFile(Source):
    def __init__(self, stream: Stream, options: TextOptions) -> None:
        self.path, self._stream, self._marks = stream.name, stream, Marks(options.decimal)
        rest = blocks(stream.name, stream.file, options.encoding, quotes=False)
        first = next(rest)
        self._blocks = chain(iter([first]), rest)
        #: Each key's first value that is not null.
        self._examples: dict[str, Any] = {}
        for _, row in islice(self._objects(first), _SAMPLE_ROWS):
            self._examples |= {k: v for k, v in row.items() if self._examples.get(k) is None}
        self._keys = list(self._examples)
        sizes = [len(v) if isinstance(v, list) else None for v in self._examples.values()]
        super().__init__(stream.name, list(zip(self._keys, sizes, strict=True)))

    def batches(self, index: Mapping[Column, int]) -> Iterator[Batch]:
        attempts = mapped_ahead(lambda each: (each, self._read_typed(each, index)), self._blocks)
        for block, columns in attempts:
            if columns or next(self._objects(block), None):
                describe = partial(self._describe, block, index)
                yield Batch(columns or self._read_as_text(block, index, describe), describe)

    def fraction_read(self) -> float | None:
        return self._stream.fraction_read()

    def _objects(self, block: Block) -> Iterator[tuple[int, dict[str, Any]]]:
        for number, text, _ in lines(self.path, block.data, block.line):
            if not text.strip():
                continue
            try:
                row, cause = _DECODER.decode(text), "this is not an object"
            except json.JSONDecodeError as error:
                row, cause = None, f"{error.msg} at character {error.pos + 1}"
            except RecursionError:
                row, cause = None, "this is nested too deeply"
            if not isinstance(row, dict):
                raise UsageError(
                    f"{self.path}, line {number}, value {quoted(text.strip())}: {cause}; "
                    "JSON Lines has one whole object on each line"
                )
            yield number, row

    def _cell(self, line: int, row: dict[str, Any], index: int) -> str | None:
        field, place = self.elements[index]
        key = self._keys[field]
        value = row.get(key)
        if place is not None and value is not None:
            size = len(self.matrices[key])
            if not isinstance(value, list) or len(value) != size:
                raise self._misshapen(line, key, value, f"the first row has {size} values")
            value = value[place]
        if isinstance(value, list | dict):
            raise self._misshapen(line, key, value, "there should be one value")
        return None if value is None else str(value)

    def _misshapen(self, line: int, key: str, value: object, cause: str) -> UsageError:
        return UsageError(
            f"{self.path}, line {line}, column {quoted(key)}, value {quoted(value)}: {cause}"
        )

    def _describe(self, block: Block, index: Mapping[Column, int], row: int, column: Column) -> str:
        line, found = next(islice(self._objects(block), row, None))
        return self.cell(f"line {line}", index[column], self._cell(line, found, index[column]))

    def _read_typed(
        self, block: Block, index: Mapping[Column, int]
    ) -> dict[Column, pa.ChunkedArray] | None:
        """None unless every line is one object, and every value is of its type."""
        keys = {self.elements[i][0]: self._keys[self.elements[i][0]] for i in index.values()}
        numeric = {self.elements[i][0] for column, i in index.items() if column.numeric}
        types = {key: _type(self._examples[key], field in numeric) for field, key in keys.items()}
        # Arrow takes a line of "null" for a row, or crashes on it.
        if not block.data.startswith(b"{") or block.data.count(b"\n{") != block.lines - 1:
            return None
        options = pyarrow.json.ParseOptions(
            explicit_schema=pa.schema(types), unexpected_field_behavior="ignore"
        )
        try:
            whole = pyarrow.json.ReadOptions(use_threads=False, block_size=len(block.data) + 1)
            table = pyarrow.json.read_json(arrow_buffer(block.data), whole, options)
            table.validate(full=True)
        except pa.ArrowInvalid:
            return None
        if len(table) != block.lines or any(
            first_of_other_length(table[key], len(self.matrices[key])) is not None
            for key in types.keys() & self.matrices.keys()
        ):
            return None
        part = {field: table[key] for field, key in keys.items()}
        columns = {column: element(part, *self.elements[i]) for column, i in index.items()}
        floats = (values for values in columns.values() if values.type == pa.float64())
        return None if any(has_wide_values(to_numpy(values)) for values in floats) else columns

    def _read_as_text(
        self, block: Block, index: Mapping[Column, int], describe: Describe
    ) -> dict[Column, pa.ChunkedArray]:
        from .numbers import parse_numbers

        rows = [
            [self._cell(line, row, i) or "" for i in index.values()]
            for line, row in self._objects(block)
        ]
        cells = zip(index, zip(*rows, strict=True), strict=True)
        columns = {column: pa.chunked_array([own], pa.string()) for column, own in cells}
        texts = {column: text for column, text in columns.items() if column.numeric}
        return columns | parse_numbers(texts, describe, self._marks)


def _type(example: object, numeric: bool) -> pa.DataType:
    if isinstance(example, list) and example:
        return pa.list_(_type(example[0] if isinstance(example[0], str | bool) else None, numeric))
    if isinstance(example, bool):
        return pa.bool_()
    if isinstance(example, _Number) and not numeric:
        return pa.int64() if example.lstrip("-").isdecimal() else pa.float64()
    return pa.float64() if numeric else pa.string()
