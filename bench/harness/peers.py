"""Other libraries, at their fastest settings."""

import importlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import cumetrics as cm
import numpy as np

from .samples import Array
from .timing import Call, Peer

# What a peer that sums or answers in float32 can be held to.
FLOAT32_TOLERANCE = 1e-4


def scikit_learn(
    call: Callable[[Any], object], at_least: float | None = None, tolerance: float = 1e-9
) -> Peer:
    """`call` receives the module `sklearn.metrics`."""

    def prepare() -> Call:
        metrics = importlib.import_module("sklearn.metrics")
        return lambda: call(metrics)

    return Peer("scikit-learn", prepare, at_least, tolerance)


def torchmetrics(
    call: Callable[..., object],
    *arrays: Array,
    at_least: float | None = None,
    device: str = "cpu",
    note: str = "",
) -> Peer:
    """`call` receives the module `torchmetrics.functional`, then the arrays as tensors."""

    def prepare() -> Call:
        import torch

        functional = importlib.import_module("torchmetrics.functional")
        torch.set_num_threads(cm.info()["threads"])
        tensors = [torch.from_numpy(array).to(device) for array in arrays]
        return lambda: call(functional, *tensors)

    name = f"torchmetrics, {note}" if note else "torchmetrics"
    return Peer(name, prepare, at_least, FLOAT32_TOLERANCE)


def one_read(*arrays: Array) -> Peer:
    """The limit for anything that looks at every input: a maximum, on every core if that helps."""

    def prepare() -> Call:
        threads = cm.info()["threads"]
        if sum(array.nbytes for array in arrays) < 4e6:
            return lambda: [array.view(np.uint8).max() for array in arrays]
        pool = ThreadPoolExecutor(threads)
        parts = [part.view(np.uint8) for array in arrays for part in np.array_split(array, threads)]
        return lambda: list(pool.map(np.max, parts))

    return Peer("one read of the inputs", prepare, tolerance=None)
