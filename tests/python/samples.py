"""Inputs and checks that several test files share."""

import cumetrics as cm
import numpy as np
import pytest

# AUC 5/8, with a tie across the classes.
LABELS = [1, 0, 1, 0]
SCORES = [0.8, 0.8, 0.4, 0.2]
AUC = ["roc_auc"]


def classified(rows, seed=0):
    """Labels, and probabilities with an AUC near 0.76."""
    rng = np.random.default_rng(seed)
    labels = (rng.random(rows) < 0.4).astype(np.int64)
    return labels, 1 / (1 + np.exp(0.5 - labels - rng.standard_normal(rows)))


def many_classes(rows, classes, seed=0):
    """Labels, and probabilities whose rows sum to 1."""
    rng = np.random.default_rng(seed)
    labels = rng.integers(classes, size=rows)
    scores = np.exp(rng.standard_normal((rows, classes)) + np.eye(classes)[labels])
    return labels, scores / scores.sum(axis=1, keepdims=True)


def many_labels(rows, labels, seed=0):
    """Every row has a label and lacks one."""
    truth, scores = (array.reshape(rows, labels) for array in classified(rows * labels, seed))
    truth[:, 0] = 1 - truth[:, 1]
    return truth, scores


def exactly(expected):
    return pytest.approx(expected, rel=1e-12, abs=1e-12)


def refused(message):
    return pytest.raises(cm.InputError, match=message)


def warned(message):
    return pytest.warns(cm.UndefinedMetricWarning, match=message)
