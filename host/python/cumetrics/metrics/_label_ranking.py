"""How well each row's scores order its columns."""

import math

from . import _calls
from ._calls import Array, compiled
from ._inputs import (
    ArrayLike,
    as_array,
    check_array_like,
    check_width,
    finite_extent,
    read_scores,
    read_weights,
    width_of,
)
from ._labels import Labels, classes_of, nonzero_indicator
from ._options import check_flag, check_integer, is_real
from ._signals import invalid, warn
from ._targets import read_indicator


def _mean_over_rows(
    truth: Array,
    y_score: ArrayLike,
    sample_weight: ArrayLike,
    formula: "compiled.Formula",
    top: float = 0,
    if_all_zero: type[Exception] | None = ZeroDivisionError,
) -> float:
    rows = truth.shape[0]
    scores = read_scores(y_score, "y_score", rows)
    check_width(scores, "y_score", width_of(truth))
    weights = read_weights(sample_weight, rows, if_all_zero)
    return _calls.row_mean(truth, scores, weights, formula, top)[0]


def _check_matrix(truth: Array) -> None:
    if width_of(truth) < 2:
        raise ValueError("y_true must be a matrix with at least two columns to rank")


def _indicator(y_true: ArrayLike) -> Array:
    truth = read_indicator(y_true, "y_true").values
    _check_matrix(truth)
    return nonzero_indicator(truth, "y_true")


def coverage_error(
    y_true: ArrayLike, y_score: ArrayLike, *, sample_weight: ArrayLike = None
) -> float:
    """The mean number of labels that score at least as high as a row's worst true label."""
    check_array_like(y_true, "y_true")
    return _mean_over_rows(_indicator(y_true), y_score, sample_weight, compiled.Formula.coverage)


def label_ranking_loss(
    y_true: ArrayLike, y_score: ArrayLike, *, sample_weight: ArrayLike = None
) -> float:
    """The mean share of a row's (true, false) pairs of labels where the true one is not ahead."""
    formula = compiled.Formula.label_ranking_loss
    return _mean_over_rows(_indicator(y_true), y_score, sample_weight, formula)


def label_ranking_average_precision_score(
    y_true: ArrayLike, y_score: ArrayLike, *, sample_weight: ArrayLike = None
) -> float:
    """The mean of each row's average precision; a row without true labels scores 1."""
    shape = getattr(y_true, "shape", None) or as_array(y_true, "y_true").shape
    if tuple(shape[1:]) == (1,):
        truth = as_array(y_true, "y_true")
        if len(classes_of(Labels(truth[:, 0]))) > 2:
            raise ValueError("y_true is no indicator: it contains more than two values")
    else:
        truth = _indicator(y_true)
    formula = compiled.Formula.label_ranking_precision
    mean = _mean_over_rows(truth, y_score, sample_weight, formula, if_all_zero=None)
    if math.isnan(mean):
        warn("every sample_weight is zero", RuntimeWarning)
    return mean


def _mean_gain(
    formula: "compiled.Formula",
    y_true: ArrayLike,
    y_score: ArrayLike,
    k: int | None,
    sample_weight: ArrayLike,
    ignore_ties: bool,
) -> float:
    if k is not None:
        check_integer("k", k, 1)
    check_flag("ignore_ties", ignore_ties)
    gains = as_array(y_true, "y_true")
    lowest, _ = finite_extent(gains, "y_true")
    if lowest < 0 and formula == compiled.Formula.ndcg:
        raise ValueError(f"NDCG needs gains of at least 0, but y_true has {lowest:g}")
    _check_matrix(gains)
    return _mean_over_rows(gains, y_score, sample_weight, formula, k or width_of(gains))


def dcg_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    k: int | None = None,
    log_base: float = 2,
    sample_weight: ArrayLike = None,
    ignore_ties: bool = False,
) -> float:
    """The mean over rows of the top `k` gains by score, each divided by log(position + 1).

    Tied scores share their positions, which costs nothing, so `ignore_ties` has no effect.
    """
    if not (is_real(log_base) and 0 < log_base < math.inf):
        raise invalid("log_base", log_base, "a number above 0")
    gain = _mean_gain(compiled.Formula.dcg, y_true, y_score, k, sample_weight, ignore_ties)
    return gain * math.log2(log_base)


def ndcg_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    k: int | None = None,
    sample_weight: ArrayLike = None,
    ignore_ties: bool = False,
) -> float:
    """As `dcg_score`, each row divided by its best order's; a row without any gain scores 0."""
    return _mean_gain(compiled.Formula.ndcg, y_true, y_score, k, sample_weight, ignore_ties)
