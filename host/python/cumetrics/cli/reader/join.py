"""Puts the columns of a file of labels beside those of the predictions."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, chain
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ..messages import UsageError
from .arrays import from_numpy, has_wide_values, to_integers, to_numpy
from .batch import Batch
from .column import Column

#: Arrow hashes all the labels' keys at each look-up, so there are no more look-ups than this.
_LOOKUPS = 4


def by_position(
    predictions: Iterator[Batch], labels: Iterator[Batch], names: tuple[str, str]
) -> Iterator[Batch]:
    """`names` are what messages call the two."""
    rows = 0
    left, right = next(predictions, None), next(labels, None)
    while left and right:
        size = min(len(left), len(right))
        yield left.slice(0, size).beside(right.slice(0, size))
        rows += size
        left = left.slice(size, len(left) - size) or next(predictions, None)
        right = right.slice(size, len(right) - size) or next(labels, None)
    if extra := left or right:
        more = len(extra) + sum(map(len, chain(predictions, labels)))
        sizes = (rows + more, rows) if left else (rows, rows + more)
        raise UsageError(
            f"{extra.describe(0, next(iter(extra.columns)))}: this row has no partner, as there "
            f"are {sizes[0]:,} rows in {names[0]} and {sizes[1]:,} in {names[1]}; "
            "without --key, rows are paired by position"
        )


def by_key(
    predictions: Iterable[Batch], labels: Iterable[Batch], key: Column, names: tuple[str, str]
) -> Iterator[Batch]:
    """Rows come in the order of the predictions. Each key must be once on each side."""
    known = _Labels(list(labels), key)
    paired = np.zeros(len(known.keys), np.bool_)
    for group in _grouped(predictions, len(known.keys) // _LOOKUPS):
        found, start = known.rows_of([_keys(batch, key) for batch in group]), 0
        for batch in group:
            own, start = found[start : start + len(batch)], start + len(batch)
            if (absent := np.isnan(own)).any():
                place = batch.describe(int(absent.argmax()), key)
                raise UsageError(f"{place}: this key is missing from {names[1]}")
            rows = own.astype(np.int64)
            if (repeated := paired[rows] | _repeats(rows)).any():
                raise _repeated(batch.describe(int(repeated.argmax()), key))
            paired[rows] = True
            yield batch.beside(known.take(rows))
    if not paired.all():
        if (repeated := _repeats(known.rows_of([known.keys]))).any():
            raise _repeated(known.describe(int(repeated.argmax()), key))
        raise UsageError(
            f"{known.describe(int(paired.argmin()), key)}: this key is missing from {names[0]} "
            f"({np.count_nonzero(~paired):,} of {len(paired):,} keys are)"
        )


class _Labels:
    """The whole file of labels, in memory."""

    def __init__(self, batches: list[Batch], key: Column) -> None:
        self._batches = batches
        self._starts = [0, *accumulate(map(len, batches))]
        self.keys = pa.concat_arrays([_keys(batch, key) for batch in batches])
        self._columns = {
            column: _end_to_end([batch.columns[column] for batch in batches], column)
            for column in batches[0].columns
            if column != key
        }
        self._integers = to_integers(pa.chunked_array([self.keys]))

    def rows_of(self, keys: list[pa.Array]) -> NDArray[Any]:
        """The first row that has each key, or NaN."""
        import pyarrow.compute as pc

        sought, among = pa.chunked_array(keys), self.keys
        if self._integers is not None and (integers := to_integers(sought)) is not None:
            sought, among = integers, self._integers
        return to_numpy(pc.index_in(sought, value_set=among))

    def take(self, rows: NDArray[np.int64]) -> Batch:
        picked = from_numpy(rows)
        columns = {c: pa.chunked_array([own.take(picked)]) for c, own in self._columns.items()}
        return Batch(columns, partial(self._describe_taken, rows))

    def describe(self, row: int, column: Column) -> str:
        number = bisect_right(self._starts, row) - 1
        return self._batches[number].describe(row - self._starts[number], column)

    def _describe_taken(self, rows: NDArray[np.int64], row: int, column: Column) -> str:
        return self.describe(int(rows[row]), column)


def _keys(batch: Batch, key: Column) -> pa.Array:
    """As text, in which 7.0 is 7 and 07 is not."""
    import pyarrow.compute as pc

    values = batch.columns[key]
    if pa.types.is_floating(values.type):
        cells = batch.categories(key)
        values = pa.chunked_array([[*cells.names, ""]]).take(cells.codes % (len(cells.names) + 1))
    text = pc.utf8_trim_whitespace(values.cast(pa.large_string()).combine_chunks())
    if pc.any(pc.ends_with(text, ".0")).as_py():
        text = pc.replace_substring_regex(text, r"^(-?\d+)\.0$", r"\1")
    if not pc.all(pc.string_is_ascii(text)).as_py():
        text = pc.utf8_normalize(text, "NFD")
    empty = ~(to_numpy(pa.chunked_array([pc.binary_length(text)])) > 0)
    if empty.any():
        raise UsageError(f"{batch.describe(int(empty.argmax()), key)}: the key is missing")
    return text


def _end_to_end(parts: Sequence[pa.ChunkedArray], column: Column) -> pa.Array:
    """Batches can differ in type: numbers of several kinds, or numbers and text."""
    kinds = {part.type for part in parts}
    if len(kinds) > 1:
        kind = pa.float64() if column.numeric else pa.large_string()
        if column.numeric and has_wide_values(to_numpy(parts[-1])):
            kind = parts[-1].type
        try:
            parts = [part.cast(kind) for part in parts]
        except pa.ArrowInvalid:
            raise UsageError(
                f"the column for {column.flag} mixes fractions with integers beyond 2^53, which "
                "they would round"
            ) from None
    return pa.concat_arrays([chunk for part in parts for chunk in part.chunks])


def _grouped(batches: Iterable[Batch], rows: int) -> Iterator[list[Batch]]:
    group: list[Batch] = []
    for batch in batches:
        group.append(batch)
        if sum(map(len, group)) >= rows:
            yield group
            group = []
    if group:
        yield group


def _repeats(values: NDArray[Any]) -> NDArray[np.bool_]:
    """Marks each value that has occurred before."""
    repeats = np.ones(len(values), np.bool_)
    repeats[np.unique(values, return_index=True)[1]] = False
    return repeats


def _repeated(place: str) -> UsageError:
    return UsageError(f"{place}: this key is repeated; each key must be on one row")
