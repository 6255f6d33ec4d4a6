"""Exact, fast classification and regression metrics, on the CPU or a CUDA GPU."""

from ._catalog import MetricInfo, catalog
from ._contexts import release_memory
from ._core import BackendError, InputError, info
from ._evaluate import binary, compare, regression
from ._intervals import Bootstrap, DeLong
from ._labels import Coded
from ._report import Comparison, Estimate, Report, UndefinedMetricWarning

__all__ = [
    "BackendError",
    "Bootstrap",
    "Coded",
    "Comparison",
    "DeLong",
    "Estimate",
    "InputError",
    "MetricInfo",
    "Report",
    "UndefinedMetricWarning",
    "binary",
    "catalog",
    "compare",
    "info",
    "regression",
    "release_memory",
]
