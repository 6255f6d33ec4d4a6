"""What a page and a notebook show."""

import re

import cumetrics as cm
import numpy as np
import pytest

from .reading import LABELS, SCORES, Page, class_scores, scored


@pytest.fixture(scope="module")
def both():
    labels, scores = scored()
    models, metrics = {"a": scores, "b": scores.round(1)}, ["roc_auc", "sensitivity", "fbeta@2"]
    ci = cm.Bootstrap(100, seed=17)
    return cm.compare(
        "binary", labels, models, metrics=metrics, by=["x", "y"] * 150, ci=ci, sketch=True
    )


@pytest.fixture(scope="module")
def page(both):
    return Page(both.to_html("Trial", {"File": "trial.csv"}))


def with_limits(estimate):
    return f"{estimate.value:.4f} [{estimate.low:.4f}, {estimate.high:.4f}]"


def test_the_tables_hold_the_results(both, page):
    assert ["roc_auc", *(with_limits(r.metric("roc_auc")) for r in both.values())] in page.rows
    assert ["positive", *map(str, both["b"].confusion_matrix[1])] in page.rows
    part = both["a"].slices["y"]
    assert ["y", "150", *(with_limits(part.metric(name)) for name in part)] in page.rows
    for key in (None, "x"):
        difference = both.difference("a", "b", "sensitivity", key)
        start = [key] * bool(key) + ["a - b", "sensitivity"]
        (row,) = (row for row in page.rows if row[: len(start)] == start)
        numbers = list(map(float, re.findall(r"[-\d.]+", " ".join(row[-2:]))))
        expected = [difference.value, difference.low, difference.high, difference.p_value]
        assert numbers == pytest.approx(expected, abs=1e-3)


def test_the_page_has_the_figures_and_the_method(both, page):
    kinds = ["roc", "pr", "det", "calibration", "threshold", "forest", "confusion"]
    assert list(page.figures) == [f"{kind} plot" for kind in kinds]
    assert f"a: AUC {both['a']['roc_auc']:.3f}" in page.figures["roc plot"]
    assert page.terms["File"] == "trial.csv" and "Trial" in page.text
    assert page.terms["Intervals"].endswith("100 multinomial resamples of rows, seed 17")
    assert page.terms["sensitivity"] == "TP / (TP + FN)."
    assert "After @: b" in page.terms["fbeta@2"] and "not adjusted" in page.terms["P-values"]


def test_the_page_refers_to_nothing_outside(page):
    assert not {"script", "link", "iframe", "a"} & {tag for tag, _ in page.tags}
    assert all(each.get("src", "data:").startswith("data:") for _, each in page.tags)
    assert not re.search(r"url\(|@import|https?:", page.text)


@pytest.mark.filterwarnings("ignore::cumetrics.UndefinedMetricWarning")
@pytest.mark.parametrize("task", ["binary", "multiclass", "multilabel", "regression"])
def test_every_metric_has_its_definition(task):
    own = {e.example or e.name: e.definition for e in cm.catalog() if e.task == task}
    labels, scores = class_scores(6, 60)
    options = {"sketch": False}
    if task == "binary":
        labels, scores, options["group"] = labels == 0, scores[:, 0], np.arange(60) // 12
    elif task != "multiclass":
        labels = np.eye(6)[labels] + (task == "regression")
    if task.startswith("multi"):
        own |= {"sensitivity_micro": "TP / (TP + FN).", "fbeta_macro@2": "b^2 FN"}
    terms = Page(getattr(cm, task)(labels, scores, metrics=own, **options).to_html()).terms
    assert all(definition in terms[name] for name, definition in own.items())


def test_a_reason_stands_beside_an_undefined_value():
    with pytest.warns(cm.UndefinedMetricWarning):
        rows = Page(cm.binary([1, 1], [0.2, 0.7]).to_html()).rows
    assert ["roc_auc", "undefined y_true has no negative row"] in rows


def test_models_whose_settings_differ():
    both = cm.compare("binary", LABELS, {"a": SCORES, "b": [8, 8, 4, 2]}, sketch=False)
    assert Page(both.to_html()).terms["Threshold"].endswith("score ≥ 0.5; b: none")


def test_classes_have_a_table_but_several_matrices_do_not():
    report = cm.multiclass(list("aaab"), list("aabb"), metrics=["recall_macro", "f1_weighted"])
    assert Page(report._repr_html_()).rows[-3:] == [
        ["class", "rows", "recall", "f1"],
        ["a", "3", "0.6667", "0.8000"],
        ["b", "1", "1.0000", "0.6667"],
    ]
    assert "By class" not in cm.from_confusion([[[3, 1], [2, 4]]] * 2)._repr_html_()


def test_thousands_of_classes_and_slices_make_a_bounded_page():
    labels = np.r_[np.arange(1000), [999] * 5]
    html = cm.multiclass(labels, labels, metrics=["tp", "f1_macro"]).to_html()
    page = Page(html)
    assert "first 300 of 1,001 values" in page.text
    assert "30 most frequent of 1,000" in page.text and "300 most frequent of 1,000" in page.text
    assert ["999", "6", "1.0000"] in page.rows and len(html) < 400_000

    keys = np.r_[np.arange(5000), 4321]
    both = cm.compare("regression", keys, {"a": keys, "b": keys + 1}, metrics=["mae"], by=keys)
    page = Page(both.to_html())
    assert page.text.count("100 largest of 5,000 slices; 4,900 left out") == 3
    assert ["4321", "2", "1.0000"] in page.rows and len(page.rows) < 320


def test_a_notebook_gets_tables_whose_styles_stay_inside(both):
    html = both._repr_html_()
    page = Page(html)
    assert page.tags[0][0] == "div" and page.tags[0][1]["class"].startswith("cumetrics ")
    assert not page.figures and any(row[0] == "a - b" for row in page.rows)
    rules = re.sub(r"/\*.*?\*/", "", re.search(r"<style>(.*)</style>", html, re.S)[1])
    selectors = [
        each.strip() for rule in re.findall(r"([^{}]+){", rules) for each in rule.split(",")
    ]
    assert selectors and all(each.startswith(".cumetrics ") for each in selectors)
