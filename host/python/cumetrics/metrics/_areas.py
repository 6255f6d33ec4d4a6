"""Areas under ROC and precision-recall curves."""

import math
from typing import Any

import numpy as np

from . import _calls
from ._calls import Array, ClassResults, Floats, compiled, support_of
from ._curves import warn_of_no_positives
from ._inputs import (
    ArrayLike,
    as_array,
    as_vector,
    check_rows,
    check_width,
    has_zero,
    label_list,
    on_host,
    read_scores,
    read_weights,
    rows_sum_to_one,
    width_of,
)
from ._labels import (
    Labels,
    against_rest,
    check_ascending,
    class_columns,
    classes_of,
    indicator_values,
    is_zero_one,
    read_labels,
)
from ._options import Label, check_choice, check_pos_label, is_real
from ._signals import invalid, warn, warn_undefined

_AVERAGES = ("macro", "micro", "weighted", "samples", None)
_SUM_TOLERANCE = 1e-5 + 1e-8


def auc(x: ArrayLike, y: ArrayLike) -> float:
    """The area under the straight lines between points whose `x` never falls, or never rises."""
    across = as_vector(on_host(as_array(x, "x")), "x")
    up = as_vector(on_host(as_array(y, "y")), "y")
    check_rows(up, "y", len(across))
    if len(across) < 2:
        raise ValueError("an area needs at least two points")
    area, rises, falls = compiled.trapezoid(across, up)
    if rises and falls:
        raise ValueError("x both rises and falls; it must be sorted")
    return -area if falls else area


class _Area:
    """One metric of the catalog under scikit-learn's averages, where no class is left out."""

    def __init__(self, name: str, parameter: str = "") -> None:
        self.name, self.parameter = name, parameter

    def settled(self, value: float, positives: float) -> float:
        """What scikit-learn gives where the metric is undefined."""
        if self.name == "average_precision" and positives > 0:
            return 1.0 if math.isnan(value) else value
        if self.name == "average_precision":
            warn_of_no_positives()
            return 0.0
        if math.isnan(value):
            warn_undefined("ROC AUC is undefined where y_true has only one class")
        return value

    def of_vector(self, truth: Array, scores: Array, weights: Array, positive: float) -> float:
        metric = self.name + self.parameter
        value, positives, _ = _calls.binary(truth, scores, weights, metric, positive)
        return self.settled(value, positives)

    def request(self, average: str | None) -> list[str]:
        return [f"{self.name}_{'micro' if average == 'micro' else 'macro'}{self.parameter}"]

    def by_class(self, results: ClassResults) -> Floats:
        values, support = results.members[0], support_of(results.counts)
        for column in np.flatnonzero(np.isnan(values) | (support == 0)).tolist():
            values[column] = self.settled(values[column], support[column])
        return values

    def averaged(self, results: ClassResults, average: str | None) -> Any:
        support = support_of(results.counts)
        if average == "micro":
            return self.settled(results.values[0], support.sum())
        if average == "weighted" and not support.any():
            return 0
        values = self.by_class(results)
        if average == "weighted":
            return _mean(values, support)
        return values if average is None else float(values.mean())

    def of_indicator(self, truth: Array, scores: Array, weights: Array, average: str | None) -> Any:
        if average != "samples":
            results = _calls.multilabel(truth, scores, weights, self.request(average))
            return self.averaged(results, average)
        if self.parameter:
            # No row formula has a limit, so each row is a class of the transposed matrices.
            values = self.by_class(_calls.multilabel(truth.T, scores.T, None, self.request(None)))
            return _mean(values, np.ones_like(values) if weights is None else on_host(weights))
        kinds = compiled.Formula
        formula = kinds.row_auc if self.name == "roc_auc" else kinds.row_average_precision
        mean, _, undefined_rows = _calls.row_mean(truth, scores, weights, formula)
        if undefined_rows == 0:
            if has_zero(weights) and _calls.row_mean(truth, scores, None, formula)[2]:
                self.settled(math.nan, 0)  # Rows of weight zero still warn.
            return mean
        value = self.settled(math.nan, 0)
        if math.isnan(value):
            return value
        return _calls.row_mean(truth, scores, weights, formula, b=value)[0]


def _mean(values: Floats, weights: Floats) -> float:
    """A value of weight zero does not count, even if it is NaN."""
    return float(np.average(np.where(weights > 0, values, 0), weights=weights))


_ROC_AUC = _Area("roc_auc")
_AVERAGE_PRECISION = _Area("average_precision")


def _read(
    y_true: ArrayLike, y_score: ArrayLike, sample_weight: ArrayLike
) -> tuple[Labels, Array, Array]:
    truth = read_labels(y_true, "y_true")
    rows = truth.values.shape[0]
    return truth, read_scores(y_score, "y_score", rows), read_weights(sample_weight, rows)


