"""Metrics of the confusion counts."""

from collections.abc import Iterator

import cumetrics as cm
import numpy as np
from harness.peers import one_read, scikit_learn, torchmetrics
from harness.samples import binary_sample
from harness.scale import Scale
from harness.table import Row
from harness.timing import best_time, race


def f1(scale: Scale) -> Iterator[Row]:
    """F1 of 10 million int64 labels and predictions."""
    return _f1(scale.rows(1e7), scale, large=True)


def small_f1(scale: Scale) -> Iterator[Row]:
    """F1 of 1,000 rows."""
    return _f1(1000, scale, large=False)


def _f1(rows: int, scale: Scale, *, large: bool) -> Iterator[Row]:
    labels, scores = binary_sample(rows)
    truth, predicted = labels.astype(np.int64), (scores >= 0.5).astype(np.int64)
    ours = best_time(lambda: cm.binary(truth, predicted, metrics=["f1"])["f1"], scale)
    peers = [
        torchmetrics(
            lambda m, y, p: m.classification.binary_f1_score(p, y, validate_args=False),
            truth,
            predicted,
            at_least=20 if large else None,
            note="labels unchecked",
        ),
        torchmetrics(
            lambda m, y, p: m.classification.binary_f1_score(p, y),
            truth,
            predicted,
            at_least=20 if large else None,
        ),
        scikit_learn(lambda m: m.f1_score(truth, predicted)),
    ]
    if large:
        peers.append(one_read(truth, predicted))
    yield from race(f"F1, {rows:,} int64 rows", ours, peers, scale)
