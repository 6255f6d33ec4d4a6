"""Public prediction files against values from pROC, scikit-learn and their own authors."""

import json
import math

import cumetrics as cm
import numpy as np
import pandas as pd
import pytest

from .samples import AUC, exactly, refused

MARKERS = ["s100b", "ndka", "wfns"]
RANKING = {
    "roc_auc": "roc_auc",
    "average_precision": "average_precision",
    "eer": "eer_interpolated",
    "min_dcf@0.01": "min_dcf_p01",
    "min_dcf@0.05": "min_dcf_p05",
    "tpr_at_fpr@0.01": "tpr_at_fpr_le_01",
}
THRESHOLD = {name: name for name in ["tp", "fp", "tn", "fn", "precision", "recall", "f1", "mcc"]}
THRESHOLD["fbeta@2"] = "f2"


def read(path):
    """Arrow rounds decimals correctly, as not every default parser of pandas does."""
    return pd.read_csv(path, engine="pyarrow")


def assert_values(report, names, expected):
    assert dict(report) == exactly({ours: expected[theirs] for ours, theirs in names.items()})


@pytest.fixture(scope="module")
def files(shared_data):
    return json.loads((shared_data / "expected.json").read_text())["files"]


@pytest.fixture(scope="module")
def proc(shared_data):
    return json.loads((shared_data / "asah_expected.json").read_text())


@pytest.fixture(scope="module")
def asah(shared_data):
    return read(shared_data / "asah.csv")


@pytest.mark.parametrize("marker", MARKERS)
def test_asah_values(binary, asah, proc, marker):
    theirs = proc[marker]
    (youden,) = theirs["youden"]
    expected = {
        "roc_auc": theirs["auc"],
        "youden": youden["sensitivity"] + youden["specificity"] - 1,
        "tpr_at_fpr_interpolated@0.05": theirs["sens_at_spec_0.95_interpolated"],
    }
    for fpr, area in ((0.1, "spec_1_to_0.9"), (0.2, "spec_1_to_0.8")):
        expected[f"partial_auc@{fpr}"] = theirs["partial_auc"][area]
        expected[f"partial_auc_standardized@{fpr}"] = theirs["partial_auc"][area + "_mcclish"]
    report = binary(asah.outcome, asah[marker], positive="Poor", metrics=expected)
    assert dict(report) == exactly(expected)

    threshold = report.metric("youden").threshold
    assert threshold == youden["threshold_ge"]
    cut = binary(asah.outcome, asah[marker], positive="Poor", threshold=threshold)
    assert cut.confusion_matrix.ravel().tolist() == [youden[x] for x in ("tn", "fp", "fn", "tp")]


@pytest.mark.parametrize("marker", MARKERS)
def test_asah_delong(binary, asah, proc, marker):
    auc = binary(asah.outcome, asah[marker], positive="Poor", ci=cm.DeLong()).metric("roc_auc")
    expected = [proc[marker]["delong_var"], *proc[marker]["delong_ci95"]]
    assert [auc.standard_error**2, auc.low, auc.high] == pytest.approx(expected, abs=1e-10)


def test_asah_paired_delong(compare, asah, proc):
    both = compare("binary", asah.outcome, asah[MARKERS], positive="Poor", ci=cm.DeLong())
    for pair, theirs in proc["paired_delong"].items():
        ours = both.difference(*pair.split("_vs_"), "roc_auc")
        assert [ours.value / ours.standard_error, ours.p_value, ours.low, ours.high] == (
            pytest.approx([theirs["z"], theirs["p"], *theirs["diff_ci95"]], abs=1e-10)
        )


