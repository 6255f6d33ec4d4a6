"""Accumulators: many small batches, one long stream, and several ranks."""

import multiprocessing
import os
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import cumetrics as cm
import numpy as np
from harness.memory import extra_bytes, host_peak
from harness.peers import FLOAT32_TOLERANCE
from harness.samples import Array, binary_sample
from harness.scale import Scale
from harness.table import Row, duration
from harness.timing import Call, Peer, best_time, race

from .cuda import needs_gpu, on_gpu

EPOCH_METRICS = ["roc_auc", "average_precision", "f1", "log_loss"]
_STREAM_BATCH = 1_000_000

Batches = list[tuple[Any, Any]]


def _our_epoch(acc: cm.Accumulator, batches: Batches) -> list[float]:
    acc.reset()
    for labels, scores in batches:
        acc.update(labels, scores)
    return list(acc.compute().values())[:3]


def _metric_epoch(metric: Any, batches: Batches) -> list[float]:
    metric.reset()
    for labels, scores in batches:
        metric.update(scores, labels)
    values = metric.compute()
    return [float(values[name]) for name in EPOCH_METRICS[:3]]


def _collection_epoch(batches: Batches) -> Call:
    import torch
    from torchmetrics import MetricCollection
    from torchmetrics.classification import BinaryAUROC, BinaryAveragePrecision, BinaryF1Score

    torch.set_num_threads(cm.info()["threads"])
    kinds = (BinaryAUROC, BinaryAveragePrecision, BinaryF1Score)
    metrics = {
        name: kind(validate_args=False) for name, kind in zip(EPOCH_METRICS, kinds, strict=False)
    }
    return partial(_metric_epoch, MetricCollection(metrics), batches)


def epoch(scale: Scale) -> Iterator[Row]:
    """An epoch of 10,000 batches of 1,024 rows, as PyTorch tensors."""
    count = max(scale.rows(10_240_000) // 1024, 1)
    case = f"AUC, AP, F1 and log loss, {count:,} batches of 1,024"
    if not find_spec("torchmetrics"):
        yield Row(case, "not run: no torchmetrics")
        return
    import torch
    from cumetrics.torch import Metric

    labels, scores = map(torch.from_numpy, binary_sample(1024 * count))
    batches = list(zip(labels.long().split(1024), scores.split(1024), strict=True))
    ours = partial(_our_epoch, cm.Accumulator("binary", metrics=EPOCH_METRICS), batches)
    wrapped = partial(_metric_epoch, Metric("binary", EPOCH_METRICS), batches)
    for title, call, target in ((case, ours, 15), (f"{case}, as a Metric", wrapped, None)):
        name = "torchmetrics, without log loss"
        peer = Peer(name, partial(_collection_epoch, batches), target, FLOAT32_TOLERANCE)
        yield from race(title, best_time(call, scale), [peer], scale)


def _stream(labels: Array, scores: Array, passes: int) -> Batches:
    cuts = range(_STREAM_BATCH, len(labels), _STREAM_BATCH)
    return passes * list(zip(np.split(labels, cuts), np.split(scores, cuts), strict=True))


def _our_stream(labels: Array, scores: Array, passes: int) -> float:
    acc = cm.Accumulator("binary", metrics=["roc_auc"])
    for batch in _stream(labels, scores, passes):
        acc.update(*batch)
    return float(acc.compute()["roc_auc"])


def _bincount_stream(labels: Array, scores: Array, passes: int) -> float:
    """The bits of a score that is not negative order as it does."""
    counts = np.zeros(2**17, np.int64)
    for own_labels, own_scores in _stream(labels, scores, passes):
        keys = own_scores.view(np.uint16).astype(np.intp)
        keys <<= 1
        keys |= own_labels
        counts += np.bincount(keys, minlength=len(counts))
    negatives, positives = counts.reshape(-1, 2).T.astype(np.float64)
    below = np.cumsum(negatives) - negatives / 2
    return float(positives @ below / (positives.sum() * negatives.sum()))


def float16_stream(scale: Scale) -> Iterator[Row]:
    """The AUC of a billion float16 scores, in batches of a million."""
    labels, scores = binary_sample(scale.rows(5e7))
    scores, passes = scores.astype(np.float16), 20
    case = f"ROC AUC of {passes * len(labels):,} float16 scores, streamed"
    ours = best_time(partial(_our_stream, labels, scores, passes), scale)
    loop = Peer("NumPy bincount loop", lambda: partial(_bincount_stream, labels, scores, passes), 5)
    yield from race(case, ours, [loop], scale)
    peak = extra_bytes(partial(_our_stream, passes=passes), [labels, scores])
    yield Row(f"Memory of {case}", f"{peak / 1e6:.0f} MB", target="under 100 MB", met=peak < 100e6)


def _rank_auc(labels: Array, scores: Array) -> None:
    from cumetrics.torch import compute

    acc = cm.Accumulator("binary", metrics=EPOCH_METRICS, threads=1)
    for batch in _stream(labels, scores, 1):
        acc.update(*batch)
    compute(acc)


def _rank_peak(folder: str, ranks: int, rank: int) -> int:
    import torch.distributed as dist

    os.environ["GLOO_SOCKET_IFNAME"] = "lo"
    dist.init_process_group("gloo", Path(folder, "store").as_uri(), world_size=ranks, rank=rank)
    try:
        return host_peak(_rank_auc, [np.load(f"{folder}/{rank}-{i}.npy") for i in range(2)])
    finally:
        dist.destroy_process_group()


def rank_memory(scale: Scale) -> Iterator[Row]:
    """The peak memory of each of 1, 2 and 4 gloo ranks that share 40 million rows."""
    rows, last = scale.rows(4e7), None
    if not find_spec("torch"):
        yield Row("Memory of a rank", "not run: no PyTorch")
        return
    sample = binary_sample(rows)
    for ranks in (1, 2, 4):
        with tempfile.TemporaryDirectory() as folder:
            for i, array in enumerate(sample):
                for rank, shard in enumerate(np.array_split(array, ranks)):
                    np.save(f"{folder}/{rank}-{i}.npy", shard)
            with ProcessPoolExecutor(ranks, multiprocessing.get_context("spawn")) as pool:
                peak = max(pool.map(partial(_rank_peak, folder, ranks), range(ranks)))
        yield Row(
            f"Memory of a rank, {rows:,} rows over {ranks}",
            f"{peak / 1e6:.0f} MB",
            target="less than with fewer ranks",
            met=None if last is None else peak < last,
        )
        last = peak


@needs_gpu
def update(scale: Scale) -> Iterator[Row]:
    """The host's time in `update` for 4,096 rows on the GPU."""
    labels, scores = on_gpu(*binary_sample(4096))
    acc = cm.Accumulator("binary", metrics=EPOCH_METRICS)
    # Few enough batches that the driver's queue never fills.
    batches, times = 200, []
    for _ in range(max(2, round(20 * scale.seconds))):
        acc.reset()
        start = time.perf_counter()
        for _ in range(batches):
            acc.update(labels, scores)
        times.append(time.perf_counter() - start)
        acc.compute()
    yield Row("CUDA update of 4,096 rows, host time", duration(min(times) / batches))
