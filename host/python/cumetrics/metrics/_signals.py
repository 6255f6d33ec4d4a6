"""Warnings and errors of scikit-learn's own classes, so that filters and handlers carry over."""

import importlib
import sys
import warnings
from types import FrameType

from .. import UndefinedMetricWarning


class InvalidParameterError(ValueError, TypeError):
    """Raised where scikit-learn is not loaded, so that nobody can be catching its class."""


def invalid(argument: str, value: object, expected: str) -> Exception:
    """The error for an argument of the wrong type or outside its range."""
    theirs = sys.modules.get("sklearn.utils._param_validation")
    error: type[Exception] = getattr(theirs, "InvalidParameterError", InvalidParameterError)
    return error(f"{argument} is {value!r}; it must be {expected}")


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """Warn at the line that called into this package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def warn_undefined(message: str) -> None:
    try:
        category = importlib.import_module("sklearn.exceptions").UndefinedMetricWarning
    except ImportError:
        category = UndefinedMetricWarning
    warn(message, category)
