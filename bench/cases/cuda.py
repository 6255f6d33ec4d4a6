"""The CUDA backend, on PyTorch tensors that are already on the GPU unless a row says otherwise."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial, wraps
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import cumetrics as cm
from grid.inputs import Data
from grid.libraries import xgboost_call
from harness.memory import device_held
from harness.peers import FLOAT32_TOLERANCE
from harness.samples import Array, binary_sample
from harness.scale import Scale
from harness.table import Row, duration
from harness.timing import Call, Peer, Timing, best_time, cost, race

from . import cuda_recipes as recipes
from .bootstrap import our_interval
from .memory import auc_bytes_a_row
from .ranking import our_auc
from .regression import our_errors, torchmetrics_errors

Case = Callable[[Scale], Iterator[Row]]

_DEVICE = "cuda"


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

    return [torch.from_numpy(array).to(_DEVICE) for array in arrays]


def _noise(*shape: int) -> Any:
    import torch

    return torch.randn(*shape, device=_DEVICE)


def _sample(rows: int) -> tuple[Any, Any]:
    """uint8 labels and float32 probabilities, made on the GPU."""
    labels = (_noise(rows) > 0.5).byte()
    return labels, _noise(rows).add_(labels).sub_(1).sigmoid_()


def _value(labels: object, scores: object, metric: str, backend: Any = "cuda") -> float:
    return cm.binary(labels, scores, metrics=[metric], backend=backend)[metric]


def _peer(name: str, call: Call, modules: str = "torch", at_least: float | None = None) -> Peer:
    def prepare() -> Call:
        for module in modules.split():
            import_module(module)
        return call

    return Peer(name, prepare, at_least, FLOAT32_TOLERANCE)


def _torchmetrics(function: str, *arguments: Any, at_least: float | None = None) -> Peer:
    def call() -> float:
        module = import_module("torchmetrics.functional.classification")
        return float(getattr(module, function)(*arguments, validate_args=False))

    return _peer("torchmetrics", call, "torchmetrics", at_least)


def _within(case: str, timing: Timing, seconds: float) -> Row:
    return Row(
        case,
        duration(timing.seconds),
        target=f"at most {duration(seconds)}",
        met=timing.seconds <= seconds,
    )


def _ranking(rows: int, scale: Scale, at_least: float | None) -> Iterator[Row]:
    labels, scores = sample = _sample(rows)
    peers = [
        _torchmetrics("binary_auroc", scores, labels, at_least=at_least),
        _peer("PyTorch recipe", partial(recipes.torch_auc, *sample), at_least=at_least),
        _peer("CuPy recipe", partial(recipes.cupy_auc, *sample), "cupy", at_least),
        _peer("cuML", partial(recipes.cuml_auc, *sample), "cuml", at_least),
        Peer(
            "XGBoost",
            lambda: xgboost_call(Data(*(own.cpu().numpy() for own in sample)), "auc", _DEVICE),
            at_least,
            FLOAT32_TOLERANCE,
        ),
        replace(
            _peer("a bare radix sort", partial(recipes.radix_sort, scores), "cupy"), tolerance=None
        ),
    ]
    yield from race(
        f"CUDA ROC AUC, {rows:,} rows", best_time(partial(our_auc, *sample), scale), peers, scale
    )
    ours = best_time(partial(_value, *sample, "average_precision"), scale)
    peer = _torchmetrics("binary_average_precision", scores, labels, at_least=at_least)
    yield from race(f"CUDA AP, {rows:,} rows", ours, [peer], scale)
    if at_least:
        both = partial(cm.binary, *sample, metrics=["roc_auc", "average_precision"])
        yield _within(f"CUDA AUC and AP, {rows:,} rows", best_time(both, scale), 3e-3)


@needs_gpu
def ranking(scale: Scale) -> Iterator[Row]:
    """Ranking metrics on the GPU, beside the peers there."""
    yield from _ranking(1000, scale, None)
    yield from _ranking(scale.rows(1e8), scale, 5)

    labels, scores = _sample(scale.rows(1e9))
    scores = scores.half()
    case = f"CUDA ROC AUC, {len(labels):,} float16 rows"
    ours = best_time(partial(our_auc, labels, scores), scale)
    yield _within(case, ours, 4e-3)
    yield from race(
        case,
        ours,
        [_peer("PyTorch recipe", partial(recipes.torch_counted_auc, labels, scores))],
        scale,
    )

    scores = _noise(scale.rows(5e4), 1000).softmax(1)
    labels, name = (scores.log() + _noise(*scores.shape)).argmax(1), "roc_auc_ovr_macro"
    call = partial(cm.multiclass, labels, scores, metrics=[name], confusion_matrix=False)
    yield _within(f"CUDA one-vs-rest AUC, {len(labels):,} x 1,000", best_time(call, scale), 5e-3)


@needs_gpu
def sums(scale: Scale) -> Iterator[Row]:
    """Confusion counts and regression errors of a billion rows, beside a copy on the device."""

    def beside_copy(case: str, ours: Timing, *arrays: Any) -> Row:
        # A copy moves each byte twice, so 80% of its bandwidth is 0.625 of its time.
        copy = partial(recipes.copy, [own.clone() for own in arrays], list(arrays))
        return cost(case, ours, "a copy of the inputs", best_time(copy, scale), at_most=0.625)

    labels, scores = _sample(scale.rows(1e9))
    case, ours = (
        f"CUDA F1, {len(labels):,} rows",
        best_time(partial(_value, labels, scores, "f1"), scale),
    )
    yield beside_copy(case, ours, labels, scores)
    yield from race(case, ours, [_torchmetrics("binary_f1_score", scores, labels)], scale)

    targets = _noise(len(scores)).add_(scores)
    case, ours = (
        f"CUDA MSE, MAE and R2, {len(labels):,} rows",
        best_time(partial(our_errors, targets, scores), scale),
    )
    yield beside_copy(case, ours, targets, scores)
    peer = _peer(
        "torchmetrics",
        lambda: torchmetrics_errors(import_module("torchmetrics.functional"), targets, scores),
        "torchmetrics",
    )
    yield from race(case, ours, [peer], scale)


@needs_gpu
def upload(scale: Scale) -> Iterator[Row]:
    """Host arrays on the GPU, beside the CPU at each size and beside the upload alone."""
    import torch

    for rows in map(scale.rows, (1e4, 1e5, 1e6, 1e7, 1e8)):
        sample = binary_sample(rows)
        case = f"CUDA ROC AUC with upload, {rows:,} rows"
        ours = best_time(partial(_value, *sample, "roc_auc"), scale)
        yield from race(
            case,
            ours,
            [_peer("our CPU backend", partial(_value, *sample, "roc_auc", "cpu"))],
            scale,
        )
    on_host = list(map(torch.from_numpy, sample))
    alone = best_time(partial(recipes.copy, on_gpu(*sample), on_host), scale)
    yield cost(case, ours, "the upload alone", alone, at_most=1.3)


@needs_gpu
def bootstrap(scale: Scale) -> Iterator[Row]:
    """An AUC interval from 10 million rows on the GPU."""
    labels, scores = _sample(scale.rows(1e7))
    ours = best_time(partial(our_interval, labels, scores, 1000), scale)
    yield _within(f"CUDA bootstrap AUC, {len(labels):,} rows x 1,000", ours, 25e-3)


@needs_gpu
def memory(scale: Scale) -> Iterator[Row]:
    """The GPU memory of AUC."""
    yield auc_bytes_a_row("GPU memory of ROC AUC", scale.rows(2e7), device_held)
