"""The share of a regression's loss that is explained, against the best constant prediction."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _calls
from ._calls import Array, Floats
from ._inputs import ArrayLike
from ._options import check_flag, check_real
from ._outputs import AVERAGES, Multioutput, Outputs, check_power
from ._signals import warn, warn_undefined

_VARIANCE_AVERAGES = (*AVERAGES, "variance_weighted")


def _is_too_short(outputs: Outputs, name: str) -> bool:
    if outputs.truth.shape[0] >= 2:
        return False
    outputs.lowest()  # Refuses NaN and infinity.
    warn_undefined(f"{name} is undefined for fewer than two rows")
    return True


def _constant(value: float, like: Array) -> Floats:
    return np.broadcast_to(np.float64(value), tuple(like.shape))


def _variances(values: Array, weights: Array) -> Floats:
    """1 - R2 of predicting 0 is the mean square over the variance, too large for cancellation."""
    r2, mean_square = _calls.regression(values, _constant(0, values), weights, "r2", "mse")
    return np.fmax(mean_square / (1 - r2), 0)


def _is_out_of_range(outputs: Outputs) -> NDArray[np.bool_]:
    """The outputs with errors, and with targets whose squared deviations may not fit a float64."""
    truth = outputs.truth
    largest = _calls.regression(truth, _constant(0, truth), outputs.weights, "max_error")[0]
    extreme = (largest > 1e140) | ((largest > 0) & (largest < 1e-130))
    return extreme & (outputs.evaluate("max_error")[0] != 0) if extreme.any() else extreme


def _settled(
    outputs: Outputs, scores: Floats, find_losses: Callable[[], Floats], force_finite: bool
) -> Floats:
    """Where a constant prediction has no loss, the score is 1 without any loss and otherwise 0."""
    undefined = np.isnan(scores)
    if not undefined.any():
        return scores
    losses = find_losses()
    out_of_range = undefined & _is_out_of_range(outputs)
    if out_of_range.any():
        warn("y_true is too large or too small for float64 sums; rescale it", RuntimeWarning)
    constant = undefined & ~out_of_range & (losses == losses)
    if force_finite:
        return np.where(constant, losses == 0, scores)
    if constant.any():
        warn("y_true is constant, so the score divides by 0", RuntimeWarning)
    return np.where(constant & (losses > 0), -math.inf, scores)


def _averaged(outputs: Outputs, scores: Floats) -> Any:
    if isinstance(outputs.multioutput, str) and outputs.multioutput == "variance_weighted":
        variances = _variances(outputs.truth, outputs.weights)
        if variances.any():
            return float(np.average(scores, weights=variances))
    return outputs.averaged(scores)


def r2_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
    multioutput: Multioutput = "uniform_average",
    force_finite: bool = True,
) -> Any:
    """1 - SSE / SST.

    `multioutput` may also be "variance_weighted". A constant target scores 1 if it is predicted
    exactly and otherwise 0; without `force_finite`, NaN and minus infinity.
    """
    check_flag("force_finite", force_finite)
    outputs = Outputs(y_true, y_pred, sample_weight, multioutput, (*_VARIANCE_AVERAGES, None))
    if _is_too_short(outputs, "R2"):
        return math.nan
    scores = outputs.evaluate("r2")[0]
    scores = _settled(outputs, scores, lambda: outputs.evaluate("mse")[0], force_finite)
    return _averaged(outputs, scores)


def explained_variance_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
    multioutput: Multioutput = "uniform_average",
    force_finite: bool = True,
) -> Any:
    """1 - variance of the errors / variance of the target. The options are those of `r2_score`."""
    check_flag("force_finite", force_finite)
    outputs = Outputs(y_true, y_pred, sample_weight, multioutput, _VARIANCE_AVERAGES)
    scores = outputs.evaluate("explained_variance")[0]
    # Against a constant target, the errors vary as the predictions do.
    scores = _settled(
        outputs, scores, lambda: _variances(outputs.prediction, outputs.weights), force_finite
    )
    return _averaged(outputs, scores)


def d2_pinball_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
    alpha: float = 0.5,
    multioutput: Multioutput = "uniform_average",
) -> Any:
    """1 minus `mean_pinball_loss` over that of always predicting the `alpha` quantile."""
    check_real("alpha", alpha, 0, 1)
    outputs = Outputs(y_true, y_pred, sample_weight, multioutput)
    if _is_too_short(outputs, "D2"):
        return math.nan
    loss = f"pinball@{float(alpha)}"
    if alpha in (0, 1):
        # Always predicting the lowest or the highest target has no loss.
        return outputs.averaged((outputs.evaluate(loss)[0] == 0).astype(np.float64))
    scores = outputs.evaluate(f"d2_{loss}")[0]
    scores = _settled(outputs, scores, lambda: outputs.evaluate(loss)[0], force_finite=True)
    return outputs.averaged(scores)


def d2_absolute_error_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
    multioutput: Multioutput = "uniform_average",
) -> Any:
    """1 minus `mean_absolute_error` over that of always predicting the median."""
    return d2_pinball_score(y_true, y_pred, sample_weight=sample_weight, multioutput=multioutput)


def _explained_deviance(outputs: Outputs, power: float) -> float:
    if power not in (1, 2):
        return float(outputs.evaluate(f"d2_tweedie@{float(power)}" if power else "r2")[0][0])
    # These powers have quicker formulas, and targets that are their own absolute errors from 0.
    truth = outputs.truth
    mean, r2 = _calls.regression(truth, _constant(0, truth), outputs.weights, "mae", "r2")
    baseline = 0 if np.isnan(r2[0]) else outputs.deviance(power, _constant(mean[0], truth))
    return 1 - outputs.deviance(power, outputs.prediction) / baseline if baseline else math.nan


def d2_tweedie_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
    power: float = 0,
) -> float:
    """1 minus `mean_tweedie_deviance` over that of always predicting the mean."""
    check_power(power)
    outputs = Outputs(y_true, y_pred, sample_weight)
    outputs.check_single()
    if _is_too_short(outputs, "D2"):
        return math.nan
    outputs.check_deviance(power)
    score = _explained_deviance(outputs, power)
    if not math.isnan(score):
        return score
    if not _variances(outputs.truth, outputs.weights).any() and (
        power in (0, 1) or _calls.extent(outputs.truth)[1] > 0
    ):
        raise ZeroDivisionError("y_true is constant, so predicting its mean has no deviance")
    warn(f"the mean of y_true is not a valid prediction with power={power}", RuntimeWarning)
    return score
