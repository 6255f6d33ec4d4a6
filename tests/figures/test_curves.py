"""The plots that are drawn from scores."""

from statistics import NormalDist

import cumetrics as cm
import numpy as np
import pytest
from numpy.testing import assert_allclose

from .reading import LABELS, SCORES, class_scores, curves, dashed, dots, legend, scored, written


def test_roc_has_every_point_and_the_chance_line(ax):
    assert cm.binary(LABELS, SCORES).plot("roc", ax) is ax
    assert curves(ax)[0].tolist() == [[0, 0], [0.5, 0.5], [0.5, 1], [1, 1]]
    assert dashed(ax) == [[[0, 0], [1, 1]]]
    assert legend(ax) == ["AUC 0.625"]
    assert not ax.collections


@pytest.mark.parametrize(("kind", "along"), [("roc", "fpr"), ("pr", "recall")])
def test_the_band_is_the_reports(ax, kind, along):
    report = cm.binary(*scored(), curves=[kind], ci=cm.Bootstrap(100, level=0.9))
    corners = set(map(tuple, report.plot(kind, ax).collections[0].get_paths()[0].vertices))
    band = report.band(kind)
    assert corners == {
        p for end in ("low", "high") for p in zip(band[along], band[end], strict=True)
    }
    assert "90% interval" in written(ax)


def test_the_area_under_the_drawn_pr_steps_is_the_average_precision(ax):
    labels, scores = scored()
    report = cm.binary(labels, scores.round(1), weights=np.arange(300) % 3)
    x, y = report.plot("pr", ax).lines[0].get_path().vertices.T
    assert (x[0], x[-1]) == (0, 1)
    assert np.all((np.diff(x) == 0) | (np.diff(y) == 0))
    assert np.diff(x) @ y[1:] == pytest.approx(report["average_precision"])


@pytest.mark.parametrize(("kind", "metric"), [("pr", "break_even"), ("det", "eer")])
def test_a_marked_point_is_exact_or_read_from_the_sketch(ax, kind, metric):
    labels, scores = scored()
    report = cm.binary(labels, scores.round(1), metrics=[metric], sketch=True)
    report.plot(kind, ax)
    cm.binary(labels, scores.round(1), metrics=["f1"], sketch=True).plot(kind, ax)
    exact, read = dots(ax)
    assert exact.tolist() == [[report[metric]] * 2]
    assert_allclose(read, exact)


def test_det_bends_a_tie_through_the_eer_on_normal_deviate_axes(ax):
    cm.binary([1, 1, 1, 0, 0, 0, 0], [0.9, *[0.5] * 5, 0.1]).plot("det", ax)
    fpr, fnr = curves(ax)[0].T
    rates = [1e-6, 0.01, 0.5, 0.9]
    for axis in (ax.xaxis, ax.yaxis):
        deviates = axis.get_transform().transform(rates)
        assert_allclose(deviates, list(map(NormalDist().inv_cdf, rates)), atol=1e-4)
    assert np.hypot(fpr - 6 / 17, fnr - 6 / 17).min() < 0.002
    assert ax.get_xlim()[0] < 6 / 17 < ax.get_xlim()[1]


def test_a_thinned_curve_looks_like_the_whole(ax):
    report = cm.binary(*scored(400_000), curves=["roc"])
    fpr, tpr = curves(report.plot("roc", ax))[0].T
    whole = report.curve("roc")
    assert len(fpr) < len(whole["fpr"]) / 4
    assert_allclose(np.interp(whole["fpr"] + whole["tpr"], fpr + tpr, tpr), whole["tpr"], atol=1e-3)


def test_metrics_against_the_threshold_hold_between_the_scores(ax):
    cm.binary(LABELS, SCORES).plot("threshold", ax)
    assert legend(ax) == ["precision", "recall", "specificity", "f1"]
    for name, line in zip(legend(ax), ax.lines, strict=False):
        x, y = line.get_path().vertices[::-1].T
        for threshold in (0.3, 0.6):
            expected = cm.binary(LABELS, SCORES, metrics=[name], threshold=threshold)[name]
            assert np.interp(threshold, x, y) == pytest.approx(expected)
    assert dashed(ax) == [[[0.5, 0], [0.5, 1]]]


