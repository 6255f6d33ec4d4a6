"""Log loss and the Brier score, and their skill against always predicting the classes' shares."""

import math
from typing import NamedTuple

import numpy as np

from . import _calls
from ._calls import Array, Floats, compiled, support_of
from ._inputs import (
    ArrayLike,
    as_array,
    check_array_like,
    check_rows,
    check_width,
    dtype_of,
    finite_extent,
    label_list,
    read_weights,
    rows_sum_to_one,
    width_of,
)
from ._labels import (
    Labels,
    against_rest,
    class_columns,
    classes_of,
    default_positive,
    nonzero_indicator,
    read_labels,
)
from ._options import Label, check_choice, check_flag, check_pos_label
from ._signals import warn, warn_undefined


class _Forecast(NamedTuple):
    """The `positive` label's probabilities; or a matrix of them, against column numbers or against
    an indicator matrix."""

    truth: Array
    probabilities: Array
    weights: Array
    positive: float = 1

    def log_loss(self) -> tuple[float, float]:
        """The mean, and the weight that it is over."""
        rows, bound = self[:3], _epsilon(self.probabilities)
        if self.probabilities.ndim == 1:
            mean, positives, negatives = _calls.binary(*rows, f"log_loss@{bound}", self.positive)
            return mean, positives + negatives
        kinds = compiled.Formula
        formula = kinds.clipped_class_loss if self.truth.ndim == 1 else kinds.clipped_label_loss
        return _calls.row_mean(*rows, formula, bound)[:2]

    def brier(self) -> float:
        """Summed over the classes."""
        if self.probabilities.ndim == 1:
            return 2 * _calls.binary(*self[:3], "brier", self.positive)[0]
        if self.truth.ndim == 1:
            return _calls.row_mean(*self[:3], compiled.Formula.class_brier)[0]
        return float(_calls.regression(*self[:3], "mse")[0].sum())

    def shares(self) -> Floats:
        if self.truth.ndim == 1:
            counts = _calls.multiclass(self.truth, self.truth, self.weights, [], []).counts
        else:
            counts = _calls.multilabel(self.truth, self.truth, self.weights, []).counts
        return np.asarray(support_of(counts) / counts[0].sum())


def _epsilon(probabilities: Array) -> float:
    dtype = dtype_of(probabilities)
    return float(np.finfo(dtype if dtype.kind == "f" else np.float64).eps)


def _read(
    y_true: ArrayLike, y_proba: ArrayLike, sample_weight: ArrayLike
) -> tuple[Labels, Array, Array]:
    truth = read_labels(y_true, "y_true")
    probabilities = as_array(y_proba, "y_proba")
    rows = truth.values.shape[0]
    check_rows(probabilities, "y_proba", rows)
    low, high = finite_extent(probabilities, "y_proba")
    if low < 0 or high > 1:
        raise ValueError(f"y_proba runs from {low} to {high}, outside [0, 1]")
    if probabilities.ndim == 2 and width_of(probabilities) == 1:
        probabilities = probabilities[:, 0]
    return truth, probabilities, read_weights(sample_weight, rows)


def _by_sorted_class(
    truth: Labels, probabilities: Array, weights: Array, labels: ArrayLike
) -> _Forecast:
    """The columns are the classes in ascending order, and a vector is of the higher of two."""
    given = label_list(labels)
    if given is not None and given != (ordered := sorted(set(given))):
        warn(f"the columns of y_proba are taken as {ordered}, not in the order of labels")
        given = ordered
    if truth.values.ndim == 2:
        if given is not None:
            raise ValueError("labels is not for a y_true that is an indicator matrix")
        columns = nonzero_indicator(truth.values, "y_true")
        if probabilities.ndim == 1 and width_of(columns) == 2:
            return _Forecast(columns[:, 1], probabilities, weights)
        check_width(probabilities, "y_proba", width_of(columns))
    else:
        found = classes_of(truth)
        if len(found if given is None else given) < 2:
            raise ValueError("there must be at least two classes; list them all in labels")
        columns = class_columns(truth, found, given, probabilities)
    tolerance = math.sqrt(_epsilon(probabilities)) + 1e-8
    if probabilities.ndim == 2 and not rows_sum_to_one(probabilities, tolerance):
        warn("some rows of y_proba do not sum to 1; they are used as they are")
    return _Forecast(columns, probabilities, weights)


