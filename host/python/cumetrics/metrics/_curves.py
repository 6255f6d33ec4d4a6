"""Curves over every distinct score."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple, ParamSpec, TypeVar

import numpy as np
from numpy.typing import NDArray

from .._arrays import is_tensor
from . import _calls
from ._calls import Array, Floats, compiled
from ._inputs import (
    ArrayLike,
    as_vector,
    check_array_like,
    dtype_of,
    finite_extent,
    on_host,
    read_scores,
    read_weights,
)
from ._labels import against_rest, classes_of, default_positive, read_labels
from ._options import Label, check_flag, check_pos_label
from ._signals import invalid, warn, warn_undefined

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")


class _Curve(NamedTuple):
    counts: "compiled.CountsCurve"
    classes: int
    scores: Array

    def in_score_dtype(self, thresholds: Floats) -> NDArray[Any]:
        return thresholds.astype(dtype_of(self.scores), copy=False)


def _curve(
    y_true: ArrayLike, y_score: ArrayLike, pos_label: Label | None, sample_weight: ArrayLike
) -> _Curve:
    check_pos_label(pos_label)
    truth = read_labels(y_true, "y_true")
    found = classes_of(truth)
    positive = default_positive(truth, found) if pos_label is None else pos_label
    rows = truth.values.shape[0]
    scores = as_vector(read_scores(y_score, "y_score", rows), "y_score")
    values, code = against_rest(truth, found, positive)
    counts = _calls.counts_curve(values, scores, read_weights(sample_weight, rows), code)
    return _Curve(counts, len(found), scores)


def roc_curve(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: Label | None = None,
    sample_weight: ArrayLike = None,
    drop_intermediate: bool = True,
) -> tuple[Floats, Floats, Floats]:
    """FPR, TPR and the thresholds, which fall from infinity.

    `drop_intermediate` leaves out each point that is midway between its neighbours.
    """
    check_flag("drop_intermediate", drop_intermediate)
    counts = _curve(y_true, y_score, pos_label, sample_weight).counts
    if counts.negatives == 0:
        warn_undefined("the false positive rate is undefined, because y_true has no negative row")
    if counts.positives == 0:
        warn_undefined("the true positive rate is undefined, because y_true has no positive row")
    fpr, tpr, thresholds = counts.roc(bool(drop_intermediate))
    return fpr, tpr, thresholds


def warn_of_no_positives() -> None:
    warn("y_true has no positive row, so recall is taken as 1 at every threshold")


def precision_recall_curve(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: Label | None = None,
    sample_weight: ArrayLike = None,
    drop_intermediate: bool = False,
) -> tuple[Floats, Floats, NDArray[Any]]:
    """Precision, recall and the rising thresholds. The last point, (1, 0), has no threshold.

    `drop_intermediate` leaves out each point whose two neighbours have the same recall.
    """
    check_flag("drop_intermediate", drop_intermediate)
    curve = _curve(y_true, y_score, pos_label, sample_weight)
    if curve.counts.positives == 0:
        warn_of_no_positives()
    precision, recall, thresholds = curve.counts.precision_recall(bool(drop_intermediate))
    return precision, recall, curve.in_score_dtype(thresholds[:-1])


def det_curve(
    y_true: ArrayLike,
    y_score: ArrayLike,
    pos_label: Label | None = None,
    sample_weight: ArrayLike = None,
    drop_intermediate: bool = False,
) -> tuple[Floats, Floats, Floats]:
    """FPR, FNR and the rising thresholds, from the highest with no miss to the lowest with no false
    alarm.

    `drop_intermediate` leaves out each point whose two neighbours have the same FNR.
    """
    check_flag("drop_intermediate", drop_intermediate)
    counts, classes, _ = _curve(y_true, y_score, pos_label, sample_weight)
    if classes != 2:
        raise ValueError(f"a DET curve needs two classes, but y_true has {classes}")
    fpr, fnr, thresholds = counts.detection_error(bool(drop_intermediate))
    if len(fpr) and 0 in (counts.positives, counts.negatives):
        warn("a class has no weight, so its error rate is undefined", RuntimeWarning)
    return fpr, fnr, thresholds


def _formerly_positional(
    function: Callable[_Parameters, _Result],
) -> Callable[_Parameters, _Result]:
    """Lets the keyword-only arguments after the first two come by position, with a warning."""

    @functools.wraps(function)
    def accepting(*values: Any, **named: Any) -> _Result:
        moved = dict(zip(function.__kwdefaults__ or (), values[2:], strict=False))
        if moved:
            warn(f"giving {' and '.join(moved)} by position is deprecated", FutureWarning)
        return function(*values[:2], *values[2 + len(moved) :], **moved, **named)

    return accepting


@_formerly_positional
def confusion_matrix_at_thresholds(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: Label | None = None,
    sample_weight: ArrayLike = None,
) -> tuple[Floats, Floats, Floats, Floats, NDArray[Any]]:
    """tn, fp, fn, tp and the falling thresholds."""
    curve = _curve(y_true, y_score, pos_label, sample_weight)
    tn, fp, fn, tp, thresholds = curve.counts.cells()
    return tn, fp, fn, tp, curve.in_score_dtype(thresholds)


def metric_at_thresholds(
    y_true: ArrayLike,
    y_score: ArrayLike,
    metric_func: Callable[..., Any],
    *,
    sample_weight: ArrayLike = None,
    metric_params: dict[str, Any] | None = None,
) -> tuple[NDArray[Any], NDArray[Any]]:
    """`metric_func(y_true, y_score >= threshold, **metric_params)`, and the falling thresholds.

    The function is given NumPy arrays by falling score, without the rows of weight zero.
    """
    if not callable(metric_func):
        raise invalid("metric_func", metric_func, "a function")
    if not isinstance(metric_params, dict | None):
        raise invalid("metric_params", metric_params, "a dictionary or None")
    check_array_like(y_true, "y_true")
    truth = as_vector(on_host(y_true) if is_tensor(y_true) else np.asarray(y_true), "y_true")
    scores = on_host(as_vector(read_scores(y_score, "y_score", len(truth)), "y_score"))
    if truth.dtype.kind == "f":
        finite_extent(truth, "y_true")
    weights = read_weights(sample_weight, len(truth))
    # Reversing twice keeps tied rows in their order without negating unsigned scores.
    order = len(scores) - 1 - np.argsort(scores[::-1], kind="stable")[::-1]
    options = dict(metric_params or {})
    if weights is not None:
        weights = on_host(weights).astype(np.float64)
        order = order[weights[order] > 0]
        options["sample_weight"] = weights[order]
    truth, scores = truth[order], scores[order]
    thresholds = np.unique(scores)[::-1].copy()
    values = [metric_func(truth, (scores >= t).astype(np.int32), **options) for t in thresholds]
    return np.asarray(values), thresholds
