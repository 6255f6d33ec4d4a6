"""Small inputs with known values, on most of which some widely used library goes wrong."""

import math

import cumetrics as cm
import numpy as np
import pytest

from .samples import AUC, LABELS, SCORES, exactly, refused, warned

BINARY = {
    "three of five found": (
        [1] * 5 + [0] * 5,
        [1, 1, 1, 0, 0, 1, 0, 0, 0, 0],
        {"precision": 3 / 4, "recall": 3 / 5, "f1": 2 / 3, "accuracy": 0.7, "specificity": 0.8},
    ),
    "one false alarm": (
        [1] * 6 + [0] * 4,
        [1] * 7 + [0] * 3,
        {"accuracy": 0.9, "precision": 6 / 7, "recall": 1, "f1": 12 / 13},
    ),
    "tie at the top": (
        LABELS,
        SCORES,
        {"roc_auc": 5 / 8, "rank_loss": 3 / 8, "average_precision": 7 / 12, "break_even": 1 / 2},
    ),
    "no hidden sigmoid": ([0, 0, 1, 1], [20, 21, 22, 23], {"roc_auc": 1}),
    "scores on both sides of 1": ([0, 0, 1, 1], [0.8, 0.9, 1.1, 1.2], {"roc_auc": 1}),
    "no narrowing": ([0, 0, 1, 1], 1 - np.array([4, 3, 2, 1]) * 1e-10, {"roc_auc": 1}),
    "wide integers": ([0, 0, 1, 1], 2**60 + np.arange(4), {"roc_auc": 1}),
    "signed zero": (LABELS, [0.0, -0.0, 0.0, -0.0], {"roc_auc": 1 / 2}),
    "tied infinities": ([0, 1, 0, 1], [-math.inf, -math.inf, 0, math.inf], {"roc_auc": 5 / 8}),
    "EER between points": ([1, 1, 1, 0, 0, 0, 0], [0.9, *[0.5] * 5, 0.1], {"eer": 6 / 17}),
    "EER on a straight run": ([1] * 6 + [0] * 10 + [1] * 4, -np.arange(20), {"eer": 2 / 5}),
}

OFFSET = np.float32(300000) + np.arange(4, dtype=np.float32)
REGRESSION = {
    "cancellation": (OFFSET, OFFSET + np.float32(0.5), {"r2": 0.8}),
    "small targets": ([0.001, 0.002, 0.003, 0.004], [0.004, 0.003, 0.002, 0.001], {"r2": -3}),
    "mixed dtypes": (np.int64([20000001, 20000003]), np.float32([20000000, 20000004]), {"mse": 1}),
    "float16 overflow": (np.float16([0, 0]), np.float16([300, 300]), {"mse": 90000}),
    "integer wrap": (np.uint8([10, 200]), np.uint8([30, 100]), {"mse": 5200}),
}


@pytest.mark.parametrize(("labels", "scores", "expected"), BINARY.values(), ids=BINARY)
def test_binary_value(binary, labels, scores, expected):
    assert dict(binary(labels, scores, metrics=expected)) == exactly(expected)


@pytest.mark.parametrize(("target", "prediction", "expected"), REGRESSION.values(), ids=REGRESSION)
def test_regression_value(regression, target, prediction, expected):
    assert dict(regression(target, prediction, metrics=expected)) == exactly(expected)


def test_a_reused_buffer_changes_no_earlier_report(binary):
    scores = np.array([0.9, 0.1])
    first = binary([1, 0], scores, metrics=AUC, curves=["pr"])
    scores[:] = 0.2, 0.8
    second = binary([1, 0], scores, metrics=AUC, curves=["pr"])
    assert (first["roc_auc"], second["roc_auc"]) == (1, 0)
    assert first.curve("pr")["thresholds"].tolist() == [0.9, 0.1]


