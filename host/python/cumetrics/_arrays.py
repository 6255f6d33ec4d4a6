"""From what users pass to what the core reads in place: a NumPy array or a DLPack capsule."""

import math
import numbers
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._core import InputError
from ._devices import capsule


def is_missing(value: Any) -> bool:
    """None, NaN, and pandas' NA, which refuses to be compared."""
    same = value == value
    return value is None or not (isinstance(same, bool | np.bool_) and same)


def is_plain(values: object) -> bool:
    """Whether this is a NumPy array that the core reads as it is."""
    if type(values) is not np.ndarray:
        return False
    dtype = values.dtype
    return dtype.kind in "biuf" and dtype.isnative and dtype.itemsize <= 8


def is_tensor(values: object) -> bool:
    """PyArrow has DLPack too, but not for nulls or booleans."""
    return (
        hasattr(values, "__dlpack__")
        and not isinstance(values, np.ndarray)
        and not hasattr(values, "null_count")
    )


def plain(value: Any) -> Any:
    """A NumPy or tensor scalar as a Python one."""
    return value.item() if hasattr(value, "item") else value


def column_names(values: Any) -> list[Any] | None:
    """A data frame's column names. The positions that pandas puts in their place are none."""
    names = getattr(values, "column_names", getattr(values, "columns", None))
    if names is None or (hasattr(names, "step") and list(names) == list(range(len(names)))):
        return None
    return [plain(name) for name in names]


def _may_have_rounded(values: object, array: NDArray[np.float64]) -> bool:
    """NumPy makes floats of integers that have a float or a missing value among them."""
    source = str(getattr(values, "dtype", getattr(values, "type", ""))).lower()
    if source.startswith(("float", "double")) or not array.size:
        return False
    return bool(np.fmax.reduce(array, None) >= 2**53 or np.fmin.reduce(array, None) <= -(2**53))


def _as_list(values: Any) -> Any:
    for method in ("to_pylist", "to_list", "rows"):
        if hasattr(values, method):
            return getattr(values, method)()
    return values.astype(object) if hasattr(values, "astype") else values


def to_numpy(values: object, argument: str) -> NDArray[Any]:
    """Numbers in a native dtype, with NaN where one is missing; anything else stays as it is."""
    if hasattr(values, "mask") and isinstance(values, np.ma.MaskedArray) and values.mask.any():
        values = np.where(values.mask, np.array(None), values.data)
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise InputError(f"{argument} is not an array: {error}") from None
    if array.ndim == 0:
        raise InputError(f"{argument} must be an array or a list, not a {type(values).__name__}")
    if array.dtype.kind in "US" and not isinstance(values, np.ndarray):
        # NumPy would turn a NaN among text into "nan".
        array = np.asarray(values, dtype=object)
    elif array.dtype == np.float64 and _may_have_rounded(values, array):
        array = np.array(_as_list(values), dtype=object)
    if array.dtype == object:
        array = _numbers_if_possible(array, argument)
    if array.dtype.kind == "f" and array.dtype.itemsize > 8:
        raise InputError(f"{argument} is {array.dtype}, which is never narrowed; make it float64")
    if array.dtype.name == "bfloat16":
        return array.astype(np.float32)
    return array if array.dtype.isnative else array.astype(array.dtype.newbyteorder("="))


def _numbers_if_possible(array: NDArray[Any], argument: str) -> NDArray[Any]:
    if not all(
        isinstance(value, numbers.Number | np.bool_) or is_missing(value) for value in array.flat
    ):
        return array
    values = [math.nan if is_missing(value) else value for value in array.flat]
    converted = np.array(values)
    if converted.dtype == object:
        try:
            converted = converted.astype(np.float64)
        except OverflowError:
            raise InputError(f"{argument} has a number that is too large for a float64") from None
    if converted.dtype.kind == "f":
        for row, (value, rounded) in enumerate(zip(values, converted.tolist(), strict=True)):
            if isinstance(value, numbers.Integral) and int(value) != rounded:
                raise InputError(
                    f"{argument} mixes floats or missing values with {value} at row {row}, "
                    "which a float64 cannot hold"
                )
    return converted.reshape(array.shape)


def as_array(values: Any, argument: str) -> Any:
    """A NumPy array of numbers, or a tensor. Neither is copied."""
    if is_plain(values) or is_tensor(values):
        return values
    array = to_numpy(values, argument)
    if array.dtype.kind in "biuf":
        return array
    for row, value in enumerate(array.flat):
        if not isinstance(value, numbers.Real) and not is_missing(value):
            raise InputError(f"{argument} must hold real numbers, but has {value!r} at row {row}")
    raise InputError(f"{argument} must hold real numbers, but its dtype is {array.dtype}")


def numeric(values: Any, argument: str) -> object:
    """`as_array` for the core, which reads a GPU array on the legacy default stream."""
    array = as_array(values, argument)
    return array if isinstance(array, np.ndarray) else capsule(array)
