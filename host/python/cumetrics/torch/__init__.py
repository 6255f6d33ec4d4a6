"""Exact metrics over torch.distributed, and as a `torchmetrics.Metric`."""

from typing import TYPE_CHECKING, Any

from ._collective import compute

if TYPE_CHECKING:
    from ._metric import Metric

__all__ = ["Metric", "compute"]


def __getattr__(name: str) -> Any:
    # `compute` works without torchmetrics.
    if name != "Metric":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from ._metric import Metric

    return Metric
