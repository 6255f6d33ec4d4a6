"""Exact, fast classification and regression metrics, on the CPU or a CUDA GPU."""

from ._accumulator import Accumulator
from ._catalog import MetricInfo, catalog
from ._communicator import Communicator
from ._comparison import Comparison
from ._contexts import release_memory
from ._core import BackendError, InputError, info
from ._estimate import Estimate, UndefinedMetricWarning
from ._evaluate import binary, compare, from_confusion, multiclass, multilabel, regression
from ._intervals import Bootstrap, DeLong
from ._labels import Coded
from ._report import Report

__all__ = [
    "Accumulator",
    "BackendError",
    "Bootstrap",
    "Coded",
    "Communicator",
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
    "from_confusion",
    "info",
    "multiclass",
    "multilabel",
    "regression",
    "release_memory",
]
