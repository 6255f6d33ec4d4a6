"""Parquet files."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import pyarrow as pa
import pyarrow.parquet as pq

from ..messages import UsageError, quoted
from .arrays import has_wide_values, is_number, to_numpy
from .content import Content
from .source import Column, TextOptions, find_column


class ParquetFile:
    def __init__(
        self, path: str, content: Content, columns: Sequence[Column], options: TextOptions
    ) -> None:
        self._path, self._buffer, self._decimal = path, content.buffer, options.decimal
        with self._refusing_damage():
            self._file = pq.ParquetFile(pa.BufferReader(self._buffer))
            names = self._file.schema_arrow.names
        self._name = {c: names[find_column(path, c, names, len(names))] for c in columns}
        for name in self._name.values():
            if names.count(name) > 1:
                raise UsageError(f"{path}: several columns are named {quoted(name)}; rename one")
        if not self._file.metadata.num_rows:
            raise UsageError(f"{path}: the file has no rows")

    def read(self) -> dict[Column, pa.ChunkedArray]:
        schema = self._file.schema_arrow
        for column, name in self._name.items():
            self._check_type(column, schema.field(name).type)
        labels = [name for column, name in self._name.items() if not column.numeric]
        with self._refusing_damage():
            file = pq.ParquetFile(pa.BufferReader(self._buffer), read_dictionary=labels)
            table = file.read(list(set(self._name.values())))
        columns = {column: table[name] for column, name in self._name.items()}

        texts = {
            column: values.cast(pa.string()).fill_null("")
            for column, values in columns.items()
            if column.numeric and _needs_parsing(values)
        }
        if texts:
            from .numbers import parse_numbers

            columns |= parse_numbers(self, texts, self._decimal, semicolons=False)
        return columns

    def describe(self, row: int, column: Column) -> str:
        name = self._name[column]
        value = self._file.read([name])[name][row].as_py()
        shown = "null" if value is None else quoted(value)
        return f"{self._path}, row {row + 1}, column {quoted(name)}, value {shown}"

    def heading(self, column: Column) -> str | None:
        return str(self._name[column])

    def _check_type(self, column: Column, kind: pa.DataType) -> None:
        if pa.types.is_nested(kind) or (column.numeric and not _may_be_numeric(kind)):
            raise UsageError(
                f"{self._path}: column {quoted(self._name[column])} holds {kind}, but "
                f"{column.flag} needs one {'number' if column.numeric else 'value'} a row"
            )

    @contextmanager
    def _refusing_damage(self) -> Iterator[None]:
        try:
            yield
        except MemoryError:
            raise
        except (pa.ArrowException, OSError) as error:
            raise UsageError(f"{self._path}: cannot read it as Parquet: {error}") from None


def _may_be_numeric(kind: pa.DataType) -> bool:
    if pa.types.is_dictionary(kind):
        return _may_be_numeric(kind.value_type)
    text = kind in (pa.string(), pa.large_string(), pa.null())
    return text or is_number(kind) or bool(pa.types.is_decimal(kind))


def _needs_parsing(values: pa.ChunkedArray) -> bool:
    """Text and decimals do; so do integers that making room for NaN would round."""
    if pa.types.is_integer(values.type) and values.null_count:
        return has_wide_values(to_numpy(values))
    return not is_number(values.type)
