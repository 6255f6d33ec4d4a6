"""Bootstrap intervals, bands and comparisons."""

import math

import cumetrics as cm
import numpy as np
import pytest
from scipy import stats

from .samples import AUC, classified, exactly, warned


def rmse(errors, axis):
    return np.sqrt(np.mean(errors**2, axis))


@pytest.mark.parametrize("method", ["bca", "percentile", "basic"])
@pytest.mark.parametrize("rows", [40, 300])
def test_rmse_interval_agrees_with_scipy(regression, rng, method, rows):
    """Skewed errors set the methods apart; 300 rows take the grouped jackknife."""
    errors = rng.exponential(size=rows)
    theirs = stats.bootstrap((errors,), rmse, n_resamples=20_000, method=method, rng=rng)
    ci = cm.Bootstrap(50_000, method=method)
    ours = regression(errors, np.zeros(rows), metrics=["rmse"], ci=ci).metric("rmse")
    assert ours.standard_error == pytest.approx(theirs.standard_error, rel=0.03)
    assert (ours.low, ours.high) == pytest.approx(
        tuple(theirs.confidence_interval), abs=0.15 * theirs.standard_error
    )


def test_stratified_bca_agrees_with_scipy(binary, rng):
    def auc(positives, negatives, axis):
        return (positives[..., None] > negatives[..., None, :]).mean((-2, -1))

    classes = rng.normal(1.8, size=20), rng.normal(size=35)
    theirs = stats.bootstrap(classes, auc, n_resamples=20_000, method="bca", rng=rng)
    ci = cm.Bootstrap(50_000, method="bca", stratified=True)
    ours = binary([1] * 20 + [0] * 35, np.concatenate(classes), metrics=AUC, ci=ci)
    assert ours.interval("roc_auc") == pytest.approx(
        tuple(theirs.confidence_interval), abs=0.15 * theirs.standard_error
    )


@pytest.mark.parametrize("resampling", ["multinomial", "poisson"])
def test_only_the_seed_changes_the_resamples(backend, resampling):
    def replicates(count=200, seed=0, metrics=AUC, **options):
        ci = cm.Bootstrap(count, resampling=resampling, seed=seed)
        report = cm.binary(*classified(3000), metrics=metrics, ci=ci, **options)
        return report.metric("roc_auc").replicates

    expected = replicates(backend="cpu", threads=1)
    assert replicates(backend=backend) == exactly(expected)
    assert replicates(backend=backend, metrics=["f1", "roc_auc"]) == exactly(expected)
    assert replicates(70, backend=backend) == exactly(expected[:70])
    assert abs(np.corrcoef(replicates(seed=1, backend=backend), expected)[0, 1]) < 0.3


@pytest.mark.parametrize(("rows", "expected"), [(99_999, "multinomial"), (100_000, "poisson")])
def test_auto_resampling(binary, rows, expected):
    report = binary(*classified(rows), metrics=["f1"], ci=cm.Bootstrap(40))
    assert report.settings["ci"]["resampling"] == expected


@pytest.mark.parametrize("rows", [2**17, 2**17 + 1, 200_003])
@pytest.mark.parametrize("stratified", [False, True])
def test_multinomial_draws_of_many_rows(binary, rows, stratified):
    """Above 2**17 rows a draw takes 64 random bits. Each cell here is a block of rows."""
    cells = {"tn": 1, "fp": rows // 3, "fn": rows - rows // 3 - 2, "tp": 1}
    labels, scores = (np.repeat(x, list(cells.values())) for x in ([0, 0, 1, 1], [0, 1, 0, 1]))
    ci = cm.Bootstrap(256, method="percentile", resampling="multinomial", stratified=stratified)
    report = binary(labels, scores, metrics=cells, ci=ci)
    drawn = {name: report.metric(name).replicates for name in cells}
    assert (sum(drawn.values()) == rows).all()
    negatives = drawn["tn"] + drawn["fp"]
    if stratified:
        assert (negatives == 1 + rows // 3).all()
    else:
        spread = math.sqrt(rows * 2 / 9)
        assert negatives.mean() == pytest.approx(rows / 3, abs=4 * spread / 16)
        assert negatives.std() == pytest.approx(spread, rel=0.2)
    for single_row in ("tn", "tp"):
        assert drawn[single_row].mean() == pytest.approx(1, abs=4 / 16)
        assert drawn[single_row].std() == pytest.approx(1, abs=0.25)


def test_clusters_of_copies_add_no_certainty(binary):
    labels, scores = classified(150)
    once = binary(labels, scores, metrics=AUC, ci=cm.Bootstrap(500))
    ci = cm.Bootstrap(500, cluster=np.arange(150).repeat(4))
    copied = binary(labels.repeat(4), scores.repeat(4), metrics=AUC, ci=ci)
    assert copied.interval("roc_auc") == exactly(once.interval("roc_auc"))


def test_too_few_replicates_give_no_interval(binary):
    with warned("needs 39 defined replicates"):
        report = binary(*classified(100), metrics=AUC, ci=cm.Bootstrap(38))
    assert np.isnan(report.interval("roc_auc")).all()


@pytest.mark.parametrize(("curve", "height"), [("roc", "tpr"), ("pr", "precision")])
def test_bands_nest_around_the_curve(binary, curve, height):
    band = binary(*classified(300), metrics=[], curves=[curve], ci=cm.Bootstrap(200)).band(curve)
    nested = [band[x] for x in ("simultaneous_low", "low", height, "high", "simultaneous_high")]
    assert (np.diff(nested, axis=0, prepend=0, append=1) >= 0).all()
    assert (band["low"] < band["high"]).all()


@pytest.mark.parametrize(("task", "metric"), [("binary", "roc_auc"), ("regression", "rmse")])
def test_a_difference_is_paired(compare, rng, task, metric):
    labels, scores = classified(300)
    models = {"a": scores, "b": scores + rng.normal(0, 0.03, 300)}
    both = compare(task, labels, models, metrics=[metric], ci=cm.Bootstrap(999))
    a, b = (both[name].metric(metric) for name in models)
    forward, backward = both.difference("a", "b", metric), both.difference("b", "a", metric)
    assert forward.value == exactly(a.value - b.value)
    assert forward.replicates == exactly(a.replicates - b.replicates)
    tail = min((forward.replicates <= 0).sum(), (forward.replicates >= 0).sum())
    assert forward.p_value == backward.p_value == exactly(min(1, 2 * (1 + tail) / 1000))
    assert (backward.low, backward.high) == exactly((-forward.high, -forward.low))


def test_a_row_that_one_model_lacks_is_dropped_for_all(compare):
    labels, scores = classified(50)
    models = {"whole": scores, "holed": np.r_[np.nan, scores[1:]]}
    both = compare("binary", labels, models, missing="drop", ci=cm.DeLong())
    assert [report.dropped for report in both.values()] == [1, 1]
    difference = both.difference("whole", "holed", "roc_auc")
    assert (difference.value, difference.p_value) == (0, 1)


def test_a_weighted_auc_of_zero_has_a_degenerate_interval():
    scores, weights = np.random.default_rng(0).random((2, 200))
    with pytest.warns(cm.UndefinedMetricWarning, match="degenerate"):
        report = cm.binary(
            scores < 0.4, scores, weights=weights, metrics=["roc_auc"], ci=cm.Bootstrap(200)
        )
    assert report.metric("roc_auc").degenerate
