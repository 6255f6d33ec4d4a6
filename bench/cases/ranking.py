"""Metrics and curves that sort the scores."""

from collections.abc import Iterator
from functools import partial

import cumetrics as cm
import numpy as np
from grid.inputs import Data
from grid.libraries import xgboost_call
from grid.recipes import sorted_auc
from harness.peers import FLOAT32_TOLERANCE, scikit_learn, torchmetrics
from harness.samples import Array, binary_sample
from harness.scale import Scale
from harness.table import Row
from harness.timing import Peer, best_time, cost, race

FIVE_METRICS = ["roc_auc", "average_precision", "eer", "break_even", "best_f1"]


def our_auc(labels: object, scores: object) -> float:
    return cm.binary(labels, scores, metrics=["roc_auc"])["roc_auc"]


def _auc_peers(labels: Array, scores: Array, numpy_target: float | None) -> list[Peer]:
    return [
        Peer("NumPy recipe", lambda: partial(sorted_auc, labels, scores), numpy_target),
        Peer(
            "XGBoost",
            partial(xgboost_call, Data(labels, scores), "auc"),
            tolerance=FLOAT32_TOLERANCE,
        ),
        torchmetrics(
            lambda m, y, s: m.classification.binary_auroc(s, y, validate_args=False), labels, scores
        ),
        scikit_learn(lambda m: m.roc_auc_score(labels, scores)),
    ]


def auc(scale: Scale) -> Iterator[Row]:
    """ROC AUC of 10 million rows."""
    labels, scores = binary_sample(scale.rows(1e7))
    ours = best_time(partial(our_auc, labels, scores), scale)
    yield from race(f"ROC AUC, {len(labels):,} rows", ours, _auc_peers(labels, scores, 8), scale)
    wide = labels.astype(np.int64)
    ours = best_time(partial(our_auc, wide, scores), scale)
    recipe = Peer("NumPy recipe", lambda: partial(sorted_auc, wide, scores), at_least=8)
    yield from race(f"ROC AUC, {len(labels):,} rows, int64 labels", ours, [recipe], scale)


def small_auc(scale: Scale) -> Iterator[Row]:
    """ROC AUC of 1,000 rows."""
    labels, scores = binary_sample(1000)
    ours = best_time(partial(our_auc, labels, scores), scale)
    yield from race("ROC AUC, 1,000 rows", ours, _auc_peers(labels, scores, None), scale)


def five_metrics(scale: Scale) -> Iterator[Row]:
    """Five ranking metrics together, beside AUC alone."""
    labels, scores = binary_sample(scale.rows(1e7))
    alone = best_time(partial(our_auc, labels, scores), scale)
    together = best_time(lambda: cm.binary(labels, scores, metrics=FIVE_METRICS), scale)
    case = f"AUC, AP, EER, break-even and best F1, {len(labels):,} rows"
    yield cost(case, together, "our AUC alone", alone, at_most=1.5)


def roc(scale: Scale) -> Iterator[Row]:
    """The ROC curve at every distinct score."""
    labels, scores = binary_sample(scale.rows(1e7))

    def rates() -> tuple[Array, Array]:
        curve = cm.binary(labels, scores, metrics=[], curves=["roc"]).curve("roc")
        return curve["fpr"], curve["tpr"]

    peers = [
        torchmetrics(
            lambda m, y, s: [
                rate.numpy() for rate in m.classification.binary_roc(s, y, validate_args=False)[:2]
            ],
            labels,
            scores,
            at_least=15,
        ),
        scikit_learn(lambda m: m.roc_curve(labels, scores, drop_intermediate=False)[:2]),
    ]
    yield from race(f"ROC curve, {len(labels):,} rows", best_time(rates, scale), peers, scale)