def test_one_metric_against_the_threshold_for_each_model(ax):
    both = cm.compare("binary", LABELS, {"a": SCORES, "b": [np.inf, 1, 2, -np.inf]})
    a, b = curves(both.plot("threshold", ax, metric="sensitivity"))
    assert (a.tolist(), b.tolist()) == ([[0.8, 0.5], [0.4, 1], [0.2, 1]], [[2, 1], [1, 1]])
    assert legend(ax) == ["a", "b"]


@pytest.mark.parametrize("logits", [False, True])
def test_calibration_has_each_bins_mean_and_share(ax, logits):
    p = np.array([0.11, 0.15, 0.85, 0.85, 0.87])
    scores = np.log(p / (1 - p)) if logits else p
    report = cm.binary([0, 1, 1, 0, 1], scores, logits=logits, weights=[3, 1, 1, 1, 2])
    assert_allclose(curves(report.plot("calibration", ax))[0], [[0.12, 0.25], [0.86, 0.75]])


def test_calibration_spreads_its_bins_over_small_probabilities(ax):
    with pytest.warns(cm.UndefinedMetricWarning):
        report = cm.binary([0, 0, 1, 0], [0.0015, 0.0045, 0.0095, 0.0095], weights=[1, 1, 1, 49])
    drawn = curves(report.plot("calibration", ax))[0]
    assert_allclose(drawn, [[0.0015, 0], [0.0045, 0], [0.0095, 0.02]])
    assert 0.02 < ax.get_ylim()[1] < 0.03 and "from 0 to 0.01" in written(ax)


def test_calibration_shares_the_bins_of_ece(ax):
    labels, scores = scored()
    report = cm.binary(labels, scores.round(2), metrics=["ece@4"], sketch=True)
    predicted, observed = curves(report.plot("calibration", ax))[0].T
    rows = np.histogram(scores.round(2), np.linspace(0, 1, 5))[0]
    assert rows @ abs(predicted - observed) / 300 == pytest.approx(report["ece@4"])
    assert legend(ax) == [f"ECE {report['ece@4']:.3f}"]


def test_classes_overlay_and_one_that_never_occurs_is_counted(ax):
    labels, scores = class_scores(3)
    names = np.array(["owl", "cat", "dog"])
    with pytest.warns(cm.UndefinedMetricWarning):
        report = cm.multiclass(names[labels[labels != 1]], scores[labels != 1], classes=names)
    report.plot("roc", ax)
    areas = report.per_class("roc_auc")
    assert legend(ax) == [f"{name}: AUC {areas[name]:.3f}" for name in ("owl", "dog")]
    for name, (x, y) in zip(("owl", "dog"), map(np.transpose, curves(ax)), strict=True):
        assert np.diff(x) @ (y[1:] + y[:-1]) / 2 == pytest.approx(areas[name])
    assert "1 left out" in written(ax)


def test_the_classes_of_several_models_are_coloured_by_model(ax):
    labels, scores = class_scores(8)
    cm.compare("multiclass", labels, {"a": scores, "b": scores[::-1]}).plot("roc", ax)
    assert [line.get_color() for line in ax.lines[:16]] == ["C0"] * 8 + ["C1"] * 8
    assert legend(ax) == ["a", "b"]


def test_only_the_most_frequent_of_many_classes_are_drawn(ax):
    labels, scores = class_scores(50, 1000)
    report = cm.multiclass(np.minimum(labels + 10, 49), scores, metrics=["accuracy"], sketch=True)
    assert legend(report.plot("roc", ax)) == [*map(str, range(10, 41)), "49"]
    assert "32 most frequent of 50 classes" in written(ax)


def test_a_second_report_joins_the_first_on_the_same_axes(ax):
    cm.binary(LABELS, SCORES).plot("roc", ax)
    cm.binary(LABELS, LABELS).plot("roc", ax)
    assert legend(ax) == ["AUC 0.625", "AUC 1.000"]
    assert len({line.get_color() for line in ax.get_legend().get_lines()}) == 2
    assert written(ax).count("chance") == 1
