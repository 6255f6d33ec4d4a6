"""What can be done with a result."""

import copy
import json
import pickle

import cumetrics as cm
import numpy as np
import pytest

from .samples import AUC, LABELS, SCORES, classified, many_classes, many_labels, warned

METRICS = ["roc_auc", "eer", "recall"]


@pytest.fixture
def report(binary):
    return binary(*classified(200), metrics=METRICS, curves=["roc"], ci=cm.Bootstrap(100))


@pytest.fixture
def comparison(compare):
    labels, scores = classified(200)
    models = {"fine": scores, "coarse": scores.round(1), "coarsest": scores.round()}
    return compare("binary", labels, models, metrics=AUC, ci=cm.Bootstrap(100))


def test_a_report_is_a_mapping_that_knows_aliases(report, backend):
    assert list(report) == METRICS
    assert report["sensitivity"] == report["tpr"] == report["recall"]
    assert "f1" not in report and 3 not in report
    assert (report.task, report.rows, report.backend) == ("binary", 200, backend)


def test_what_was_not_asked_for_names_the_option():
    report = cm.binary(LABELS, SCORES, metrics="roc_auc")
    with pytest.raises(KeyError, match="metrics="):
        report["f1"]
    with pytest.raises(KeyError, match="curves="):
        report.curve("roc")
    with pytest.raises(KeyError, match="ci="):
        report.band("roc")
    with pytest.raises(ValueError, match="ci="):
        report.interval("roc_auc")


def test_unbounded_scores_leave_threshold_metrics_out(binary):
    report = binary(LABELS, [8, 8, 4, 2])
    assert "f1" not in report and "log_loss" not in report
    assert report.confusion_matrix is None
    assert binary(LABELS, [8, -1, 4, -2], logits=True)["f1"] == 1


def sample_for(entry):
    if entry.task == "multiclass":
        return many_classes(500, 8)
    labels, scores = many_labels(500, 4) if entry.family in ("rows", "classes") else classified(500)
    return labels + 0.5 * (entry.task == "regression"), scores


@pytest.mark.parametrize("entry", cm.catalog(), ids=lambda entry: f"{entry.task}-{entry.name}")
def test_each_catalog_entry_gets_the_interval_that_it_promises(backend, entry):
    task, (truth, scores) = getattr(cm, entry.task), sample_for(entry)
    name = entry.example or entry.name
    options = {"metrics": [name], "ci": cm.Bootstrap(200), "backend": backend}
    if entry.family == "group":
        options["group"] = np.arange(500) % 20
    if entry.no_interval:
        with warned("has no interval"):
            estimate = task(truth, scores, **options).metric(name)
        assert estimate.interval_reason == entry.no_interval
        assert np.isnan([estimate.low, estimate.high]).all()
    else:
        estimate = task(truth, scores, **options).metric(name)
        assert estimate.low <= estimate.value <= estimate.high


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_copies_keep_everything(report, comparison, duplicate):
    twin = duplicate(report)
    assert twin.to_dict() == report.to_dict()
    np.testing.assert_equal(twin.curve("roc"), report.curve("roc"))
    np.testing.assert_equal(twin.band("roc"), report.band("roc"))
    np.testing.assert_equal(twin.metric("eer").replicates, report.metric("eer").replicates)
    assert duplicate(comparison).to_dict() == comparison.to_dict()


def test_only_curves_are_exported_and_never_from_a_pickle():
    report = cm.binary(LABELS, SCORES, metrics=AUC, curves=["roc"], by=[7] * 4)
    before, fpr = report.to_dict(), report.curve("roc")["fpr"].tolist()
    report._fields["export"] = lambda array: ("moved", array.tolist())
    assert report.curve("roc")["fpr"] == report.slices[7].curve("roc")["fpr"] == ("moved", fpr)
    assert report.to_dict() == before
    for twin in pickle.loads(pickle.dumps([report, report.slices[7]])):
        assert twin.curve("roc")["fpr"].tolist() == fpr


