"""Each difference from scikit-learn that docs/scikit-learn.md lists."""

import inspect

import numpy as np
import pytest
from cumetrics import metrics

from .calls import NAMES, valid_call

WEIGHTED = [
    n for n in NAMES if "sample_weight" in inspect.signature(getattr(metrics, n)).parameters
]


@pytest.mark.parametrize("name", WEIGHTED)
@pytest.mark.parametrize("weight", [-1, np.nan, np.inf])
def test_bad_weights_are_refused(name, weight):
    first, second, options = valid_call(name)
    weights = np.ones(len(first))
    weights[3] = weight
    with pytest.raises(ValueError, match="sample_weight"):
        getattr(metrics, name)(first, second, **options, sample_weight=weights)


def test_constant_target_is_recognised_exactly():
    assert metrics.r2_score([0.1] * 3, [0.2] * 3) == 0


def test_sums_are_float64():
    zeros, ones = (np.broadcast_to(np.float32(value), (20_971_520, 2)) for value in (0, 1))
    errors = metrics.mean_squared_error(zeros, ones, multioutput="raw_values")
    assert errors.dtype == np.float64
    assert errors.tolist() == [1, 1]


@pytest.mark.parametrize(
    ("truth", "prediction", "mse"),
    [
        (np.array([20000001, 20000003]), np.array([20000000, 20000004], np.float32), 1),
        (np.zeros(2, np.float16), np.full(2, 300, np.float16), 90000),
    ],
)
def test_values_are_widened_before_subtracting(truth, prediction, mse):
    assert metrics.mean_squared_error(truth, prediction) == mse


def test_unsigned_errors_do_not_wrap():
    rows = np.array([10, 200], np.uint8), np.array([30, 100], np.uint8)
    assert metrics.max_error(*rows) == 100
    assert metrics.median_absolute_error(*rows) == 60


def test_tied_gains_are_shared_even_when_ties_are_ignored():
    rows = [[3, 0]], [[1, 1]]
    assert metrics.ndcg_score(*rows, k=1, ignore_ties=True) == 0.5


@pytest.mark.parametrize("scale", [1e-200, 1e200])
@pytest.mark.parametrize("name", ["r2_score", "explained_variance_score"])
def test_targets_whose_squares_do_not_fit_are_not_taken_for_constant(name, scale):
    y_true = np.array([[1, 1, 3], [2, 2, 3], [4, 4, 3]]) * [scale, scale, 1]
    y_pred = np.array([[2, 1, 3], [2, 2, 3], [3, 4, 3]]) * [scale, scale, 1]
    with pytest.warns(RuntimeWarning, match="rescale"):
        scores = getattr(metrics, name)(y_true, y_pred, multioutput="raw_values")
    np.testing.assert_equal(scores, [np.nan, 1, 1])
