"""A regression's arguments, and the average over its outputs."""

import contextlib
import math
from typing import Any

import numpy as np

from . import _calls
from ._calls import Array, Floats, compiled
from ._inputs import (
    ArrayLike,
    as_array,
    check_rows,
    check_width,
    finite_extent,
    on_host,
    read_weights,
    width_of,
)
from ._options import check_choice, is_real
from ._signals import invalid

Multioutput = Any
AVERAGES: tuple[str | None, ...] = ("uniform_average", "raw_values")


class Outputs:
    """`multioutput` is "raw_values" for an array, "uniform_average", or one weight an output."""

    __slots__ = ("multioutput", "prediction", "truth", "weights")

    def __init__(
        self,
        y_true: ArrayLike,
        y_pred: ArrayLike,
        sample_weight: ArrayLike,
        multioutput: Multioutput = "uniform_average",
        averages: tuple[str | None, ...] = AVERAGES,
    ) -> None:
        self.truth, self.prediction = as_array(y_true, "y_true"), as_array(y_pred, "y_pred")
        rows, outputs = self.truth.shape[0], width_of(self.truth)
        check_rows(self.prediction, "y_pred", rows)
        check_width(self.prediction, "y_pred", outputs)
        self.weights = read_weights(sample_weight, rows)
        if multioutput is None or isinstance(multioutput, str):
            check_choice("multioutput", multioutput, averages)
        else:
            multioutput = on_host(as_array(multioutput, "multioutput"))
            finite_extent(multioutput, "multioutput")
            if outputs == 1 or len(multioutput) != outputs:
                raise ValueError(
                    f"multioutput has {len(multioutput)} weights; it needs one for each of several "
                    f"outputs, and y_true has {outputs}"
                )
        self.multioutput = multioutput

    def evaluate(self, *metrics: str) -> list[Floats]:
        """Each metric by output."""
        return _calls.regression(self.truth, self.prediction, self.weights, *metrics)

    def loss(self, metric: str) -> Any:
        """A metric that is NaN only where it overflows."""
        return self.averaged(np.fmin(self.evaluate(metric)[0], math.inf))

    def mean_loss(self, metric: str) -> Any:
        """As `loss`, for a mean over the rows: outputs that count equally are read as one."""
        arrays = self.truth, self.prediction
        if (
            width_of(self.truth) > 1
            and self.weights is None
            and isinstance(self.multioutput, str)
            and self.multioutput == "uniform_average"
            and all(isinstance(a, np.ndarray) and a.flags.c_contiguous for a in arrays)
        ):
            # An error is left to the call by output, which names the right row.
            with contextlib.suppress(ValueError):
                mean = _calls.regression(self.truth.ravel(), self.prediction.ravel(), None, metric)
                return float(np.fmin(mean[0][0], math.inf))
        return self.loss(metric)

    def averaged(self, values: Floats) -> Any:
        if isinstance(self.multioutput, np.ndarray):
            return float(np.average(values, weights=self.multioutput))
        if self.multioutput == "raw_values":
            return values
        return float(np.add.reduce(values)) / len(values)

    def check_single(self) -> None:
        if width_of(self.truth) > 1:
            raise ValueError(f"this metric is for one output, not {width_of(self.truth)}")

    def lowest(self) -> tuple[float, float]:
        """Of the targets and of the predictions, in rows of weight zero too."""
        return finite_extent(self.truth, "y_true")[0], finite_extent(self.prediction, "y_pred")[0]

    def deviance(self, power: float, prediction: Array) -> float:
        rows, kinds = (self.truth, prediction, self.weights), compiled.Formula
        if power in (1, 2):
            formula = kinds.poisson_deviance if power == 1 else kinds.gamma_deviance
            return _calls.row_mean(*rows, formula)[0]
        metric = f"tweedie_deviance@{float(power)}" if power else "mse"
        return float(np.fmin(_calls.regression(*rows, metric)[0][0], math.inf))

    def check_deviance(self, power: float) -> None:
        if power == 0:
            return
        target, prediction = self.lowest()
        if prediction <= 0:
            raise ValueError(f"with power={power}, y_pred must be above 0, but has {prediction:g}")
        if (power >= 1 and target < 0) or (power >= 2 and target == 0):
            bound = "above 0" if power >= 2 else "at least 0"
            raise ValueError(f"with power={power}, y_true must be {bound}, but has {target:g}")


def check_power(power: Any) -> None:
    if not (is_real(power) and math.isfinite(power) and not 0 < power < 1):
        raise invalid("power", power, "at most 0 or at least 1")
