"""Exact metrics of a partitioned data frame, on a Dask cluster or in this process."""

from ._evaluate import evaluate

__all__ = ["evaluate"]
