"""True or predicted labels: one a row, numbers or text, or an indicator matrix."""

import math
from typing import Any, NamedTuple

import numpy as np

from .._arrays import is_plain, is_tensor
from .._labels import Coded, coded
from . import _calls
from ._calls import Array
from ._inputs import ArrayLike, as_array, check_array_like
from ._options import is_real


class Labels(NamedTuple):
    """A vector, or a matrix of at least two columns. With `names`, `values` are codes for text."""

    values: Array
    names: list[str] | None = None

    def code_of(self, labels: list[Any]) -> list[Any]:
        """The number that stands for each label; None where there can be none."""
        if self.names is None:
            return [x if is_real(x) or isinstance(x, np.bool_) else None for x in labels]
        return list(map(dict(zip(self.names, range(len(self.names)), strict=True)).get, labels))

    def positions(self, classes: list[Any]) -> Array:
        """Each row's position in `classes`, or UNLISTED."""
        return _calls.positions(self.values, self.code_of(classes))


def read_labels(values: ArrayLike, argument: str) -> Labels:
    names = None
    if not (is_plain(values) or is_tensor(values)):
        values, names = _coded(values, argument)
    array = as_array(values, argument)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if names is not None and array.ndim == 2:
        raise ValueError(f"{argument} is a matrix of text; it must have one label a row")
    return Labels(array, names)


def _coded(values: ArrayLike, argument: str) -> tuple[Array, list[str] | None]:
    check_array_like(values, argument)
    if isinstance(values, set | dict):
        raise ValueError(f"{argument} is a {type(values).__name__}; it must be a sequence")
    labels = coded(values, argument)
    if not isinstance(labels, Coded):
        dtype = getattr(values, "dtype", None)
        if isinstance(dtype, np.dtype) and dtype.kind == "O":
            raise ValueError(f"{argument} holds numbers as objects; give it a numeric dtype")
        return labels, None
    names = list(labels.names)
    if not all(isinstance(name, str) for name in names):
        error = TypeError if isinstance(names[0], str | bytes) else ValueError
        raise error(f"{argument} must hold labels that are all numbers or all str")
    if labels.codes.size and _calls.extent(labels.codes)[0] < 0:
        raise ValueError(f"{argument} contains NaN or another missing value")
    return labels.codes, names


def _check_whole(classes: list[Any], argument: str) -> list[Any]:
    """The core gives whole numbers as ints, so any float is a value that is not a label."""
    if float in map(type, classes):
        value = next(label for label in classes if isinstance(label, float))
        raise ValueError(f"{argument} has the continuous value {value}; labels are needed")
    return classes


def classes_of(labels: Labels, argument: str = "y_true") -> list[Any]:
    """The distinct labels of a vector, ascending."""
    values, names = labels
    if values.ndim != 1:
        raise ValueError(f"{argument} has {values.shape[1]} columns; it must have one label a row")
    if names is not None:
        return sorted(names)
    found = _calls.two_values(values) or _calls.multiclass(values, values, None, [], []).classes
    return _check_whole(found, argument)


def class_columns(
    labels: Labels, found: list[Any], given: list[Any] | None, scores: Array
) -> Array:
    """Each row's column of `scores`, whose columns are the `given` or else the `found` classes."""
    classes = found if given is None else given
    columns = 2 if scores.ndim == 1 else scores.shape[1]
    if len(classes) != columns:
        raise ValueError(
            f"the scores are of {columns} classes, but y_true has {len(found)}; list every class "
            "in labels"
            if given is None
            else f"the scores are of {columns} classes, but labels has {len(given)}"
        )
    if given is not None and (unlisted := set(found).difference(given)):
        raise ValueError(f"y_true has the label {min(unlisted)!r}, which is not in labels")
    return labels.values if classes == list(range(columns)) else labels.positions(classes)


def check_ascending(classes: list[Any] | None) -> list[Any] | None:
    if classes is not None and classes != sorted(set(classes)):
        raise ValueError("labels must be in ascending order, without repeats")
    return classes


def against_rest(labels: Labels, found: list[Any], positive: object) -> tuple[Array, float]:
    """Labels of at most two values, and the one among them that stands for `positive`."""
    if len(found) > 2:
        return labels.positions([positive]), 0
    if positive not in found:
        return labels.positions([]), 0
    return labels.values, labels.code_of([found[found.index(positive)]])[0]


def default_positive(labels: Labels, found: list[Any]) -> int:
    if labels.names is None and found in ([0, 1], [-1, 1], [0], [-1], [1]):
        return 1
    shown = ", ".join(map(repr, found[:10]))
    raise ValueError(f"y_true has the labels {shown}; say which is positive with pos_label=...")


def indicator_values(matrix: Array, argument: str) -> list[Any]:
    """scikit-learn takes a matrix of any two whole numbers as an indicator."""
    values = _check_whole(_calls.two_values(matrix), argument)
    if not values:
        held = "NaN" if math.isnan(_calls.extent(matrix)[0]) else "more than two values"
        raise ValueError(f"{argument} has several columns but is no indicator: it contains {held}")
    return values


def is_zero_one(values: list[Any]) -> bool:
    return {0, 1}.issuperset(values)


def nonzero_indicator(matrix: Array, argument: str) -> Array:
    return matrix if is_zero_one(indicator_values(matrix, argument)) else matrix != 0