@pytest.mark.parametrize("marker", MARKERS)
def test_asah_stratified_bootstrap(binary, asah, proc, marker):
    sensitivity = "tpr_at_fpr_interpolated@0.05"
    ci = cm.Bootstrap(40_000, method="percentile", stratified=True)
    report = binary(asah.outcome, asah[marker], positive="Poor", metrics=[*AUC, sensitivity], ci=ci)
    for name, key in (("roc_auc", "bootstrap_auc"), (sensitivity, "bootstrap_sens_at_spec_0.95")):
        estimate = report.metric(name)
        assert estimate.undefined_replicates == 0
        assert [estimate.low, estimate.high] == exactly(
            np.quantile(estimate.replicates, [0.025, 0.975])
        )
        # Errors are bounded as shares of the replicates, which holds for stepped values too.
        for limit, share in (("lo", 0.025), ("median", 0.5), ("hi", 0.975)):
            error = 4 * math.sqrt(share * (1 - share) * (1 / 10_000 + 1 / 40_000))
            least, most = np.quantile(estimate.replicates, [share - error, share + error])
            assert least - 1e-12 <= proc[marker][key][limit] <= most + 1e-12, (name, limit)


def test_boston(regression, shared_data, files):
    data = read(shared_data / "boston_ols.csv")
    expected = dict(files["boston_ols.csv"]["expected"])
    rows = expected.pop("n")
    report = regression(data.medv, data.ols_pred, metrics=expected)
    assert (report.rows, dict(report)) == (rows, exactly(expected))


def test_mljar(binary, shared_data, files):
    data = read(shared_data / "mljar_income_xgb.csv")
    expected, published = (files["mljar_income_xgb.csv"][x] for x in ("expected", "published"))
    names = RANKING | {"log_loss": "log_loss", "brier": "brier"}
    assert_values(binary(data.target, data.prediction, metrics=names), names, expected)
    for cut in (expected["at_threshold"], expected["at_published_threshold"]):
        report = binary(data.target, data.prediction, metrics=THRESHOLD, threshold=cut["threshold"])
        assert_values(report, THRESHOLD, cut)

    report = binary(data.target, data.prediction, threshold=published["threshold"])
    for name in ("roc_auc", "log_loss", "f1"):
        assert round(report[name], 6) == published[name]


def test_bob(binary, shared_data, files):
    labels, scores = np.loadtxt(shared_data / "bob_dev1.txt").T
    with refused("y_score has 54 NaN values"):
        binary(labels, scores)
    expected = files["bob_dev1.txt"]["expected"]["after_dropping_nan"]
    report = binary(labels, scores, metrics=RANKING, missing="drop")
    assert (report.rows, report.dropped) == (946, 54)
    assert_values(report, RANKING, expected)
    report = binary(labels, scores, metrics=THRESHOLD, missing="drop", threshold=0)
    assert_values(report, THRESHOLD, expected["at_threshold"])


def test_pyeer(binary, shared_data, files):
    genuine, impostor = (
        np.loadtxt(shared_data / f"pyeer_{x}.txt") for x in ("genuine", "impostor")
    )
    labels = np.repeat([True, False], [len(genuine), len(impostor)])
    report = binary(labels, np.concatenate([genuine, impostor]), metrics=RANKING, curves=["pr"])
    expected = files["pyeer_genuine.txt"]["expected"]
    assert_values(report, RANKING, expected)
    assert len(report.curve("pr")["thresholds"]) == expected["distinct_scores"]


def test_snacks(multiclass, shared_data, files):
    frame = read(shared_data / "snacks_multiclass.csv")
    expected = files["snacks_multiclass.csv"]["expected"]
    names = {name: name for name in expected if name != "n"}
    assert_values(multiclass(frame.true_label, frame.pred_label, metrics=names), names, expected)


def test_bsep_in_one_call(binary, shared_data, files):
    frame, names = read(shared_data / "bsep_long_format.csv"), RANKING | THRESHOLD
    expected = files["bsep_long_format.csv"]["expected"]["by_split_method"]
    report = binary(frame.BSEP, frame.BSEP_prob, by=frame[["split", "method"]], metrics=names)
    assert ["/".join(key) for key in report.slices] == list(expected)
    for part, own in zip(report.slices.values(), expected.values(), strict=True):
        assert_values(part, names, own | own["at_threshold"])
