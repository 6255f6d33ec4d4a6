"""Heat maps, regressions and forest plots, and what cannot be drawn."""

import cumetrics as cm
import numpy as np
import pytest
from numpy.testing import assert_allclose

from .reading import LABELS, SCORES, class_scores, dashed, dots, legend, scored, ticks, written


def test_the_heat_map_has_true_classes_as_rows(ax):
    cm.multiclass(list("aaaabb"), list("aaabbb")).plot("confusion", ax)
    assert ax.images[0].get_array().tolist() == [[0.75, 0.25], [0, 1]]
    counts = {text.get_position(): text.get_text() for text in ax.texts if not text.get_gid()}
    assert counts == {(0, 0): "3\n75.0%", (1, 0): "1\n25.0%", (0, 1): "0", (1, 1): "2\n100.0%"}
    assert ticks(ax.xaxis) == ticks(ax.yaxis) == ["a", "b"]
    assert (ax.get_ylabel(), ax.yaxis_inverted()) == ("True", True)


def test_one_confused_pair_of_1000_classes_stays_visible(ax):
    labels = np.arange(1000)
    report = cm.multiclass(labels, np.where(labels == 900, 17, labels), metrics=["accuracy"])
    expected = np.eye(125)
    expected[900 // 8, 17 // 8] = 1
    assert_allclose(report.plot("confusion", ax).images[0].get_array(), expected)
    assert len(ticks(ax.xaxis)) == 20 and "8 x 8" in written(ax)


def test_the_matrices_of_models_stand_side_by_side(ax):
    cm.compare("binary", LABELS, {"a": SCORES, "b": LABELS}).plot("confusion", ax)
    drawn = {part.get_title(): part.images[0].get_array().tolist() for part in ax.child_axes}
    assert drawn == {"a": [[0.5, 0.5], [0.5, 0.5]], "b": [[1, 0], [0, 1]]}


@pytest.mark.parametrize(
    ("kind", "points"),
    [("predicted", [[1, 2], [2, 2], [5, 3]]), ("residuals", [[2, -1], [2, 0], [3, 2]])],
)
def test_a_small_regression_shows_every_row(ax, kind, points):
    cm.regression([1, 2, 5], [2, 2, 3]).plot(kind, ax)
    assert sorted(dots(ax)[0].tolist()) == points
    assert "sample" not in written(ax)


def test_a_large_regression_says_what_it_leaves_out(ax):
    actual = np.arange(200_000.0).reshape(-1, 10)
    cm.regression(actual, actual + np.arange(10)).plot("residuals", ax)
    assert [set(points[:, 1]) for points in dots(ax)] == [{-i} for i in range(8)]
    assert f"a sample of {len(dots(ax)[0]):,} of the 20,000 rows" in written(ax)
    assert "the first 8 of 10 outputs" in written(ax)
    assert legend(ax)[2] == "output 2: RMSE 2.000"


def bars(ax):
    return [tuple(bar[:, 0]) for each in ax.collections for bar in each.get_segments() if len(bar)]


def test_a_forest_of_slices(ax):
    report = cm.binary(*scored(), by=["x", "y"] * 150, ci=cm.Bootstrap(100))
    report.plot("forest", ax, metric="sensitivity")
    parts = [report, *report.slices.values()]
    assert dots(ax)[0].tolist() == [[part["recall"], i] for i, part in enumerate(parts)]
    assert bars(ax) == [part.interval("recall") for part in parts]
    assert ticks(ax.yaxis) == ["all rows", "x", "y"]
    assert dashed(ax)[0][0][0] == report["recall"]


def test_a_forest_of_models(ax):
    labels, scores = scored()
    both = cm.compare("binary", labels, {"a": scores, "b": -scores}, ci=cm.DeLong())
    both.plot("forest", ax)
    assert ticks(ax.yaxis) == ["a", "b"]
    assert bars(ax) == [report.interval("roc_auc") for report in both.values()]


def test_a_forest_keeps_the_largest_slices_and_shows_undefined_ones(ax):
    keys = np.r_[np.arange(3000), np.repeat(np.arange(2980, 3000), 3)]
    actual = np.where(keys == 2999, 0, np.arange(len(keys)))
    with pytest.warns(cm.UndefinedMetricWarning):
        both = cm.compare("regression", actual, {"a": actual, "b": -actual}, metrics="r2", by=keys)
    both.plot("forest", ax)
    assert ticks(ax.yaxis) == ["all rows", *map(str, range(2980, 3000))]
    assert "the 20 largest of 3,000 slices" in written(ax)
    assert written(ax).count("undefined") == 2 and legend(ax) == ["a", "b"]


@pytest.mark.filterwarnings("ignore::cumetrics.UndefinedMetricWarning")
@pytest.mark.parametrize(
    ("result", "kind", "way_out"),
    [
        (lambda: cm.binary(LABELS, SCORES), "pie", "'residuals'"),
        (lambda: cm.binary(LABELS, SCORES, metrics=["f1"]), "roc", "sketch=True"),
        (lambda: cm.regression(LABELS, SCORES, metrics=["mae"]), "residuals", "sketch=True"),
        (lambda: cm.binary(LABELS, SCORES, by=[0] * 4).slices[0], "pr", "not for a slice"),
        (lambda: cm.multiclass(LABELS, LABELS), "roc", "scores for each class"),
        (lambda: cm.binary([1, 1], [0.2, 0.4]), "det", "positive and negative rows"),
        (lambda: cm.binary(LABELS, [8, 8, 4, 2]), "calibration", "logits=True"),
        (lambda: cm.multiclass(*class_scores(3), logits=True), "calibration", "not logits"),
        (lambda: cm.binary(LABELS, [8, 8, 4, 2]), "confusion", "threshold="),
        (lambda: cm.multiclass([0], [0], confusion_matrix=False), "confusion", "matrix=True"),
        (lambda: cm.binary(LABELS, SCORES), "forest", "by="),
        (lambda: cm.binary(LABELS, SCORES), "predicted", "regression"),
        (lambda: cm.regression(LABELS, SCORES), "roc", "binary"),
    ],
)
def test_what_cannot_be_drawn_names_the_way_out(ax, result, kind, way_out):
    with pytest.raises(cm.InputError, match=way_out):
        result().plot(kind, ax)
    assert not ax.has_data()


@pytest.mark.parametrize(("kind", "way_out"), [("roc", "forest"), ("threshold", "precision")])
def test_a_metric_that_a_plot_cannot_show(ax, kind, way_out):
    with pytest.raises(cm.InputError, match=way_out):
        cm.binary(LABELS, SCORES).plot(kind, ax, metric="brier")
