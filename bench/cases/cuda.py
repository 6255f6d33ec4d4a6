"""The CUDA backend, on PyTorch tensors that are already on the GPU unless a row says otherwise."""

from collections.abc import Callable, Iterator
from functools import partial, wraps
from importlib.util import find_spec
from typing import Any

import cumetrics as cm
from harness.memory import device_held
from harness.peers import torchmetrics
from harness.samples import Array, binary_sample, regression_sample
from harness.scale import Scale
from harness.table import Row
from harness.timing import Peer, best_time, cost, race

from .bootstrap import our_interval
from .memory import auc_bytes_a_row
from .ranking import FIVE_METRICS, our_auc
from .regression import our_errors, torchmetrics_errors

Case = Callable[[Scale], Iterator[Row]]

_torchmetrics = partial(torchmetrics, device="cuda", note="on the GPU")


def needs_gpu(case: Case) -> Case:
    @wraps(case)
    def guarded(scale: Scale) -> Iterator[Row]:
        if not cm.info()["gpu"]:
            yield Row(f"CUDA {case.__name__}", "not run: no GPU")
        elif not find_spec("torch"):
            yield Row(f"CUDA {case.__name__}", "not run: no PyTorch")
        else:
            yield from case(scale)

    return guarded


def on_gpu(*arrays: Array) -> list[Any]:
    import torch

    return [torch.from_numpy(array).cuda() for array in arrays]


def _value(labels: object, scores: object, metric: str, backend: Any = "cuda") -> float:
    return cm.binary(labels, scores, metrics=[metric], backend=backend)[metric]


def _torchmetrics_value(name: str, module: Any, labels: Any, scores: Any) -> float:
    return float(getattr(module.classification, name)(scores, labels, validate_args=False))


def _binary(rows: int, scale: Scale) -> Iterator[Row]:
    sample = binary_sample(rows)
    labels, scores = on_gpu(*sample)
    for title, metric, function in (
        ("ROC AUC", "roc_auc", "binary_auroc"),
        ("AP", "average_precision", "binary_average_precision"),
        ("F1", "f1", "binary_f1_score"),
    ):
        ours = best_time(partial(_value, labels, scores, metric), scale)
        peer = _torchmetrics(partial(_torchmetrics_value, function), *sample)
        yield from race(f"CUDA {title}, {rows:,} rows", ours, [peer], scale)

    alone = best_time(partial(our_auc, labels, scores), scale)
    together = best_time(partial(cm.binary, labels, scores, metrics=FIVE_METRICS), scale)
    yield cost(f"CUDA, five ranking metrics, {rows:,} rows", together, "our AUC alone", alone, None)

    uploaded = best_time(partial(_value, *sample, "roc_auc"), scale)
    cpu = Peer("our CPU backend", lambda: partial(_value, *sample, "roc_auc", "cpu"))
    yield from race(f"CUDA ROC AUC with upload, {rows:,} rows", uploaded, [cpu], scale)


@needs_gpu
def metrics(scale: Scale) -> Iterator[Row]:
    """Binary and regression metrics on the GPU, beside torchmetrics there."""
    for rows in (1000, scale.rows(1e7), scale.rows(1e8)):
        yield from _binary(rows, scale)
        sample = regression_sample(rows)
        ours = best_time(partial(our_errors, *on_gpu(*sample)), scale)
        peer = _torchmetrics(torchmetrics_errors, *sample)
        yield from race(f"CUDA MSE, MAE and R2, {rows:,} rows", ours, [peer], scale)


@needs_gpu
def bootstrap(scale: Scale) -> Iterator[Row]:
    """An AUC interval from 10 million rows on the GPU, beside the CPU."""
    rows, replicates = scale.rows(1e7), 1000
    labels, scores = binary_sample(rows)
    gpu_labels, gpu_scores = on_gpu(labels, scores)
    ours = best_time(partial(our_interval, gpu_labels, gpu_scores, replicates), scale)
    cpu = Peer("our CPU backend", lambda: partial(our_interval, labels, scores, replicates))
    yield from race(f"CUDA bootstrap AUC, {rows:,} rows x {replicates:,}", ours, [cpu], scale)


@needs_gpu
def memory(scale: Scale) -> Iterator[Row]:
    """The GPU memory of AUC."""
    yield auc_bytes_a_row("GPU memory of ROC AUC", scale.rows(2e7), device_held)