def test_to_dict_is_json(report, comparison):
    numpy_options = cm.binary(LABELS, SCORES, positive=np.int64(1), ignore=np.int8(9))
    for result in (report, comparison, numpy_options):
        assert json.loads(json.dumps(result.to_dict())) == result.to_dict()


def test_a_report_cannot_be_changed_through_what_it_returns(report):
    before = report.to_dict()
    report.to_dict()["metrics"]["eer"]["value"] = 2
    report.confusion_matrix[:] = 0
    report.settings["ci"]["level"] = 0.5
    assert report.to_dict() == before
    assert not report.curve("roc")["fpr"].flags.writeable


def test_a_curve_outlives_its_report_and_the_scratch_memory(binary):
    curve = binary(*classified(50_000), curves=["roc"]).curve("roc")
    before = copy.deepcopy(curve)
    binary(*classified(50_000, seed=1), curves=["roc"])
    cm.release_memory()
    np.testing.assert_equal(curve, before)


def test_to_pandas(report, comparison):
    frame = report.to_pandas()
    assert frame["value"].to_dict() == dict(report)
    assert tuple(frame.loc["eer", ["low", "high"]]) == report.interval("eer")
    pairs = comparison.to_pandas().set_index(["a", "b"])
    assert len(pairs) == 3
    expected = comparison.difference("fine", "coarse", "roc_auc")
    assert pairs.loc[("fine", "coarse"), "p_value"] == expected.p_value


def test_printing():
    report = cm.binary(["ill", "well"] * 2, SCORES, positive="ill", metrics=AUC, backend="cpu")
    assert str(report).splitlines() == [
        "binary, 4 rows, positive = ill, threshold = 0.5 (cpu)",
        "",
        "metric    value",
        "roc_auc  0.6250",
        "",
        "          predicted negative  predicted positive",
        "negative                   1                   1",
        "positive                   1                   1",
    ]


def test_printing_says_how_intervals_were_made(report, comparison):
    assert "100 multinomial resamples of rows, seed 0" in str(report)
    assert "[{:.4f}, {:.4f}]".format(*report.interval("roc_auc")) in str(report)
    assert "fine - coarsest" in str(comparison)


def test_printing_gives_reasons_and_no_control_characters():
    with warned("no negative row"):
        text = str(cm.binary(["a\x1b[2J"], [0.5], positive="a\x1b[2J", metrics=AUC))
    assert "undefined  y_true has no negative row" in text
    assert "\x1b" not in text


def test_printing_a_few_classes_gives_each_ones_values():
    report = cm.multiclass(list("aaab"), list("aabb"), metrics=["recall_macro", "f1_weighted"])
    assert str(report).split("\n\n")[2:] == [
        "class  recall      f1\na      0.6667  0.8000\nb      1.0000  0.6667",
        "true \\ predicted  a  b\na                 2  1\nb                 0  1",
    ]


def test_printing_keeps_a_confusion_matrix_narrow():
    names = [f"long class name {i:02}" for i in range(21)]
    lines = str(cm.multiclass(names[:20], names[:20], metrics=["accuracy"])).splitlines()
    assert lines[-21].split()[3:] == list("ABCDEFGHIJKLMNOPQRST")
    assert lines[-19].split()[:7] == ["B", "long", "class", "name", "01", "0", "1"]
    assert str(cm.multiclass(names, names, metrics=["accuracy"])).endswith("up to 20 classes.")


def test_sketches_are_arrays_that_stay_out_of_to_dict():
    report = cm.binary(LABELS, SCORES)
    assert {name: array.tolist() for name, array in report.sketch().items()} == {
        "thresholds": [0.8, 0.4, 0.2],
        "tp": [1, 2, 2],
        "fp": [1, 1, 2],
    }
    assert "sketches" not in report.to_dict()
    assert cm.regression([[1, 2], [3, 5]], [[1, 4], [3, 4]]).sketch(1)["actual"].tolist() == [2, 5]
    with pytest.raises(KeyError, match="sketch=True"):
        cm.binary(LABELS, SCORES, metrics=AUC).sketch()
