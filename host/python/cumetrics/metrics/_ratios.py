"""Precision, recall, F-beta and Jaccard as one ratio over a table of counts, and its averages."""

import math
from typing import Any, NamedTuple

import numpy as np

from ._calls import FN, FP, TP, Floats, compiled, support_of
from ._inputs import ArrayLike, label_list
from ._options import Label, check_choice, check_pos_label
from ._signals import warn, warn_undefined
from ._targets import IndicatorPair, LabelPair

ZeroDivision = float | str


class Ratio(NamedTuple):
    """hit * tp / (hit * tp + false_alarm * fp + miss * fn)."""

    name: str
    hit: float
    false_alarm: float
    miss: float

    def warn(self, member: str) -> None:
        rows = {"precision": "predicted", "recall": "true"}.get(self.name, "true or predicted")
        warn_undefined(
            f"{self.name} is undefined for a {member} with no {rows} positives, and is set to 0; "
            "zero_division chooses that value and silences this warning"
        )


PRECISION = Ratio("precision", 1, 1, 0)
RECALL = Ratio("recall", 1, 0, 1)
F1 = Ratio("f-score", 2, 1, 1)
JACCARD = Ratio("jaccard", 1, 1, 1)


def f_ratio(beta: float) -> Ratio:
    if beta == 0:
        return PRECISION
    squared = float(beta) * float(beta)
    return RECALL if math.isinf(squared) else Ratio("f-score", 1 + squared, 1, squared)


class Members:
    """The classes, or the distinct kinds of sample, that an average is over."""

    __slots__ = ("average", "counts", "weights")

    def __init__(self, counts: Floats, average: str | None) -> None:
        self.average = average
        self.counts = counts.sum(axis=0, keepdims=True) if average == "micro" else counts
        self.weights = support_of(counts) if average == "weighted" else None

    @classmethod
    def of_samples(cls, pair: LabelPair | IndicatorPair, labels: list[Any] | None) -> "Members":
        rows = pair.row_counts(labels)
        assert isinstance(pair, IndicatorPair)
        counts, weights = compiled.distinct_rows(rows, pair.host_weights)
        members = cls(counts, "samples")
        members.weights = weights
        return members

    def score(self, ratio: Ratio, zero_division: ZeroDivision, warns: bool = True) -> Any:
        """A float, or without an average an array."""
        _, hit, false_alarm, miss = ratio
        if self.average in ("binary", "micro"):
            cells = self.counts[0].tolist()
            total = hit * cells[TP] + false_alarm * cells[FP] + miss * cells[FN]
            return hit * cells[TP] / total if total else self._fill(ratio, zero_division, warns)
        counts = self.counts
        hits = hit * counts[:, TP]
        totals = counts.dot((hit, false_alarm, 0.0, miss))
        if np.count_nonzero(totals) == len(totals):
            values = hits / totals
        else:
            values = np.full(len(totals), self._fill(ratio, zero_division, warns))
            np.divide(hits, totals, out=values, where=totals != 0)
        return values if self.average is None else self._mean(values)

    def _fill(self, ratio: Ratio, zero_division: ZeroDivision, warns: bool) -> float:
        if zero_division != "warn":
            return float(zero_division)
        if warns:
            ratio.warn("sample" if self.average == "samples" else "class")
        return 0.0

    def _mean(self, values: Floats) -> float:
        """Over the members that are not NaN; equally weighted if they have no weight."""
        if self.weights is None and len(values):
            mean = float(np.add.reduce(values)) / len(values)
            if not math.isnan(mean):
                return mean
        defined = values == values
        for weights in (self.weights, defined):
            if weights is not None and (total := weights[defined].sum()):
                return float((values[defined] * weights[defined]).sum() / total)
        return math.nan


def members_of(
    pair: LabelPair | IndicatorPair, labels: ArrayLike, pos_label: Label | None, average: str | None
) -> Members:
    check_choice("average", average, ("binary", "macro", "micro", "weighted", "samples", None))
    check_pos_label(pos_label)
    wanted = label_list(labels)
    if average == "binary":
        return Members(_positive_counts(pair, pos_label), average)
    if pos_label not in (None, 1):
        warn(f"pos_label has no effect with average={average!r}; to score one class, use labels")
    if average == "samples":
        return Members.of_samples(pair, wanted)
    return Members(pair.class_counts(wanted), average)


def _positive_counts(pair: LabelPair | IndicatorPair, pos_label: Label | None) -> Floats:
    if isinstance(pair, LabelPair):
        results = pair.evaluate()
        found = pair.labels(results)
        if len(found) <= 2 and pos_label in found:
            position = found.index(pos_label)
            return results.counts[position : position + 1]
        if len(found) == 1:
            return pair.select(results, [pos_label])
        if len(found) == 2:
            raise ValueError(f"pos_label is {pos_label!r}, but the labels are {found}")
    raise ValueError(
        'average="binary" needs one label a row and at most two classes; '
        'use "macro", "micro", "weighted" or None'
    )
