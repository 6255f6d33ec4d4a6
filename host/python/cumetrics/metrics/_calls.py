"""The compiled calls on this thread's context. Each makes its own single-use DLPack capsules."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._arrays import numeric
from .._contexts import context_for
from .._core import Context

if TYPE_CHECKING:
    from .. import _stand_in as compiled
else:
    from .._core import stand_in as compiled

__all__ = ["compiled"]

# A NumPy array of numbers in native byte order, or any library's array on a GPU.
Array = Any
Floats = NDArray[np.float64]

# The columns of a table of counts.
TP, FP, TN, FN = range(4)


class ClassResults(NamedTuple):
    values: list[float]
    members: list[Floats]
    classes: list[Any]
    counts: Floats


def errors_of(counts: Floats) -> Floats:
    return counts[:, FP] + counts[:, FN]


def support_of(counts: Floats) -> Floats:
    return counts[:, TP] + counts[:, FN]


def _rows(truth: Array, prediction: Array, weights: Array) -> tuple[Context, Any, Any, Any]:
    return (
        context_for("auto", None),
        numeric(truth, "y_true"),
        numeric(prediction, "y_pred"),
        None if weights is None else numeric(weights, "sample_weight"),
    )


def binary(
    truth: Array, scores: Array, weights: Array, metric: str, positive: float, threshold: float = 0
) -> tuple[float, float, float]:
    return compiled.binary(*_rows(truth, scores, weights), [metric], positive, threshold)


def counts_curve(
    truth: Array, scores: Array, weights: Array, positive: float
) -> "compiled.CountsCurve":
    return compiled.CountsCurve(*_rows(truth, scores, weights), positive)


def multiclass(
    truth: Array, prediction: Array, weights: Array, metrics: list[str], classes: list[Any]
) -> ClassResults:
    return ClassResults(*compiled.multiclass(*_rows(truth, prediction, weights), metrics, classes))


def confusion_matrix(
    truth: Array, prediction: Array, weights: Array, classes: list[Any], whole: bool
) -> NDArray[Any]:
    return compiled.confusion_matrix(*_rows(truth, prediction, weights), classes, whole)


def multilabel(truth: Array, scores: Array, weights: Array, metrics: list[str]) -> ClassResults:
    return ClassResults(*compiled.multilabel(*_rows(truth, scores, weights), metrics))


def regression(truth: Array, prediction: Array, weights: Array, *metrics: str) -> list[Floats]:
    return compiled.regression(*_rows(truth, prediction, weights), list(metrics))


def row_mean(
    truth: Array,
    scores: Array,
    weights: Array,
    formula: "compiled.Formula",
    a: float = 0,
    b: float = np.nan,
) -> tuple[float, float, int]:
    """`b` is the value of a row where the formula is undefined; NaN leaves the row out."""
    return compiled.row_mean(*_rows(truth, scores, weights), formula, a, b)


def dense_row_counts(truth: Array, prediction: Array) -> Floats:
    return compiled.dense_row_counts(*_rows(truth, prediction, None)[:3])


def extent(array: Array) -> tuple[float, float]:
    return compiled.extent(context_for("auto", None), numeric(array, "an array"))


def two_values(array: Array) -> list[Any]:
    return compiled.two_values(context_for("auto", None), numeric(array, "an array"))


def positions(array: Array, classes: list[Any]) -> NDArray[np.float32]:
    return compiled.positions(context_for("auto", None), numeric(array, "an array"), classes)
