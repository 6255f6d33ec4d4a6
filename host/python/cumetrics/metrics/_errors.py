"""Regression losses. `multioutput` is "raw_values", "uniform_average" or one weight an output."""

import sys
from typing import Any

from ._inputs import ArrayLike
from ._options import check_real
from ._outputs import Multioutput, Outputs, check_power


def mean_absolute_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
    multioutput: Multioutput = "uniform_average",
) -> Any:
    """The mean of abs(y_true - y_pred)."""
    return Outputs(y_true, y_pred, sample_weight, multioutput).mean_loss("mae")


def mean_squared_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
    multioutput: Multioutput = "uniform_average",
) -> Any:
    """The mean of (y_true - y_pred)^2."""
    return Outputs(y_true, y_pred, sample_weight, multioutput).mean_loss("mse")


def root_mean_squared_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
    multioutput: Multioutput = "uniform_average",
) -> Any:
    """The square root of each output's `mean_squared_error`, then their average."""
    return Outputs(y_true, y_pred, sample_weight, multioutput).loss("rmse")


def median_absolute_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    multioutput: Multioutput = "uniform_average",
    sample_weight: ArrayLike = None,
) -> Any:
    """The median of abs(y_true - y_pred); the midpoint where exactly half the weight is below."""
    return Outputs(y_true, y_pred, sample_weight, multioutput).loss("median_ae")


def mean_absolute_percentage_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
    multioutput: Multioutput = "uniform_average",
) -> Any:
    """The mean of abs(error) / max(abs(y_true), float64's epsilon), as a fraction."""
    outputs = Outputs(y_true, y_pred, sample_weight, multioutput)
    return outputs.mean_loss(f"mape@{sys.float_info.epsilon}")


def mean_pinball_loss(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
    alpha: float = 0.5,
    multioutput: Multioutput = "uniform_average",
) -> Any:
    """The mean of `alpha` times a shortfall, or 1 - `alpha` times an excess."""
    check_real("alpha", alpha, 0, 1)
    return Outputs(y_true, y_pred, sample_weight, multioutput).mean_loss(f"pinball@{float(alpha)}")


def max_error(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """The largest abs(y_true - y_pred) of a single output."""
    outputs = Outputs(y_true, y_pred, None)
    outputs.check_single()
    return float(outputs.loss("max_error"))


def _logarithmic(outputs: Outputs, metric: str) -> Any:
    if (lowest := min(outputs.lowest())) <= -1:
        raise ValueError(f"logarithmic errors need values above -1, but there is {lowest:g}")
    return outputs.loss(metric)


def mean_squared_log_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
    multioutput: Multioutput = "uniform_average",
) -> Any:
    """The mean of (ln(1 + y_true) - ln(1 + y_pred))^2."""
    return _logarithmic(Outputs(y_true, y_pred, sample_weight, multioutput), "msle")


def root_mean_squared_log_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
    multioutput: Multioutput = "uniform_average",
) -> Any:
    """The square root of each output's `mean_squared_log_error`, then their average."""
    return _logarithmic(Outputs(y_true, y_pred, sample_weight, multioutput), "rmsle")


def mean_tweedie_deviance(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
    power: float = 0,
) -> float:
    """The mean deviance of a single output: `power` 0 is normal, 1 Poisson and 2 gamma."""
    check_power(power)
    outputs = Outputs(y_true, y_pred, sample_weight)
    outputs.check_single()
    outputs.check_deviance(power)
    return outputs.deviance(power, outputs.prediction)


def mean_poisson_deviance(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
) -> float:
    """`mean_tweedie_deviance` with power 1."""
    return mean_tweedie_deviance(y_true, y_pred, sample_weight=sample_weight, power=1)


def mean_gamma_deviance(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
) -> float:
    """`mean_tweedie_deviance` with power 2."""
    return mean_tweedie_deviance(y_true, y_pred, sample_weight=sample_weight, power=2)
