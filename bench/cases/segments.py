"""Many classes, labels, groups and slices."""

import warnings
from collections.abc import Iterator
from functools import partial

import cumetrics as cm
import numpy as np
from harness.memory import extra_bytes
from harness.peers import one_read, scikit_learn, torchmetrics
from harness.samples import Array, binary_sample
from harness.scale import Scale
from harness.table import Row
from harness.timing import best_time, cost, race

from .ranking import our_auc

_TIMES_FASTER = 10
_TIMES_ONE_AUC = 4


def _labels(rows: int, classes: int) -> Array:
    """int64 labels in random order, with every class as often as any other."""
    return np.random.default_rng(0).permutation(rows) % classes


def _predicted_labels(rows: int, classes: int) -> tuple[Array, Array]:
    """About 70% are right."""
    rng, truth = np.random.default_rng(1), _labels(rows, classes)
    return truth, np.where(rng.random(rows) < 0.7, truth, rng.integers(classes, size=rows))


def _softmax_scores(rows: int, classes: int) -> tuple[Array, Array]:
    """float32 probabilities in row order, with an AUC near 0.76."""
    truth = _labels(rows, classes)
    scores = np.random.default_rng(1).standard_normal((rows, classes), dtype=np.float32)
    scores[np.arange(rows), truth] += 1
    np.exp(scores, out=scores)
    scores /= scores.sum(axis=1, keepdims=True)
    return truth, scores


def our_macro_f1(truth: Array, predicted: Array) -> float:
    return cm.multiclass(truth, predicted, metrics=["f1_macro"], confusion_matrix=False)["f1_macro"]


def macro_f1(scale: Scale) -> Iterator[Row]:
    """Macro F1 of 10 million rows in 100 classes."""
    truth, predicted = _predicted_labels(scale.rows(1e7), 100)
    peers = [
        torchmetrics(
            lambda m, y, p: m.classification.multiclass_f1_score(p, y, 100, validate_args=False),
            truth,
            predicted,
            at_least=_TIMES_FASTER,
            note="labels unchecked",
        ),
        scikit_learn(lambda m: m.f1_score(truth, predicted, average="macro"), _TIMES_FASTER),
        one_read(truth, predicted),
    ]
    ours = best_time(partial(our_macro_f1, truth, predicted), scale)
    yield from race(f"Macro F1, {len(truth):,} rows, 100 classes", ours, peers, scale)


def confusion_matrix(scale: Scale) -> Iterator[Row]:
    """The confusion matrix of 10 million rows in 100 classes."""
    truth, predicted = _predicted_labels(scale.rows(1e7), 100)
    peers = [
        torchmetrics(
            lambda m, y, p: m.classification.multiclass_confusion_matrix(
                p, y, 100, validate_args=False
            ).numpy(),
            truth,
            predicted,
            at_least=_TIMES_FASTER,
            note="labels unchecked",
        ),
        scikit_learn(lambda m: m.confusion_matrix(truth, predicted), _TIMES_FASTER),
    ]
    ours = best_time(lambda: cm.multiclass(truth, predicted, metrics=[]).confusion_matrix, scale)
    yield from race(f"Confusion matrix, {len(truth):,} rows, 100 classes", ours, peers, scale)


def one_vs_rest(scale: Scale) -> Iterator[Row]:
    """One-vs-rest AUC of 1,000,000 x 10 and 50,000 x 1,000 scores."""
    yield from _one_vs_rest(scale.rows(1e6), 10, scale)
    yield from _one_vs_rest(scale.rows(5e4), 1000, scale)


def _one_vs_rest(rows: int, classes: int, scale: Scale) -> Iterator[Row]:
    truth, scores = _softmax_scores(rows, classes)
    peers = [
        torchmetrics(
            lambda m, y, s: m.classification.multiclass_auroc(s, y, classes, validate_args=False),
            truth,
            scores,
            at_least=_TIMES_FASTER,
        ),
        scikit_learn(lambda m: m.roc_auc_score(truth, scores, multi_class="ovr"), _TIMES_FASTER),
    ]
    name = "roc_auc_ovr_macro"
    ours = best_time(
        lambda: cm.multiclass(truth, scores, metrics=[name], confusion_matrix=False)[name], scale
    )
    yield from race(f"One-vs-rest AUC, {rows:,} x {classes:,}", ours, peers, scale)


def multilabel_ap(scale: Scale) -> Iterator[Row]:
    """Macro average precision of 100,000 rows with 100 labels."""
    rows = scale.rows(1e5)
    truth, scores = (array.reshape(rows, 100) for array in binary_sample(rows * 100))
    peers = [
        torchmetrics(
            lambda m, y, s: m.classification.multilabel_average_precision(
                s, y, 100, validate_args=False
            ),
            truth,
            scores,
            at_least=_TIMES_FASTER,
        ),
        scikit_learn(lambda m: m.average_precision_score(truth, scores), _TIMES_FASTER),
    ]
    name = "average_precision_macro"
    ours = best_time(lambda: cm.multilabel(truth, scores, metrics=[name])[name], scale)
    yield from race(f"Multilabel AP, {rows:,} x 100", ours, peers, scale)


def group_auc(scale: Scale) -> Iterator[Row]:
    """Group AUC of 10 million rows in a million groups, beside plain AUC."""
    labels, scores = binary_sample(scale.rows(1e7))
    groups = len(labels) // 10
    shuffled = np.random.default_rng(2).integers(groups, size=len(labels))
    plain = best_time(partial(our_auc, labels, scores), scale)
    for order, ids in {"shuffled": shuffled, "in order": np.sort(shuffled)}.items():
        call = partial(cm.binary, labels, scores, metrics=["group_auc"], group=ids)
        with warnings.catch_warnings():
            # Some small groups have one class.
            warnings.simplefilter("ignore", cm.UndefinedMetricWarning)
            ours = best_time(call, scale)
        case = f"Group AUC, {len(labels):,} rows in {groups:,} groups, {order}"
        yield cost(case, ours, "our plain AUC", plain, _TIMES_ONE_AUC)


def sliced_auc(scale: Scale) -> Iterator[Row]:
    """AUC of 10 million rows overall and in 200 slices, beside plain AUC."""
    labels, scores = binary_sample(scale.rows(1e7))
    keys = np.random.default_rng(2).integers(200, size=len(labels))
    plain = best_time(partial(our_auc, labels, scores), scale)
    ours = best_time(partial(cm.binary, labels, scores, metrics=["roc_auc"], by=keys), scale)
    case = f"ROC AUC, {len(labels):,} rows in 200 slices"
    yield cost(case, ours, "our plain AUC", plain, _TIMES_ONE_AUC)


def class_memory(scale: Scale) -> Iterator[Row]:
    """The peak memory of macro F1 over 100,000 classes, and its growth with twice as many."""
    classes = scale.rows(1e5)
    once, twice = (
        extra_bytes(our_macro_f1, _predicted_labels(10 * classes, k))
        for k in (classes, 2 * classes)
    )
    yield Row(
        f"Memory of macro F1, {10 * classes:,} rows, {classes:,} classes",
        f"{once / 1e6:.0f} MB; {(twice - once) / classes:.0f} bytes a further class",
        target="at most 1,000 bytes a class",
        met=max(once, twice - once) <= 1000 * classes,
    )
