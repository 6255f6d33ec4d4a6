"""Labels, ids and keys, which may be text."""

import contextlib
import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import is_missing, is_plain, is_tensor, numeric, plain, to_numpy
from ._core import InputError

if TYPE_CHECKING:
    from . import _stand_in as compiled
else:
    from ._core import stand_in as compiled


# What becomes of values that are numbers: `numeric` or `as_array`.
Convert = Callable[[Any, str], Any]


@dataclass(frozen=True, eq=False)
class Coded:
    """Text labels or ids as integer `codes` into distinct `names`; a negative code is missing."""

    codes: Any
    names: Sequence[Any]


def _factorize(array: NDArray[Any], argument: str) -> Coded:
    flat = array.reshape(-1)
    if array.dtype.kind in "US" and flat.size:
        # Hashing in place avoids making a Python string of every row.
        text = np.ascontiguousarray(flat).reshape(-1, 1)
        numbers, first_rows = compiled.factorize(text.view(np.uint8))
        return Coded(numbers.reshape(array.shape), flat[first_rows].tolist())
    if array.dtype.kind in "mM" and np.datetime_data(array.dtype)[0] == "ns":
        # Python has no nanoseconds, so NumPy would give integers.
        coarse = flat.astype(f"{array.dtype.kind}8[us]")
        flat = coarse if np.array_equal(coarse, flat, equal_nan=True) else flat
    values = flat.tolist()
    try:
        index = dict.fromkeys(values, -1)
    except TypeError as error:
        raise InputError(
            f"{argument} has a value that is neither a number nor text: {error}"
        ) from None
    names = [value for value in index if not is_missing(value)]
    index.update(zip(names, range(len(names)), strict=True))
    codes = np.fromiter(map(index.__getitem__, values), np.int64, len(values))
    return Coded(codes.reshape(array.shape), names)


def coded(values: Any, argument: str, convert: Convert = numeric) -> Any:
    """A `Coded` for text, and otherwise an array for the core."""
    if isinstance(values, Coded):
        codes = np.asarray(values.codes)
        if codes.size and (codes.dtype.kind not in "iu" or codes.max() >= len(values.names)):
            raise InputError(f"{argument} has codes that are not positions in its names")
        return Coded(codes, [plain(name) for name in values.names])
    if is_plain(values) or is_tensor(values):
        return convert(values, argument)
    if hasattr(values, "factorize") and values.dtype.kind == "O":
        # A value that cannot be hashed is refused below, by name.
        with contextlib.suppress(TypeError):
            codes, names = values.factorize()
            if any(isinstance(name, str) for name in names):
                return Coded(codes, names.tolist())
    array = to_numpy(values, argument)
    return convert(array, argument) if array.dtype.kind in "biufc" else _factorize(array, argument)


def with_nan(codes: NDArray[Any], values: NDArray[Any]) -> NDArray[Any]:
    return np.where(codes < 0, np.nan, values) if codes.size and codes.min() < 0 else values


def check_kind(label: object, names: Sequence[Any], option: str) -> None:
    """Refuses 1 where the label is "1", and "1" where it is 1."""
    if label not in names and str(label) in map(str, names):
        raise InputError(
            f"{option} has {label!r}, but y_true has it as text or the other way round: "
            f"{next(name for name in names if str(name) == str(label))!r}"
        )


def in_order(names: Iterable[Any]) -> list[Any]:
    """Distinct names, ascending; by their text if they do not compare."""
    distinct = list(dict.fromkeys(names))
    try:
        return sorted(distinct)
    except TypeError:
        return sorted(distinct, key=str)


def recoded(values: Coded, numbers: Mapping[Any, int]) -> NDArray[Any]:
    """Each row's entry in `numbers`, or NaN where it is missing."""
    table = np.array([*(numbers[name] for name in values.names), 0], np.int32)
    return with_nan(values.codes, table[np.maximum(values.codes, 0)])


def slice_keys(by: Any) -> tuple[object, list[Any] | None]:
    """The keys for the core, and what its numbers stand for if they are not the keys themselves."""
    keys = coded_keys(by)
    if not isinstance(keys, Coded):
        return keys, None
    names = in_order(keys.names)
    return recoded(keys, {name: rank for rank, name in enumerate(names)}), names


def coded_keys(by: Any, convert: Convert = numeric) -> Any:
    """`coded` for one column or several. Booleans get names, so that they stay booleans."""
    if hasattr(by, "columns"):
        columns = [by[name] for name in getattr(by, "column_names", by.columns)]
        by = columns[0] if len(columns) == 1 else tuple(columns)
    if not (isinstance(by, tuple) and by and all(isinstance(c, Coded) or np.ndim(c) for c in by)):
        keys = coded(by, "by", convert)
        is_boolean = isinstance(keys, np.ndarray) and keys.dtype == bool
        return Coded(keys.astype(np.int8), [False, True]) if is_boolean else keys

    # Each column in turn refines the keys, which are renumbered so that they stay small.
    joint = Coded(np.zeros(1, np.int64), [()])
    for column in by:
        own = coded(column, "by") if isinstance(column, Coded) else None
        if not isinstance(own, Coded):
            own = _factorize(to_numpy(column, "by"), "by")
        if own.codes.ndim != 1:
            raise InputError(f"by has an array of shape {own.codes.shape} among its columns")
        if joint.names != [()] and len(own.codes) != len(joint.codes):
            raise InputError(f"by has columns of {len(joint.codes)} and {len(own.codes)} rows")
        width = len(own.names)
        missing = (joint.codes < 0) | (own.codes < 0)
        pairs, codes = np.unique(
            np.where(missing, -1, joint.codes * width + own.codes.astype(np.int64)),
            return_inverse=True,
        )
        names = [
            (*joint.names[pair // width], own.names[pair % width]) for pair in pairs[pairs >= 0]
        ]
        joint = Coded(codes - int(missing.any()), names)
    return joint


def binary_labels(
    y_true: object, positive: object, ignore: object
) -> tuple[object, object, object, list[str]]:
    """The labels, `positive` and `ignore` as the core takes them, and the names of any codes."""
    labels = coded(y_true, "y_true")
    if not isinstance(labels, Coded):
        return labels, positive, ignore, []
    names = list(labels.names)

    def code_of(name: object, option: str) -> int | None:
        if name is None:
            return None
        if name not in names:
            check_kind(name, names, option)
            names.append(name)
        return names.index(name)

    codes = with_nan(labels.codes, labels.codes)
    return (
        codes,
        code_of(positive, "positive"),
        code_of(ignore, "ignore"),
        [str(name) for name in names],
    )


def _hashed(names: Sequence[Any]) -> NDArray[np.int64]:
    """Distinct numbers that a float64 holds, each settled by its own name but for a collision."""
    digests = b"".join(
        hashlib.blake2b(str(name).encode(errors="surrogatepass"), digest_size=8).digest()
        for name in names
    )
    ids: NDArray[np.int64] = np.frombuffer(digests, "<i8") >> 12
    while True:
        repeated = np.ones(len(ids), bool)
        repeated[np.unique(ids, return_index=True)[1]] = False
        if not repeated.any():
            return ids
        ids[repeated] += 1


def unit_ids(values: object, argument: str, convert: Convert = numeric) -> Any:
    """Text becomes a hash, so that a cluster's Poisson draws do not depend on the other ids."""
    ids = coded(values, argument, convert)
    if not isinstance(ids, Coded):
        return ids
    return with_nan(ids.codes, np.append(_hashed(ids.names), 0)[np.maximum(ids.codes, 0)])
