"""Arrow columns as NumPy arrays.

PyArrow's own `to_numpy`, `array` and `scalar` import pandas, which takes longer than all the rest
of a small run, so the reader uses none of them.
"""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

_EXACT_LIMIT = 2**53
_FIRST_ROWS = 4096


@dataclass(frozen=True)
class Categories:
    """Text without an object a row: codes into distinct names. The code -1 is a missing value."""

    codes: NDArray[np.signedinteger[Any]]
    names: list[str]

    def renamed(self, rename: Callable[[str], str | None]) -> "Categories":
        """Names that become equal merge, and those that become None are missing."""
        known: dict[str, int] = {}
        lookup = _lookup([rename(name) for name in self.names], known)
        if len(known) == len(self.names):
            return Categories(self.codes, list(known))
        return Categories(lookup[self.codes], list(known))

    def rows_of(self, names: Iterable[str]) -> NDArray[np.bool_]:
        """Marks the rows that have one of these names."""
        wanted = set(names)
        codes = [code for code, name in enumerate(self.names) if name in wanted]
        return np.asarray(self.codes == codes[0]) if len(codes) == 1 else np.isin(self.codes, codes)

    def first_row(self, names: Iterable[str]) -> int:
        return int(self.rows_of(names).argmax())

    def spread(self, values: Sequence[float]) -> NDArray[Any]:
        """Each row's entry of `values`, which has one for each name; NaN where it is missing."""
        table = np.array([*values, np.nan] if self.codes.min() < 0 else values)
        if table.dtype.kind == "i" and np.abs(table).max() < 128:
            table = table.astype(np.int8)
            # Comparing is many times as fast as looking up.
            if table.tolist() in ([0, 1], [1, 0]):
                return np.asarray(self.codes == values.index(1)).view(np.int8)
        spread: NDArray[Any] = table[self.codes]
        return spread


def is_number(kind: pa.DataType) -> bool:
    """Whether `to_numpy` takes the type."""
    checks = (pa.types.is_integer, pa.types.is_floating, pa.types.is_boolean)
    return any(check(kind) for check in checks)


def to_numpy(column: pa.ChunkedArray) -> NDArray[Any]:
    """Numbers or booleans, with NaN for nulls. One chunk of numbers without nulls is not copied."""
    parts = [_values(chunk) for chunk in column.chunks if len(chunk)]
    values = parts[0] if len(parts) == 1 else np.concatenate(parts)
    if not column.null_count:
        return values
    values = values.astype(values.dtype if values.dtype.kind == "f" else np.float64)
    values[to_numpy(column.is_null())] = np.nan
    return values


def from_numpy(values: NDArray[Any]) -> pa.Array:
    """A view of contiguous numbers or booleans."""
    if values.dtype == np.bool_:
        return from_numpy(values.view(np.uint8)).cast(pa.bool_())
    kind = pa.from_numpy_dtype(values.dtype)
    return pa.Array.from_buffers(kind, len(values), [None, pa.py_buffer(values)])


def to_categories(column: pa.ChunkedArray) -> Categories:
    """The column as text without stray spaces. Empty cells are missing."""
    if is_number(column.type) and not column.null_count and (pair := _two_valued(column)):
        return pair
    if column.type == pa.float16():
        column = pa.chunked_array([from_numpy(to_numpy(column).astype(np.float32))])
    encoded = column if pa.types.is_dictionary(column.type) else column.dictionary_encode()
    if str(encoded.type.value_type) == "string_view":
        encoded = pa.chunked_array(map(_without_views, encoded.chunks))
    encoded = encoded.unify_dictionaries()
    names = encoded.chunk(0).dictionary.to_pylist()
    known: dict[str, int] = {}
    lookup = _lookup([None if name is None else _text(name) for name in names], known)
    in_order = np.array_equal(lookup[:-1], np.arange(len(names)))
    codes: NDArray[Any] = np.empty(len(column), np.int8 if len(names) < 128 else np.int32)
    start = 0
    for chunk in filter(len, encoded.chunks):
        indices = _values(chunk.indices)
        if chunk.null_count:
            indices = np.where(_values(chunk.is_null()), np.int64(-1), indices)
        codes[start : start + len(chunk)] = indices if in_order else lookup[indices]
        start += len(chunk)
    return _without_unused(Categories(codes, list(known)))


def to_integers(column: pa.ChunkedArray) -> pa.ChunkedArray | None:
    """The column as int64, if each cell is written as an integer is: 7, and not 07 or +7."""
    try:
        text = column.cast(pa.large_string())
        integers = text.cast(pa.int64())
    except pa.ArrowException:
        return None
    return integers if not text.null_count and integers.cast(text.type).equals(text) else None


def has_wide_values(values: NDArray[Any]) -> bool:
    """Whether any value lies where 64-bit integers are exact and float64 is not."""
    if not len(values) or (values.min() > -_EXACT_LIMIT and values.max() < _EXACT_LIMIT):
        return False
    size = np.abs(values.astype(np.float64, copy=False))
    return bool(((size >= _EXACT_LIMIT) & (size <= 2.0**64)).any())


def _two_valued(column: pa.ChunkedArray) -> Categories | None:
    """Binary labels, without the cost of hashing each one."""
    values = to_numpy(column)
    low, high = values.min(), values.max()
    is_high = values == high
    if low == high:
        return Categories(np.zeros(len(values), np.int8), [str(low.item())])
    if np.count_nonzero(is_high) + np.count_nonzero(values == low) < len(values):
        return None
    return Categories(is_high.view(np.int8), [str(low.item()), str(high.item())])


def _without_views(chunk: pa.DictionaryArray) -> pa.DictionaryArray:
    return pa.DictionaryArray.from_arrays(chunk.indices, chunk.dictionary.cast(pa.large_string()))


def _without_unused(categories: Categories) -> Categories:
    """A dictionary may list names that no row has."""
    used = np.zeros(len(categories.names) + 1, np.bool_)
    for codes in (categories.codes[:_FIRST_ROWS], categories.codes):
        used[codes] = True
        if used[:-1].all():
            return categories
    kept = set(compress(categories.names, used))
    return categories.renamed(lambda name: name if name in kept else None)


def _text(value: object) -> str:
    """An accented letter is the same whether it is one code point or two."""
    text = value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)
    return unicodedata.normalize("NFC", text.strip())


def _lookup(names: Sequence[str | None], known: dict[str, int]) -> NDArray[np.int32]:
    """The code of each name, adding new ones to `known`. A last entry keeps -1 as it is."""
    codes = [known.setdefault(name, len(known)) if name else -1 for name in names]
    return np.array([*codes, -1], np.int32)


def _values(chunk: pa.Array) -> NDArray[Any]:
    """A view of the chunk's values, which are arbitrary where it is null."""
    if pa.types.is_boolean(chunk.type):
        return _values(chunk.cast(pa.uint8())).view(np.bool_)
    signed = "i" if pa.types.is_signed_integer(chunk.type) else "u"
    dtype = np.dtype(
        f"{'f' if pa.types.is_floating(chunk.type) else signed}{chunk.type.byte_width}"
    )
    return np.frombuffer(chunk.buffers()[1], dtype, len(chunk), chunk.offset * dtype.itemsize)
