"""Metrics of predicted labels, against scikit-learn."""

import numpy as np
import pytest
import scipy.sparse
from cumetrics.metrics import confusion_matrix

from .agreement import agree, grid
from .samples import ALPHABETS, draws, indicator, label_pair, pick, some_labels, weights

RATIOS = [
    "precision_score",
    "recall_score",
    "f1_score",
    "fbeta_score",
    "jaccard_score",
    "precision_recall_fscore_support",
]
AVERAGES = [None, "binary", "micro", "macro", "weighted", "samples"]
each_alphabet = pytest.mark.parametrize("alphabet", ALPHABETS.values(), ids=ALPHABETS)


def agree_on_ratios(rng, rows, **shared):
    for average in AVERAGES:
        name = pick(rng, *RATIOS)
        options = {"zero_division": pick(rng, "warn", "warn", 0, 1.0, np.nan)}
        if name in ("fbeta_score", "precision_recall_fscore_support"):
            options["beta"] = pick(rng, 0, 0.5, 1, 2, np.inf)
        if name == "precision_recall_fscore_support":
            options["warn_for"] = pick(rng, ("precision", "recall", "f-score"), ["recall"], set())
        agree(name, *rows, average=average, **shared, **options)


def agree_on_accuracies(rng, rows, sample_weight):
    for name in ("accuracy_score", "zero_one_loss"):
        agree(name, *rows, sample_weight=sample_weight, normalize=pick(rng, True, False))
    agree("hamming_loss", *rows, sample_weight=sample_weight)


def agree_on_report(rng, rows, sample_weight, labels):
    agree(
        "classification_report",
        *rows,
        labels=labels,
        sample_weight=sample_weight,
        target_names=pick(rng, None, None, ["a", "a rather long name"], list("wxyz")),
        digits=pick(rng, 2, 0, 5),
        # The text shows every digit of a sum of weights, and so the order of summation.
        output_dict=pick(rng, True, sample_weight is not None and sample_weight.dtype == float),
        zero_division=pick(rng, "warn", 1, np.nan),
    )


@each_alphabet
def test_ratios_of_labels(alphabet):
    for rng, n in draws(14):
        agree_on_ratios(
            rng,
            label_pair(rng, n, alphabet),
            sample_weight=weights(rng, n),
            labels=some_labels(rng, alphabet),
            pos_label=pick(rng, 1, alphabet.tolist()[0], alphabet.tolist()[-1]),
        )


@each_alphabet
def test_whole_matrix_metrics(alphabet):
    for rng, n in draws(14):
        rows, w, labels = label_pair(rng, n, alphabet), weights(rng, n), some_labels(rng, alphabet)
        shared = {"sample_weight": w, "labels": labels}
        agree_on_accuracies(rng, rows, w)
        agree("matthews_corrcoef", *rows, sample_weight=w, tolerance=1e-7)
        agree("balanced_accuracy_score", *rows, sample_weight=w, adjusted=pick(rng, True, False))
        agree("confusion_matrix", *rows, **shared)
        agree("confusion_matrix", *rows, **shared, normalize=pick(rng, "true", "pred", "all"))
        agree("multilabel_confusion_matrix", *rows, **shared, samplewise=n == 7)
        agree(
            "cohen_kappa_score",
            *rows,
            **shared,
            weights=pick(rng, None, "linear", "quadratic"),
            replace_undefined_by=pick(rng, np.nan, 0.5),
        )
        agree(
            "class_likelihood_ratios",
            *rows,
            **shared,
            replace_undefined_by=pick(rng, np.nan, 1.0, {"LR+": np.inf, "LR-": 0.0}),
        )


@each_alphabet
def test_report_of_labels(alphabet):
    for rng, n in draws(7):
        rows = label_pair(rng, n, alphabet)
        agree_on_report(rng, rows, weights(rng, n), some_labels(rng, alphabet))


@pytest.mark.parametrize(
    "forms",
    [
        (np.asarray, np.asarray),
        (scipy.sparse.csr_array, scipy.sparse.csc_matrix),
        (scipy.sparse.coo_array, np.asarray),
    ],
    ids=["dense", "sparse", "mixed"],
)
def test_indicators(forms):
    for rng, n in draws(14):
        rows = [form(indicator(rng, n)) for form in forms]
        w, labels = weights(rng, n), pick(rng, None, None, [3, 0], [2], [0, 4])
        if not rows[0].sum():
            w = None  # Weighted counts of no label at all are integers in scikit-learn.
        agree_on_ratios(rng, rows, sample_weight=w, labels=labels)
        agree_on_accuracies(rng, rows, w)
        agree_on_report(rng, rows, w, labels)
        for options in grid(samplewise=[False, True]):
            agree("multilabel_confusion_matrix", *rows, sample_weight=w, labels=labels, **options)


def test_stored_zeros_of_a_sparse_indicator_are_not_labels():
    truth = scipy.sparse.csr_array(np.array([[1, 1, 0], [0, 1, 1]]))
    prediction = truth.copy()
    prediction.data[0] = 0
    assert agree("accuracy_score", truth, prediction) == 0.5
    assert prediction.nnz == 4


@pytest.mark.parametrize("values", [(1, 2), (-1, 1), (0, 5)])
def test_indicators_of_other_values(values):
    truth, prediction = np.random.default_rng(0).choice(values, (2, 20, 3))
    agree("accuracy_score", truth, prediction)
    agree("hamming_loss", truth, prediction)
    agree("f1_score", truth, prediction, average=None)


@pytest.mark.parametrize(
    "rows",
    [
        ([0, 1, 1], [0.0, 1.0, 2.0]),
        ([True, False, True], [1, 0, 0]),
        ([0, 0, 1], [1, 1, 0]),
        ([2**62, 2**62 + 1, 0], [2**62 + 1, 2**62 + 1, 0]),
    ],
)
def test_report_names_labels_as_their_dtype_does(rows):
    agree("classification_report", *rows)


def test_matrices_with_more_cells_than_rows():
    for rng, n in draws(7):
        rows, w = label_pair(rng, 100 + n, np.arange(-50, 150)), weights(rng, 100 + n)
        for labels in (None, range(120, -60, -1)):
            agree("confusion_matrix", *rows, sample_weight=w, labels=labels)
            agree("cohen_kappa_score", *rows, sample_weight=w, labels=labels, weights="linear")


def test_a_matrix_too_large_for_memory_is_refused():
    labels = np.arange(100_000)
    with pytest.raises(ValueError, match="GiB"):
        confusion_matrix(labels, labels)


def test_few_labels_among_many_classes_need_no_large_matrix():
    labels = np.arange(60_000)
    agree("confusion_matrix", labels, labels[::-1], labels=[0, 59_999])
