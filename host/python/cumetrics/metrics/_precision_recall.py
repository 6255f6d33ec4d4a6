"""Precision, recall, F-scores and the Jaccard index."""

from collections.abc import Collection
from typing import Any

import numpy as np

from ._calls import support_of
from ._inputs import ArrayLike
from ._options import Label, check_real, check_zero_division
from ._ratios import F1, JACCARD, PRECISION, RECALL, ZeroDivision, f_ratio, members_of
from ._signals import invalid
from ._targets import count_dtype, read_pair


def precision_recall_fscore_support(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    beta: float = 1.0,
    labels: ArrayLike = None,
    pos_label: Label | None = 1,
    average: str | None = None,
    warn_for: Collection[str] = ("precision", "recall", "f-score"),
    sample_weight: ArrayLike = None,
    zero_division: ZeroDivision = "warn",
) -> tuple[Any, Any, Any, Any]:
    """Precision, recall, F-beta and each class's true weight, which is None with an average.

    Args:
        y_true: One label a row, or an indicator matrix, dense or sparse.
        y_pred: The predictions, in the same form.
        beta: How many times as much recall matters as precision.
        labels: The classes to score, in order; by default all that occur, ascending.
        pos_label: The class that average="binary" scores.
        average: None for an array by class, "binary", "micro" (of the summed counts), "macro",
            "weighted" (by true weight) or "samples" (over the rows of indicator matrices).
        warn_for: Which of the three warn when they are undefined.
        sample_weight: One non-negative weight a row.
        zero_division: The value of 0 / 0: 0, 1, NaN (which averages leave out), or "warn" for 0
            with a warning.
    """
    check_real("beta", beta, 0)
    check_zero_division(zero_division)
    if not isinstance(warn_for, list | tuple | set):
        raise invalid("warn_for", warn_for, "a list, a tuple or a set")
    pair = read_pair(y_true, y_pred, sample_weight)
    members = members_of(pair, labels, pos_label, average)
    precision = members.score(PRECISION, zero_division, "precision" in warn_for)
    recall = members.score(RECALL, zero_division, "recall" in warn_for)
    ratio = f_ratio(beta)
    f_score = members.score(ratio, zero_division, ratio.name == "f-score" and "f-score" in warn_for)
    if average is not None:
        return precision, recall, f_score, None
    support = np.asarray(support_of(members.counts), count_dtype(pair, members.counts))
    return precision, recall, f_score, support


def precision_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike = None,
    pos_label: Label | None = 1,
    average: str | None = "binary",
    sample_weight: ArrayLike = None,
    zero_division: ZeroDivision = "warn",
) -> Any:
    """tp / (tp + fp). The options are those of `precision_recall_fscore_support`."""
    check_zero_division(zero_division)
    members = members_of(read_pair(y_true, y_pred, sample_weight), labels, pos_label, average)
    return members.score(PRECISION, zero_division)


def recall_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike = None,
    pos_label: Label | None = 1,
    average: str | None = "binary",
    sample_weight: ArrayLike = None,
    zero_division: ZeroDivision = "warn",
) -> Any:
    """tp / (tp + fn). The options are those of `precision_recall_fscore_support`."""
    check_zero_division(zero_division)
    members = members_of(read_pair(y_true, y_pred, sample_weight), labels, pos_label, average)
    return members.score(RECALL, zero_division)


def f1_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike = None,
    pos_label: Label | None = 1,
    average: str | None = "binary",
    sample_weight: ArrayLike = None,
    zero_division: ZeroDivision = "warn",
) -> Any:
    """2 tp / (2 tp + fp + fn). The options are those of `precision_recall_fscore_support`."""
    check_zero_division(zero_division)
    members = members_of(read_pair(y_true, y_pred, sample_weight), labels, pos_label, average)
    return members.score(F1, zero_division)


def fbeta_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    beta: float,
    labels: ArrayLike = None,
    pos_label: Label | None = 1,
    average: str | None = "binary",
    sample_weight: ArrayLike = None,
    zero_division: ZeroDivision = "warn",
) -> Any:
    """F-beta. The options are those of `precision_recall_fscore_support`."""
    check_real("beta", beta, 0)
    check_zero_division(zero_division)
    ratio = f_ratio(beta)
    members = members_of(read_pair(y_true, y_pred, sample_weight), labels, pos_label, average)
    return members.score(ratio, zero_division, ratio.name == "f-score")


def jaccard_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike = None,
    pos_label: Label | None = 1,
    average: str | None = "binary",
    sample_weight: ArrayLike = None,
    zero_division: ZeroDivision = "warn",
) -> Any:
    """tp / (tp + fp + fn). The options are those of `precision_recall_fscore_support`."""
    check_zero_division(zero_division, allow_nan=False)
    members = members_of(read_pair(y_true, y_pred, sample_weight), labels, pos_label, average)
    return members.score(JACCARD, zero_division)
