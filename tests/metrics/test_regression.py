"""Regression metrics, against scikit-learn."""

import numpy as np
import pytest

from .agreement import agree, grid
from .samples import draws, pick, weights

BY_OUTPUT = {
    "mean_absolute_error": {},
    "mean_squared_error": {},
    "root_mean_squared_error": {},
    "median_absolute_error": {},
    "mean_absolute_percentage_error": {},
    "mean_squared_log_error": {},
    "root_mean_squared_log_error": {},
    "mean_pinball_loss": {"alpha": [0, 0.25, 1]},
    "r2_score": {"force_finite": [True, False]},
    "explained_variance_score": {"force_finite": [True, False]},
    "d2_pinball_score": {"alpha": [0, 0.25, 0.9, 1]},
    "d2_absolute_error_score": {},
}


def sample(rng, *shape):
    truth = pick(rng, rng.gamma(2, size=shape), rng.integers(0, 4, shape), rng.normal(size=shape))
    return truth, pick(rng, truth, rng.gamma(2, size=shape), rng.integers(1, 4, shape) / 2)


@pytest.mark.parametrize("name", BY_OUTPUT)
def test_by_output(name):
    averages = ["uniform_average", "raw_values", "raw_values", "variance_weighted", [1, 0, 2.5]]
    for rng, n in draws(42):
        rows, w = sample(rng, n, *pick(rng, (), (1,), (3,), (3,))), weights(rng, n)
        if w is not None and n < 15:
            w = np.ceil(w * 4)  # Whole weights keep the mean of a constant exact in scikit-learn.
        for options in grid(**BY_OUTPUT[name]):
            agree(name, *rows, sample_weight=w, multioutput=pick(rng, *averages), **options)


def test_single_output():
    for rng, n in draws(42):
        n = max(n, 10) if n > 1 else n
        rows, w = sample(rng, n, *pick(rng, (), (), (1,), (2,))), weights(rng, n)
        agree("max_error", *rows)
        agree("mean_poisson_deviance", *rows, sample_weight=w)
        agree("mean_gamma_deviance", *rows, sample_weight=w)
        for power in (0, 1, 2, pick(rng, -1.5, 0.5, 1.5, 3)):
            agree("mean_tweedie_deviance", *rows, sample_weight=w, power=power)
            agree("d2_tweedie_score", *rows, sample_weight=w, power=power)


@pytest.mark.parametrize("prediction", [[2, 2, 2], [3, 3, 3], [1, 2, 4]])
def test_constant_target(prediction):
    truth = [2, 2, 2]
    both = np.c_[truth, [1, 2, 3]], np.c_[prediction, [1, 2, 4]]
    averages = ["raw_values", "uniform_average", "variance_weighted"]
    for name in ("r2_score", "explained_variance_score"):
        for options in grid(multioutput=averages, force_finite=[True, False]):
            agree(name, truth, prediction, **options)
            agree(name, *both, **options)
    agree("d2_absolute_error_score", *both, multioutput="raw_values")
    for power in (0, 1, 2):
        agree("d2_tweedie_score", truth, prediction, power=power)
    agree("d2_tweedie_score", [0, 0, 0], prediction, power=1)


def test_variance_weights_survive_a_large_offset():
    rng = np.random.default_rng(0)
    truth = 1e6 + rng.normal(size=(50, 3)) * [1, 3, 9]
    prediction = truth + rng.normal(size=(50, 3)) * [1, 1, 0]
    agree("r2_score", truth, prediction, multioutput="variance_weighted")
    agree("r2_score", truth, prediction, multioutput=None)
