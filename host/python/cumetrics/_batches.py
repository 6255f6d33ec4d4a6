"""From a batch of any shape, such as segmentation masks, to one row a sample."""

import math
from typing import Any

from ._core import InputError

Shape = tuple[int, ...]


def _without(shape: Shape, axis: int) -> Shape:
    return shape[:axis] + shape[axis + 1 :]


def _squeezed(shape: Shape) -> Shape:
    return tuple(size for size in shape if size != 1)


def _as_matrix(values: Any, axis: int) -> Any:
    for later in range(axis + 1, len(values.shape)):
        values = values.swapaxes(later - 1, later)
    return values.reshape(math.prod(values.shape[:-1]), values.shape[-1])


def _checked_axis(axis: int, shape: Shape) -> int:
    if not -len(shape) <= axis < len(shape):
        raise InputError(f"class_axis is {axis}, but the predictions have the shape {shape}")
    return axis % len(shape)


def _score_axis(truth: Shape, scores: Shape, given: int | None) -> int | None:
    """The axis of the classes; none for hard labels."""
    if _squeezed(truth) == _squeezed(scores) or len(scores) < 2:
        return None
    axes = {1, len(scores) - 1} if given is None else {_checked_axis(given, scores)}
    fitting = [axis for axis in axes if _squeezed(_without(scores, axis)) == _squeezed(truth)]
    if len(fitting) > 1:
        raise InputError(
            f"y_pred has the shape {scores} and y_true {truth}, so the classes could be on axis 1 "
            "or on the last; say which with class_axis=..."
        )
    return fitting[0] if fitting else None


def _output_axis(task: str, shape: Shape, given: int | None, classes: int | None) -> int | None:
    """The axis of the labels or outputs; none if every element is a row."""
    if task == "binary" or len(shape) < 2:
        return None
    if given is not None:
        return _checked_axis(given, shape)
    if task == "regression":
        return 1 if len(shape) == 2 else None
    return len(shape) - 1 if shape[-1] == classes != shape[1] else 1


def as_rows(
    task: str, y_true: Any, y_pred: Any, class_axis: int | None, classes: int | None
) -> tuple[Any, Any, Shape]:
    """The truth and one model's predictions, and the shape that the rows had."""
    truth, scores = tuple(y_true.shape), tuple(y_pred.shape)
    if task == "multiclass" and (axis := _score_axis(truth, scores, class_axis)) is not None:
        return y_true.reshape(-1), _as_matrix(y_pred, axis), truth
    if _squeezed(truth) != _squeezed(scores):
        argument = "y_score" if task in ("binary", "multilabel") else "y_pred"
        raise InputError(f"{argument} has the shape {scores}, which does not fit y_true's {truth}")
    axis = None if task == "multiclass" else _output_axis(task, truth, class_axis, classes)
    if axis is None:
        return y_true.reshape(-1), y_pred.reshape(-1), truth
    return _as_matrix(y_true, axis), _as_matrix(y_pred.reshape(truth), axis), _without(truth, axis)


def by_row(values: Any, rows: Shape, argument: str) -> Any:
    """One value a row, from that or from one for each entry of the first axis."""
    shape = tuple(values.shape)
    if _squeezed(shape) == _squeezed(rows):
        return values.reshape(-1)
    if _squeezed(shape) != _squeezed(rows[:1]):
        raise InputError(f"{argument} has the shape {shape}, but the rows have {rows}")
    values = values.reshape(-1)
    return getattr(values, "repeat_interleave", values.repeat)(math.prod(rows[1:]))