def roc_auc_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    average: str | None = "macro",
    sample_weight: ArrayLike = None,
    max_fpr: float | None = None,
    multi_class: str = "raise",
    labels: ArrayLike = None,
) -> Any:
    """The area under the ROC curve; NaN, with a warning, for a class without both kinds of row.

    Args:
        y_true: One label a row, or an indicator matrix.
        y_score: For two classes, the score of the higher label. Otherwise a column for each class
            in ascending order; with one label a row, each row must sum to 1.
        average: Over several classes: None for an array, "macro", "weighted", "micro", or "samples"
            for indicator matrices.
        sample_weight: One non-negative weight a row.
        max_fpr: Gives McClish's standardised area up to this false positive rate.
        multi_class: With more than two classes: "ovr" (each against the rest) or "ovo" (in pairs).
        labels: The classes of the columns, if `y_true` lacks any.
    """
    check_choice("average", average, _AVERAGES)
    check_choice("multi_class", multi_class, ("raise", "ovr", "ovo"))
    given = label_list(labels)
    area = _ROC_AUC
    if max_fpr is not None and not (is_real(max_fpr) and 0 < max_fpr <= 1):
        raise invalid("max_fpr", max_fpr, "None, or above 0 and at most 1")
    if max_fpr is not None and max_fpr < 1:
        area = _Area("partial_auc_standardized", f"@{float(max_fpr)}")
    truth, scores, weights = _read(y_true, y_score, sample_weight)
    if truth.values.ndim == 2:
        matrix, values = truth.values, indicator_values(truth.values, "y_true")
        check_width(scores, "y_score", width_of(matrix))
        indicator = matrix if is_zero_one(values) else matrix == values[-1]
        return area.of_indicator(indicator, scores, weights, average)

    found = classes_of(truth)
    if len(found) > 2 or width_of(scores) > 2:
        if area is not _ROC_AUC:
            raise ValueError("max_fpr is not for more than two classes")
        return _multiclass_auc(truth, found, given, scores, weights, average, multi_class)
    if len(found) == 1:
        return area.settled(math.nan, 0)
    positive = found[1] if truth.names is None else truth.names.index(found[1])
    return area.of_vector(truth.values, as_vector(scores, "y_score"), weights, positive)


def _multiclass_auc(
    truth: Labels,
    found: list[Any],
    given: list[Any] | None,
    scores: Array,
    weights: Array,
    average: str | None,
    multi_class: str,
) -> Any:
    if multi_class == "raise":
        raise ValueError('with more than two classes, give multi_class="ovr" or "ovo"')
    if scores.ndim == 1 or not rows_sum_to_one(scores, _SUM_TOLERANCE):
        raise ValueError("with more than two classes, each row of y_score must sum to 1")
    if average == "samples" or (multi_class, average) == ("ovo", "micro"):
        raise ValueError(f"average={average!r} is not for multi_class={multi_class!r}")
    if (multi_class, average) == ("ovo", None):
        raise NotImplementedError('multi_class="ovo" needs an average')
    columns = class_columns(truth, found, check_ascending(given), scores)
    if multi_class == "ovr":
        results = _calls.multiclass(columns, scores, weights, _ROC_AUC.request(average), [])
        return _ROC_AUC.averaged(results, average)
    if weights is not None:
        raise ValueError('multi_class="ovo" takes no sample_weight')
    value = _calls.multiclass(columns, scores, None, [f"roc_auc_ovo_{average}"], []).values[0]
    if math.isnan(value) and average == "weighted":
        raise ZeroDivisionError("y_true has no pair of classes to weight")
    if math.isnan(value):
        warn("y_true has no pair of classes to average over", RuntimeWarning)
    return value


def average_precision_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    average: str | None = "macro",
    pos_label: Label = 1,
    sample_weight: ArrayLike = None,
) -> Any:
    """The sum, over thresholds, of the precision times the gain in recall.

    For two classes `y_score` is of `pos_label`. A class with no positive row scores 0, with a
    warning. The other arguments are as for `roc_auc_score`, but rows need not sum to 1.
    """
    check_choice("average", average, _AVERAGES)
    check_pos_label(pos_label)
    if pos_label is None:
        raise invalid("pos_label", pos_label, "a label")
    truth, scores, weights = _read(y_true, y_score, sample_weight)
    area, matrix = _AVERAGE_PRECISION, truth.values
    found = classes_of(truth) if matrix.ndim == 1 else indicator_values(matrix, "y_true")
    if matrix.ndim == 1 and len(found) <= 2:
        if len(found) == 2 and pos_label not in found:
            raise ValueError(f"pos_label is {pos_label!r}, but the labels are {found}")
        values, positive = against_rest(truth, found, pos_label)
        return area.of_vector(values, as_vector(scores, "y_score"), weights, positive)

    if pos_label != 1:
        raise ValueError("pos_label is only for one label a row and two classes")
    if matrix.ndim == 2:
        check_width(scores, "y_score", width_of(matrix))
        indicator = matrix if is_zero_one(found) else matrix == 1
        return area.of_indicator(indicator, scores, weights, average)
    columns = class_columns(truth, found, None, scores)
    if average == "samples":
        return _calls.row_mean(columns, scores, weights, compiled.Formula.class_precision)[0]
    results = _calls.multiclass(columns, scores, weights, area.request(average), [])
    return area.averaged(results, average)