def test_one_class_has_no_auc(binary):
    with warned("roc_auc is nan: y_true has no negative row"):
        assert math.isnan(binary([1, 1, 1], [0.1, 0.2, 0.3], metrics=AUC)["roc_auc"])


def test_a_nan_score_is_refused(binary):
    with refused("y_score has 1 NaN value, the first at row 1"):
        binary(LABELS, [0.1, math.nan, 0.3, 0.8])


def test_zero_weight_on_top(binary):
    report = binary([0, 1, 0, 1], [0.9, 0.8, 0.3, 0.2], weights=[0, 1, 1, 1])
    assert report["average_precision"] == exactly(5 / 6)


def test_a_negative_weight_is_refused(binary):
    with refused("weights has 1 negative value, the first at row 2"):
        binary(LABELS, [0.9, 0.6, 0.4, 0.1], weights=[2, 1, -1, 1])


def test_the_positive_class_is_not_guessed(binary):
    with refused('"case" and "control".*positive='):
        binary(["case", "control"] * 2, SCORES)


def test_a_constant_target_has_no_r2(regression):
    with warned("r2 is nan: y_true is constant"):
        assert math.isnan(regression([0.1] * 3, [0.2] * 3)["r2"])


def test_float32_sums_do_not_saturate(regression):
    target, prediction = (np.broadcast_to(np.float32(x), (20_971_520, 2)) for x in (0, 1))
    assert regression(target, prediction, metrics=["mse"])["mse"] == 1


def test_one_class_resamples_are_counted_and_the_interval_flagged(binary):
    with warned("degenerate interval"):
        report = binary([0] * 28 + [1] * 2, np.arange(30), metrics=AUC, ci=cm.Bootstrap(2000))
    auc = report.metric("roc_auc")
    assert (auc.low, auc.high, auc.degenerate) == (1, 1, True)
    assert auc.undefined_replicates == np.isnan(auc.replicates).sum()
    assert auc.undefined_replicates / 2000 == pytest.approx((28 / 30) ** 30, abs=0.03)


def test_two_confusion_matrices():
    expected = {
        "precision_macro": 9 / 10,
        "recall_macro": 5 / 8,
        "f1_of_macro": 45 / 61,
        "f1_macro": 29 / 45,
        "f1_micro": 18 / 23,
    }
    matrices = [[[5, 2], [0, 8]], [[5, 0], [3, 1]]]
    assert dict(cm.from_confusion(matrices, metrics=expected)) == exactly(expected)


def test_an_ignored_class_is_not_averaged_in(multiclass):
    expected = {"recall_macro": 3 / 4, "f1_macro": 5 / 6}
    report = multiclass([0, 1, 1, 2, 2], [0, 1, 0, 2, 2], ignore=0, metrics=expected)
    assert dict(report) == exactly(expected)


def test_a_collapsed_model_is_not_flattered(multiclass):
    report = multiclass([0, 0, 1, 1], [0, 0, 0, 0], metrics=["precision_macro"])
    assert report["precision_macro"] == 1 / 4


def test_a_one_class_group_is_left_out(binary):
    with warned("leaves out groups with one class: 1"):
        report = binary([1, 0, 0, 0], [0.9, 0.1, 0.5, 0.95], group=[*"AABB"], metrics=["group_auc"])
    assert (report["group_auc"], report.metric("group_auc").left_out) == (1, 1)


def test_the_country_code_na_is_a_slice(binary):
    report = binary(LABELS, SCORES, by=["NA", "NA", "US", "US"], metrics=AUC)
    assert {key: part["roc_auc"] for key, part in report.slices.items()} == {"NA": 0.5, "US": 1}


def test_macro_f1_needs_no_matrix(multiclass):
    labels = np.arange(100_000)
    report = multiclass(labels, labels, metrics=["f1_macro"])
    assert (report["f1_macro"], report.confusion_matrix) == (1, None)
    with refused("100000 classes would take 74.6 GiB"):
        multiclass(labels, labels, confusion_matrix=True)
