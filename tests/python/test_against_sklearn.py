"""Generated inputs, on which both libraries define each metric alike."""

from functools import partial

import cumetrics as cm
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn import metrics as sk

repeatable = settings(max_examples=50, deadline=None, derandomize=True, database=None)

RANKING = {
    "roc_auc": sk.roc_auc_score,
    "average_precision": sk.average_precision_score,
    "partial_auc_standardized@0.3": partial(sk.roc_auc_score, max_fpr=0.3),
}
THRESHOLD = {
    "accuracy": sk.accuracy_score,
    "precision": sk.precision_score,
    "recall": sk.recall_score,
    "f1": sk.f1_score,
    "fbeta@2": partial(sk.fbeta_score, beta=2),
    "mcc": sk.matthews_corrcoef,
    "balanced_accuracy": sk.balanced_accuracy_score,
    "cohen_kappa": sk.cohen_kappa_score,
    "jaccard": sk.jaccard_score,
}
PROBABILITY = {"log_loss": sk.log_loss, "brier": sk.brier_score_loss}
REGRESSION = {
    "mse": sk.mean_squared_error,
    "rmse": sk.root_mean_squared_error,
    "mae": sk.mean_absolute_error,
    "r2": sk.r2_score,
    "explained_variance": sk.explained_variance_score,
    "median_ae": sk.median_absolute_error,
    "mape": sk.mean_absolute_percentage_error,
    "msle": sk.mean_squared_log_error,
    "pinball@0.9": partial(sk.mean_pinball_loss, alpha=0.9),
}


def column(draw, elements, size):
    return np.array(draw(st.lists(elements, min_size=size, max_size=size)))


def maybe_weights(draw, rows):
    """Eighths, whose sums are exact, so that both libraries see the same weighted median."""
    return column(draw, st.integers(1, 80), rows) / 8 if draw(st.booleans()) else None


@st.composite
def classifications(draw, scores):
    labels = np.array([0, 1, *draw(st.lists(st.integers(0, 1), max_size=40))])
    return labels, column(draw, scores, len(labels)), maybe_weights(draw, len(labels))


@st.composite
def regressions(draw):
    rows, outputs = draw(st.integers(2, 20)), draw(st.integers(1, 3))
    target, prediction = (
        column(draw, st.floats(0.01, 100), rows * outputs).reshape(rows, outputs) for _ in range(2)
    )
    assume(np.ptp(target, axis=0).min() > 0.01)
    return target, prediction, maybe_weights(draw, rows)


any_scores = st.integers(-2, 2) | st.floats(-1e300, 1e300)
probabilities = st.just(0.5) | st.floats(1e-4, 1 - 1e-4)


def assert_agree(report, functions, truth, prediction, weights):
    theirs = {name: f(truth, prediction, sample_weight=weights) for name, f in functions.items()}
    assert dict(report) == pytest.approx(theirs, rel=1e-9, abs=1e-10)


@repeatable
@given(classifications(any_scores))
def test_ranking_metrics(binary, data):
    assert_agree(binary(*data[:2], weights=data[2], metrics=RANKING), RANKING, *data)


@repeatable
@given(classifications(any_scores))
def test_curves(binary, data):
    labels, scores, weights = data
    report = binary(labels, scores, weights=weights, metrics=[], curves=["roc", "pr", "det"])
    roc, pr, det = map(report.curve, ("roc", "pr", "det"))
    fpr, tpr, cuts = sk.roc_curve(labels, scores, sample_weight=weights, drop_intermediate=False)
    precision, recall, _ = sk.precision_recall_curve(labels, scores, sample_weight=weights)
    close = partial(np.testing.assert_allclose, rtol=0, atol=1e-12)
    close([roc["fpr"], roc["tpr"], det["fpr"], det["fnr"]], [fpr, tpr, fpr, 1 - tpr])
    close([pr["precision"], pr["recall"]], [precision[-2::-1], recall[-2::-1]])
    np.testing.assert_array_equal(roc["thresholds"], cuts)


@repeatable
@given(classifications(probabilities))
def test_threshold_metrics(binary, data):
    labels, scores, weights = data
    predicted = (scores >= 0.5).astype(int)
    assume(0 < predicted.sum() < len(predicted))
    report = binary(labels, scores, weights=weights, metrics=THRESHOLD)
    assert_agree(report, THRESHOLD, labels, predicted, weights)
    matrix = sk.confusion_matrix(labels, predicted, sample_weight=weights)
    np.testing.assert_array_equal(report.confusion_matrix, matrix)


@repeatable
@given(classifications(probabilities), st.booleans())
def test_probability_metrics(binary, data, logits):
    labels, chances, weights = data
    scores = np.log(chances / (1 - chances)) if logits else chances
    report = binary(labels, scores, weights=weights, metrics=PROBABILITY, logits=logits)
    assert_agree(report, PROBABILITY, *data)


@repeatable
@given(regressions())
def test_regression_metrics(regression, data):
    assert_agree(regression(*data[:2], weights=data[2], metrics=REGRESSION), REGRESSION, *data)


@pytest.mark.parametrize("rows", [2048, 2049, 70_001, 300_000])
@pytest.mark.parametrize("shape", ["smooth", "tied", "few values", "mostly NaN", "misleading"])
def test_the_median_of_many_errors_is_exact(rows, shape):
    errors = np.random.default_rng(rows).exponential(size=rows)
    if shape in ("tied", "few values"):
        errors = errors.round(3 if shape == "tied" else 0)
    if shape == "mostly NaN":
        errors[errors < 2] = np.nan
    if shape == "misleading":
        # The rows that an evenly spaced sample takes are all larger than the rest.
        errors[:: rows // round(rows ** (2 / 3)) | 1] += 100
    report = cm.regression(errors, np.zeros(rows), metrics=["median_ae"], missing="drop")
    assert report["median_ae"] == np.nanmedian(errors)