def _for_brier(
    y_true: ArrayLike,
    y_proba: ArrayLike,
    sample_weight: ArrayLike,
    pos_label: Label | None,
    labels: ArrayLike,
) -> _Forecast:
    check_pos_label(pos_label)
    truth, probabilities, weights = _read(y_true, y_proba, sample_weight)
    if probabilities.ndim == 2:
        return _by_sorted_class(truth, probabilities, weights, labels)
    label_list(labels)  # A vector has no use for them, but they must be valid.
    found = classes_of(truth)
    if len(found) > 2:
        raise ValueError(f"y_true has {len(found)} classes, so y_proba needs a column for each")
    if pos_label is None:
        conventional = truth.names is not None or found in ([0], [-1])
        pos_label = default_positive(truth, found) if conventional else found[-1]
    values, positive = against_rest(truth, found, pos_label)
    return _Forecast(values, probabilities, weights, positive)


def _renamed(y_proba: ArrayLike, y_pred: ArrayLike) -> ArrayLike:
    if isinstance(y_pred, str) and y_pred == "deprecated":
        if y_proba is None:
            raise ValueError("y_proba is missing")
        return y_proba
    if y_proba is not None:
        raise ValueError("y_pred is the former name of y_proba; give only y_proba")
    warn("y_pred is deprecated here; its name is now y_proba", FutureWarning)
    return y_pred


def _is_too_short(y_true: ArrayLike, y_proba: ArrayLike) -> bool:
    check_array_like(y_true, "y_true")
    check_array_like(y_proba, "y_proba")
    if short := len(y_true) == len(y_proba) < 2:
        warn_undefined("D2 is undefined for fewer than two rows")
    return short


def log_loss(
    y_true: ArrayLike,
    y_proba: ArrayLike = None,
    *,
    normalize: bool = True,
    sample_weight: ArrayLike = None,
    labels: ArrayLike = None,
    y_pred: ArrayLike = "deprecated",
) -> float:
    """The mean of -ln(probability of the true class); without `normalize`, the sum.

    Probabilities are clipped to [e, 1 - e], e being their dtype's machine epsilon. The columns of
    `y_proba` are the classes in ascending order; `labels` lists them if `y_true` lacks any.
    """
    check_flag("normalize", normalize)
    rows = _read(y_true, _renamed(y_proba, y_pred), sample_weight)
    mean, weight = _by_sorted_class(*rows, labels).log_loss()
    return mean if normalize else mean * weight


def d2_log_loss_score(
    y_true: ArrayLike,
    y_proba: ArrayLike = None,
    *,
    sample_weight: ArrayLike = None,
    labels: ArrayLike = None,
    y_pred: ArrayLike = "deprecated",
) -> float:
    """1 minus `log_loss` over the log loss of always predicting the classes' shares."""
    y_proba = _renamed(y_proba, y_pred)
    if _is_too_short(y_true, y_proba):
        return math.nan
    forecast = _by_sorted_class(*_read(y_true, y_proba, sample_weight), labels)
    shares = forecast.shares()
    bound = _epsilon(shares)
    return float(1 - forecast.log_loss()[0] / -shares.dot(np.log(shares.clip(bound, 1 - bound))))


def brier_score_loss(
    y_true: ArrayLike,
    y_proba: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
    pos_label: Label | None = None,
    labels: ArrayLike = None,
    scale_by_half: bool | str = "auto",
) -> float:
    """The mean squared distance of the probabilities from the true class.

    It is halved, to lie in [0, 1], if `scale_by_half`; "auto" does so for two classes. A vector is
    the probability of `pos_label`, and a matrix is read as in `log_loss`.
    """
    if isinstance(scale_by_half, str):
        check_choice("scale_by_half", scale_by_half, ("auto",))
    else:
        check_flag("scale_by_half", scale_by_half)
    forecast = _for_brier(y_true, y_proba, sample_weight, pos_label, labels)
    halved = width_of(forecast.probabilities) < 3 if scale_by_half == "auto" else scale_by_half
    return forecast.brier() / (2 if halved else 1)


def d2_brier_score(
    y_true: ArrayLike,
    y_proba: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
    pos_label: Label | None = None,
    labels: ArrayLike = None,
) -> float:
    """1 minus `brier_score_loss` over the Brier score of always predicting the classes' shares."""
    if _is_too_short(y_true, y_proba):
        return math.nan
    forecast = _for_brier(y_true, y_proba, sample_weight, pos_label, labels)
    shares = forecast.shares()
    return float(1 - forecast.brier() / shares.dot(1 - shares))
