"""What the formats with typed columns share."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from functools import partial

import pyarrow as pa

from ..messages import UsageError, quoted
from .arrays import has_wide_values, is_number, to_numpy
from .batch import Batch
from .column import Column
from .notation import Marks
from .source import Source

#: Cells in a batch.
BATCH_CELLS = 1 << 21

#: Some rows of the fields with these numbers.
Fields = dict[int, pa.ChunkedArray]


class ColumnarFile(Source):
    rows_read = 0

    def __init__(
        self, path: str, fields: list[tuple[str, int | None]], marks: Marks, named: bool = True
    ) -> None:
        super().__init__(path, fields, named)
        self.fields, self._marks = fields, marks

    @abstractmethod
    def read(self, fields: list[int], text: set[int], rows: int) -> Iterator[Fields]:
        """About `rows` at a time. The fields in `text` are labels or ids."""

    def batches(self, index: Mapping[Column, int]) -> Iterator[Batch]:
        fields = sorted({self.elements[i][0] for i in index.values()})
        text = {self.elements[i][0] for c, i in index.items() if not (c.numeric or c.is_key)}
        rows = max(BATCH_CELLS // sum(self.fields[field][1] or 1 for field in fields), 1)
        for part in self.read(fields, text, rows):
            if len(part[fields[0]]):
                batch = self._batch(part, index)
                self.rows_read += len(batch)
                yield batch
        if not self.rows_read:
            raise UsageError(f"{self.path}: the file has no rows")

    def _batch(self, part: Fields, index: Mapping[Column, int]) -> Batch:
        for field, values in part.items():
            # Arrow trusts a file's offsets, indices and UTF-8 unless asked to check them.
            values.validate(full=True)
            self._check_lengths(field, values)
        columns = {column: element(part, *self.elements[i]) for column, i in index.items()}
        for column, values in columns.items():
            kind = values.type
            if pa.types.is_nested(kind) or (column.numeric and not _may_be_numeric(kind)):
                name = self.fields[self.elements[index[column]][0]][0]
                holder = f"column {quoted(name)}" if name else "the file"
                raise UsageError(
                    f"{self.path}: {holder} holds {kind}, "
                    f"but {column.flag} needs one {'number' if column.numeric else 'value'} a row"
                )
        describe = partial(self._describe, columns, index, self.rows_read)
        texts = {
            column: values.cast(pa.string()).fill_null("")
            for column, values in columns.items()
            if column.numeric and _needs_parsing(values)
        }
        if not texts:
            return Batch(columns, describe)
        from .numbers import parse_numbers

        return Batch(columns | parse_numbers(texts, describe, self._marks), describe)

    def _check_lengths(self, field: int, values: pa.ChunkedArray) -> None:
        name, size = self.fields[field]
        if size and (row := first_of_other_length(values, size)) is not None:
            raise UsageError(
                f"{self.path}, row {self.rows_read + row + 1}, column {quoted(name)}, value "
                f"{quoted(values[row].as_py())}: the first row has {size} values"
            )

    def _describe(
        self,
        columns: Mapping[Column, pa.ChunkedArray],
        index: Mapping[Column, int],
        start: int,
        row: int,
        column: Column,
    ) -> str:
        return self.cell(f"row {start + row + 1}", index[column], columns[column][row].as_py())


def is_list(kind: pa.DataType) -> bool:
    checks = (pa.types.is_list, pa.types.is_large_list, pa.types.is_fixed_size_list)
    return any(check(kind) for check in checks)


def list_size(values: pa.Array | pa.ChunkedArray) -> int | None:
    """The length of the first list, in a column of lists of numbers or booleans."""
    if not is_list(values.type) or not is_number(values.type.value_type):
        return None
    return next((len(cell) for cell in values if cell.is_valid), None)


def first_of_other_length(lists: pa.ChunkedArray, size: int) -> int | None:
    import pyarrow.compute as pc

    lengths = to_numpy(pc.list_value_length(lists))
    # A null list has the length NaN, and stands for missing values.
    other = (lengths < size) | (lengths > size)
    return int(other.argmax()) if other.any() else None


def element(part: Fields, field: int, place: int | None) -> pa.ChunkedArray:
    if place is None:
        return part[field]
    import pyarrow.compute as pc

    return pc.list_element(part[field], place)


def regrouped(parts: Iterable[pa.RecordBatch], fields: list[int], rows: int) -> Iterator[Fields]:
    """Batches that hold just these fields, cut or joined to about `rows`."""
    pending: list[pa.RecordBatch] = []
    count = 0

    def joined() -> Fields:
        return dict(zip(fields, pa.Table.from_batches(pending).columns, strict=True))

    for part in parts:
        for start in range(0, len(part), rows):
            pending.append(part.slice(start, rows))
            count += len(pending[-1])
            if 2 * count > rows:
                yield joined()
                pending, count = [], 0
    if pending:
        yield joined()


def _may_be_numeric(kind: pa.DataType) -> bool:
    if pa.types.is_dictionary(kind):
        return _may_be_numeric(kind.value_type)
    text = str(kind) in ("string", "large_string", "string_view", "null")
    return text or is_number(kind) or bool(pa.types.is_decimal(kind))


def _needs_parsing(values: pa.ChunkedArray) -> bool:
    """Text and decimals do; so do integers that making room for NaN would round."""
    if pa.types.is_integer(values.type) and values.null_count:
        return has_wide_values(to_numpy(values.drop_null()))
    return not is_number(values.type)
