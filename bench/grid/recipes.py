"""The fastest plain NumPy that we know for each metric. It checks no input."""

import numpy as np
from harness.samples import Array

from .inputs import CLASSES, Data


def sorted_auc(labels: Array, scores: Array) -> float:
    """Sort each class, then count the negatives below and not above each positive."""
    is_positive = labels == 1
    positives, negatives = scores[is_positive], scores[~is_positive]
    positives.sort()
    negatives.sort()
    below = np.searchsorted(negatives, positives, "left").sum()
    not_above = np.searchsorted(negatives, positives, "right").sum()
    return float((below + not_above) / (2 * len(positives) * len(negatives)))


def _auc_of_counts(negatives: Array, positives: Array) -> float:
    """From each distinct score's counts, by rising score."""
    below = np.cumsum(negatives) - negatives / 2
    return float(positives @ below / (positives.sum() * negatives.sum()))


def auc(data: Data) -> float:
    labels, scores = data.truth, data.predicted
    if scores.itemsize == 2:
        # The bits of scores from 0 to 1 rise with them.
        cells = scores.view(np.uint16) << 1 | labels
        return _auc_of_counts(*np.bincount(cells, data.weights, 1 << 16).reshape(-1, 2).T)
    if data.weights is None:
        return sorted_auc(labels, scores)
    order = np.argsort(scores)
    scores, weights = scores[order], data.weights[order].astype(np.float64)
    starts = np.flatnonzero(np.append(True, scores[1:] != scores[:-1]))
    positives = np.add.reduceat(weights * labels[order], starts)
    return _auc_of_counts(np.add.reduceat(weights, starts) - positives, positives)


def _average_precision(labels: Array, scores: Array) -> float:
    is_positive = labels == 1
    positives, negatives = np.sort(scores[is_positive]), np.sort(scores[~is_positive])
    tp = len(positives) - np.searchsorted(positives, positives)
    return float(np.mean(tp / (tp + len(negatives) - np.searchsorted(negatives, positives))))


def average_precision(data: Data) -> float:
    return _average_precision(data.truth, data.predicted)


def f1(data: Data) -> float:
    labels, predicted = data.truth.view(bool), data.predicted >= 0.5
    if data.weights is not None:
        _, fn, fp, tp = np.bincount(predicted.view(np.uint8) * 2 + data.truth, data.weights, 4)
        return float(2 * tp / (2 * tp + fp + fn))
    both = np.count_nonzero(labels & predicted)
    return float(2 * both / (np.count_nonzero(labels) + np.count_nonzero(predicted)))


def log_loss(data: Data) -> float:
    """The logarithms are as narrow as the scores."""
    own = data.predicted - (1 - data.truth)
    return float(-np.average(np.log(np.abs(own, out=own), out=own), weights=data.weights))


def mse(data: Data) -> float:
    """The sum is as narrow as the values."""
    errors = data.truth - data.predicted
    if data.weights is None:
        return float(errors @ errors / len(errors))
    return float((errors * data.weights) @ errors / data.weights.sum())


def median_ae(data: Data) -> float:
    errors = data.truth - data.predicted
    middle = len(errors) // 2
    np.abs(errors, out=errors).partition(middle)
    return (float(errors[: len(errors) - middle].max()) + float(errors[middle])) / 2


def macro_f1(data: Data) -> float:
    cells = np.bincount(data.truth * CLASSES + data.predicted, minlength=CLASSES**2)
    matrix = cells.reshape(CLASSES, CLASSES)
    return float(np.mean(2 * matrix.diagonal() / (matrix.sum(0) + matrix.sum(1))))


def class_accuracy(data: Data) -> float:
    return float(np.mean(data.predicted.argmax(axis=1) == data.truth))


def class_log_loss(data: Data) -> float:
    """It reads one score a row."""
    return float(-np.log(np.take_along_axis(data.predicted, data.truth[:, None], 1)).mean())


def one_vs_rest_auc(data: Data) -> float:
    columns = np.ascontiguousarray(data.predicted.T)
    return float(np.mean([sorted_auc(data.truth == k, own) for k, own in enumerate(columns)]))


def label_average_precision(data: Data) -> float:
    columns = (np.ascontiguousarray(array.T) for array in (data.truth, data.predicted))
    return float(np.mean(list(map(_average_precision, *columns))))


def group_auc(data: Data) -> float:
    """One sort of the group, the score and the label together. Ties are not halved."""
    assert data.group is not None
    bits = data.predicted.view(np.uint32).astype(np.int64)
    items = np.sort(data.group << 32 | bits << 1 | data.truth)
    labels = items & 1
    starts = np.flatnonzero(np.diff(items >> 32, prepend=-1))
    rows, positives = np.diff(starts, append=len(items)), np.add.reduceat(labels, starts)
    ranks = np.add.reduceat(labels * np.arange(len(items)), starts) - positives * starts
    both = (positives > 0) & (positives < rows)
    wins = (ranks - positives * (positives - 1) // 2)[both]
    return float(np.average(wins / (positives * (rows - positives))[both], weights=rows[both]))


def auc_interval(labels: Array, scores: Array, replicates: int) -> Array:
    """Sort once; a replicate is then a count for each sorted row."""
    positives, negatives = np.sort(scores[labels == 1]), np.sort(scores[labels == 0])
    below = np.searchsorted(negatives, positives, "left")
    not_above = np.searchsorted(negatives, positives, "right")
    rows, split = len(labels), len(negatives)
    generator = np.random.default_rng(0)
    running = np.zeros(split + 1, np.int64)
    values = np.empty(replicates)
    for replicate in range(replicates):
        counts = np.bincount(generator.integers(rows, size=rows), minlength=rows)
        np.cumsum(counts[:split], out=running[1:])
        pairs = running[-1] * (rows - running[-1])
        values[replicate] = counts[split:] @ (running[below] + running[not_above]) / (2 * pairs)
    return np.quantile(values, [0.025, 0.975])
