"""Arrow's own file and stream formats. Feather is the first of them."""

from collections.abc import Iterator
from itertools import chain

import pyarrow as pa

from .columnar import ColumnarFile, Fields, list_size, regrouped
from .notation import Marks
from .source import TextOptions
from .streams import Stream


class ArrowFile(ColumnarFile):
    def __init__(self, stream: Stream, options: TextOptions) -> None:
        self._stream = stream
        self._fraction: float | None = None
        if stream.head.startswith(b"ARROW1"):
            reader = pa.ipc.open_file(stream.for_arrow())
            parts = self._counted(reader)
        else:
            reader = pa.ipc.open_stream(pa.PythonFile(stream.file, mode="r"))
            parts = iter(reader)
        first = next(filter(len, parts), None)
        if first is not None:
            first.validate(full=True)
        self._parts = chain(iter([] if first is None else [first]), parts)
        fields = [
            (name, None if first is None else list_size(first.column(i)))
            for i, name in enumerate(reader.schema.names)
        ]
        super().__init__(stream.name, fields, Marks(options.decimal))

    def read(self, fields: list[int], text: set[int], rows: int) -> Iterator[Fields]:
        return regrouped((part.select(fields) for part in self._parts), fields, rows)

    def fraction_read(self) -> float | None:
        return self._fraction or self._stream.fraction_read()

    def _counted(self, reader: pa.ipc.RecordBatchFileReader) -> Iterator[pa.RecordBatch]:
        for number in range(reader.num_record_batches):
            self._fraction = (number + 1) / reader.num_record_batches
            yield reader.get_batch(number)
