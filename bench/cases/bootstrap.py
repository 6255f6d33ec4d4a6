"""Bootstrap intervals, with cumetrics' default method and resampling."""

import math
import timeit
from collections.abc import Iterator
from functools import partial

import cumetrics as cm
import numpy as np
from grid.recipes import auc_interval
from harness.samples import Array, binary_sample, model_scores, regression_sample
from harness.scale import Scale
from harness.table import Row
from harness.timing import Call, Peer, Timing, best_time, cost, race


def our_interval(labels: object, scores: object, replicates: int) -> tuple[float, float]:
    report = cm.binary(
        labels, scores, metrics=["roc_auc"], ci=cm.Bootstrap(replicates), progress=False
    )
    return report.interval("roc_auc")


def _rapidstats_interval(labels: Array, scores: Array, replicates: int) -> Call:
    """In whichever of its modes a short trial finds faster."""
    import rapidstats

    def interval(mode: str, count: int) -> tuple[float, float]:
        # Version 0.4.2 crashes on 2,000 replicates in one chunk.
        bootstrap = rapidstats.Bootstrap(count, sampling_method=mode, seed=0, chunksize=500)
        low, _, high = bootstrap.roc_auc(labels, scores)
        return low, high

    def trial_seconds(mode: str) -> float:
        return min(timeit.repeat(partial(interval, mode, replicates // 50), number=1, repeat=2))

    return partial(interval, min(["poisson", "multinomial"], key=trial_seconds), replicates)


def _race(rows: int, replicates: int, numpy_target: float, scale: Scale) -> Iterator[Row]:
    job = (*binary_sample(rows), replicates)
    ours = best_time(partial(our_interval, *job), scale)
    low, high = ours.answer
    # Two independent 2.5% limits differ by about width / sqrt(replicates).
    tolerance = 5 * (high - low) / math.sqrt(replicates)
    peers = [
        Peer("NumPy, sorting once", lambda: partial(auc_interval, *job), numpy_target, tolerance),
        Peer("rapidstats, fastest mode", partial(_rapidstats_interval, *job), 20, tolerance),
    ]
    yield from race(f"Bootstrap AUC, {rows:,} rows x {replicates:,}", ours, peers, scale)


def auc(scale: Scale) -> Iterator[Row]:
    """An AUC interval from a million rows and 1,000 replicates."""
    return _race(scale.rows(1e6), 1000, 40, scale)


def small_auc(scale: Scale) -> Iterator[Row]:
    """An AUC interval from 10,000 rows and 10,000 replicates."""
    return _race(scale.rows(1e4), 10_000, 10, scale)


def costs(scale: Scale) -> Iterator[Row]:
    """Other metrics, clusters and comparisons, beside the AUC interval."""
    rows, replicates = scale.rows(1e6), 1000
    labels, scores = binary_sample(rows)
    models = {"a": scores, "b": model_scores(labels, seed=2), "c": model_scores(labels, seed=3)}
    ci = cm.Bootstrap(replicates)
    binary = partial(cm.binary, labels, scores, progress=False)
    calls: dict[str, Call] = {
        "AP": partial(binary, metrics=["average_precision"], ci=ci),
        "F1": partial(binary, metrics=["f1"], ci=ci),
        "RMSE": partial(
            cm.regression, *regression_sample(rows), metrics=["rmse"], ci=ci, progress=False
        ),
    }
    # On either side of the count at which the default resampling changes.
    for clusters in (rows // 100, rows // 5):
        ids = np.random.default_rng(0).integers(clusters, size=rows)
        calls[f"AUC in {clusters:,} clusters"] = partial(
            binary, metrics=["roc_auc"], ci=cm.Bootstrap(replicates, cluster=ids)
        )

    base = best_time(partial(our_interval, labels, scores, replicates), scale)

    def row(name: str, timing: Timing) -> Row:
        case = f"Bootstrap {name}, {rows:,} rows x {replicates:,}"
        return cost(case, timing, "our bootstrap AUC", base, at_most=3)

    for name, call in calls.items():
        yield row(name, best_time(call, scale))
    paired = best_time(
        lambda: cm.compare("binary", labels, models, metrics=["roc_auc"], ci=ci, progress=False),
        scale,
    )
    yield row(f"AUC, each of {len(models)} models", Timing(paired.seconds / len(models), None))
