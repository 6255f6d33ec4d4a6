"""Parquet files."""

from collections.abc import Iterator

import pyarrow.parquet as pq

from ..messages import UsageError, quoted
from .ahead import read_ahead
from .columnar import ColumnarFile, Fields, is_list, list_size, regrouped
from .notation import Marks
from .source import TextOptions
from .streams import Stream

#: Without a buffer, Arrow reads a whole row group's column at once.
_BUFFER_BYTES = 1 << 20
_SAMPLE_ROWS = 200


class ParquetFile(ColumnarFile):
    def __init__(self, stream: Stream, options: TextOptions) -> None:
        self._file = stream.for_arrow()
        parquet = pq.ParquetFile(self._file, buffer_size=_BUFFER_BYTES, pre_buffer=False)
        self._metadata, schema = parquet.metadata, parquet.schema_arrow
        lists = [field.name for field in schema if is_list(field.type)]
        sample = next(parquet.iter_batches(_SAMPLE_ROWS, columns=lists), None) if lists else None
        sizes = {} if sample is None else {name: list_size(sample[name]) for name in lists}
        fields = [(name, sizes.get(name)) for name in schema.names]
        super().__init__(stream.name, fields, Marks(options.decimal))

    def read(self, fields: list[int], text: set[int], rows: int) -> Iterator[Fields]:
        every = [name for name, _ in self.fields]
        names = [every[field] for field in fields]
        for name in names:
            if every.count(name) > 1:
                raise UsageError(
                    f"{self.path}: several columns are named {quoted(name)}; rename one"
                )
        schema = self._metadata.schema
        leaves = {schema.column(i).path for i in range(len(schema))}
        parquet = pq.ParquetFile(
            self._file,
            metadata=self._metadata,
            read_dictionary=[every[field] for field in text if every[field] in leaves],
            buffer_size=_BUFFER_BYTES,
            pre_buffer=False,
        )
        parts = (part.select(names) for part in parquet.iter_batches(rows, columns=names))
        return read_ahead(regrouped(parts, fields, rows))

    def fraction_read(self) -> float | None:
        return self.rows_read / max(int(self._metadata.num_rows), 1)
