"""Numeric arguments as arrays that the core reads in place, refused where scikit-learn refuses."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._arrays import is_plain, is_tensor, to_numpy
from ._calls import Array, compiled, extent, row_mean
from ._signals import invalid

ArrayLike = Any

_DLPACK_CPU = 1


def is_sparse(values: object) -> bool:
    return hasattr(values, "tocsr")


def check_array_like(values: object, argument: str) -> None:
    if is_sparse(values):
        raise invalid(argument, values, "a dense array")
    if np.isscalar(values) or not any(
        hasattr(values, a) for a in ("__len__", "shape", "__array__")
    ):
        raise invalid(argument, values, "an array or a sequence")


def on_host(array: Array) -> NDArray[Any]:
    """A NumPy array from a tensor on any device; bfloat16 becomes float32, which holds it."""
    if hasattr(array, "resolve_neg"):
        array = array.detach().resolve_neg().cpu()
        return np.asarray(array.float() if "bfloat16" in str(array.dtype) else array)
    return np.asarray(array.get() if hasattr(array, "get") else array)


def as_array(values: ArrayLike, argument: str) -> Array:
    """A vector or a matrix of numbers that has at least one element."""
    array = values if is_plain(values) else _converted(values, argument)
    shape = array.shape
    if not shape:
        raise TypeError(f"{argument} is a single value; it must have one entry a row")
    if len(shape) > 2 or 0 in shape:
        raise ValueError(
            f"{argument} has the shape {tuple(shape)}; it must be a vector or a matrix, not empty"
        )
    return array


def _converted(values: ArrayLike, argument: str) -> Array:
    check_array_like(values, argument)
    if is_tensor(values):
        if values.__dlpack_device__()[0] != _DLPACK_CPU:
            return values
        values = on_host(values)
    array = to_numpy(values, argument)
    if array.dtype == object:
        try:
            array = array.astype(np.float64)
        except (TypeError, ValueError) as error:
            raise type(error)(f"{argument} must hold real numbers: {error}") from None
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{argument} must hold real numbers, but its dtype is {array.dtype}")
    return array


def dtype_of(array: Array) -> np.dtype[Any]:
    if isinstance(array.dtype, np.dtype):
        return array.dtype
    return np.dtype(str(array.dtype).removeprefix("torch.").replace("bfloat16", "float32"))


def width_of(array: Array) -> int:
    return int(array.shape[1]) if array.ndim == 2 else 1


def as_vector(array: Array, argument: str) -> Array:
    if array.ndim == 1:
        return array
    if array.shape[1] != 1:
        raise ValueError(f"{argument} has {array.shape[1]} columns; it must have one value a row")
    return array[:, 0]


def check_rows(array: Array, argument: str, rows: int) -> None:
    if array.shape[0] != rows:
        raise ValueError(f"{argument} has {array.shape[0]} rows where {rows} are expected")


def check_width(array: Array, argument: str, columns: int) -> None:
    if width_of(array) != columns:
        raise ValueError(f"{argument} has {width_of(array)} columns where {columns} are expected")


def finite_extent(array: Array, argument: str) -> tuple[float, float]:
    low, high = extent(array)
    if not -math.inf < low <= high < math.inf:
        raise ValueError(f"{argument} contains {'NaN' if math.isnan(low) else 'infinity'}")
    return low, high


def read_scores(values: ArrayLike, argument: str, rows: int) -> Array:
    scores = as_array(values, argument)
    check_rows(scores, argument, rows)
    finite_extent(scores, argument)
    return scores


def read_weights(
    values: ArrayLike, rows: int, if_all_zero: type[Exception] | None = ValueError
) -> Array:
    """None stays None. scikit-learn's functions differ in what weights that are all 0 raise."""
    if values is None:
        return None
    weights = as_vector(as_array(values, "sample_weight"), "sample_weight")
    check_rows(weights, "sample_weight", rows)
    low, high = finite_extent(weights, "sample_weight")
    if low < 0:
        raise ValueError(f"sample_weight has the negative value {low:g}")
    if high == 0 and if_all_zero:
        raise if_all_zero("every sample_weight is zero")
    return weights


def rows_sum_to_one(matrix: Array, tolerance: float) -> bool:
    return row_mean(matrix[:, 0], matrix, None, compiled.Formula.sum_is_off, tolerance)[0] == 0


def has_zero(weights: Array) -> bool:
    return weights is not None and extent(weights)[0] == 0


def label_list(values: ArrayLike) -> list[Any] | None:
    """The argument `labels` as plain Python values; None stays None."""
    if values is None:
        return None
    check_array_like(values, "labels")
    array = on_host(values) if is_tensor(values) else np.asarray(values)
    if array.ndim == 0:
        raise TypeError("labels must be a sequence")
    return list(as_vector(array, "labels").tolist())
