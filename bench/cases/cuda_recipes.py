"""The fastest plain PyTorch and CuPy that we know, and the limits of the card. Each call waits."""

from typing import Any


def torch_auc(labels: Any, scores: Any) -> float:
    """Sort each class, then count the negatives below and not above each positive."""
    import torch

    is_positive = labels.view(torch.bool)
    positives, negatives = scores[is_positive].sort()[0], scores[~is_positive].sort()[0]
    below = torch.searchsorted(negatives, positives).sum()
    not_above = torch.searchsorted(negatives, positives, right=True).sum()
    return int(below + not_above) / (2 * len(positives) * len(negatives))


def torch_counted_auc(labels: Any, scores: Any) -> float:
    """For float16 scores from 0 to 1, whose bits rise with them."""
    import torch

    cells = scores.view(torch.int16) * 2 + labels
    negatives, positives = torch.bincount(cells, minlength=1 << 15).double().view(-1, 2).T
    below = negatives.cumsum(0) - negatives / 2
    return float(positives @ below / (positives.sum() * negatives.sum()))


def cupy_auc(labels: Any, scores: Any) -> float:
    import cupy

    is_positive, bits = cupy.from_dlpack(labels) == 1, cupy.from_dlpack(scores).view(cupy.uint32)
    positives, negatives = bits[is_positive], bits[~is_positive]
    positives.sort()
    negatives.sort()
    ranks = sum(
        int(cupy.searchsorted(negatives, positives, side).sum()) for side in ("left", "right")
    )
    return ranks / (2 * len(positives) * len(negatives))


def cuml_auc(labels: Any, scores: Any) -> float:
    import cuml.metrics
    import cupy

    return float(cuml.metrics.roc_auc_score(*map(cupy.from_dlpack, (labels, scores))))


def radix_sort(scores: Any) -> None:
    """CuPy hands integers to Thrust, and so to CUB's radix sort. It sorts a copy."""
    import cupy

    cupy.sort(cupy.from_dlpack(scores).view(cupy.uint32))
    cupy.cuda.get_current_stream().synchronize()


def copy(targets: list[Any], sources: list[Any]) -> None:
    import torch

    for target, source in zip(targets, sources, strict=True):
        target.copy_(source)
    torch.cuda.synchronize()
