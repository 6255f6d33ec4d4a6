"""The types of `_core.stand_in`. A table of counts has the columns tp, fp, tn and fn."""

import enum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._core import Context

_Floats = NDArray[np.float64]
_Host = NDArray[Any]
# Each metric's value, each metric's members, the classes, and their table of counts.
_ClassResults = tuple[list[float], list[_Floats], list[Any], _Floats]

UNLISTED: int

class Formula(enum.Enum):
    in_top = ...
    sum_is_off = ...
    class_hinge = ...
    class_brier = ...
    class_precision = ...
    clipped_class_loss = ...
    clipped_label_loss = ...
    poisson_deviance = ...
    gamma_deviance = ...
    row_auc = ...
    row_average_precision = ...
    label_ranking_precision = ...
    label_ranking_loss = ...
    coverage = ...
    dcg = ...
    ndcg = ...

class CountsCurve:
    def __init__(
        self, context: Context, y_true: object, y_score: object, weights: object, positive: float
    ) -> None: ...
    @property
    def positives(self) -> float: ...
    @property
    def negatives(self) -> float: ...
    def cells(self) -> list[_Floats]:
        """tn, fp, fn, tp and the thresholds."""
    def roc(self, thin: bool, /) -> list[_Floats]:
        """fpr, tpr and the thresholds."""
    def precision_recall(self, thin: bool, /) -> list[_Floats]:
        """Precision, recall and the thresholds, the last of which is infinite."""
    def detection_error(self, thin: bool, /) -> list[_Floats]:
        """fpr, fnr and the thresholds."""

def binary(
    context: Context,
    y_true: object,
    y_pred: object,
    weights: object,
    metrics: list[str],
    positive: float,
    threshold: float,
) -> tuple[float, float, float]:
    """The first metric, and the weights of the positives and of the negatives."""

def multiclass(
    context: Context,
    y_true: object,
    y_pred: object,
    weights: object,
    metrics: list[str],
    classes: list[Any],
) -> _ClassResults: ...
def confusion_matrix(
    context: Context,
    y_true: object,
    y_pred: object,
    weights: object,
    classes: list[Any],
    whole: bool,
) -> _Host:
    """int64 if `whole`, and otherwise float64."""

def multilabel(
    context: Context, y_true: object, y_pred: object, weights: object, metrics: list[str]
) -> _ClassResults: ...
def regression(
    context: Context, y_true: object, y_pred: object, weights: object, metrics: list[str]
) -> list[_Floats]:
    """For each metric, its value in each output."""

def row_mean(
    context: Context,
    y_true: object,
    y_pred: object,
    weights: object,
    formula: Formula,
    a: float,
    b: float,
) -> tuple[float, float, int]:
    """The mean, the weight that it is over, and how many rows the formula left out."""

def extent(context: Context, array: object, /) -> tuple[float, float]:
    """The lowest and the highest element; NaN if any is NaN."""

def two_values(context: Context, array: object, /) -> list[Any]:
    """The one or two distinct elements, ascending; empty if there are more, or NaN."""

def positions(context: Context, array: object, classes: list[Any], /) -> NDArray[np.float32]:
    """Each label's last position in `classes`, or UNLISTED. None in `classes` matches nothing."""

def factorize(text: NDArray[np.uint8], /) -> tuple[NDArray[np.int64], list[int]]:
    """A code for each row of bytes, from 0 by first appearance, and each code's first row."""

def add_to_cells(matrix: _Host, truth: _Host, prediction: _Host, weights: _Host | None) -> None:
    """Adds each row to an int64 or a float64 matrix, unless one of its positions is outside."""

def trapezoid(x: _Host, y: _Host, /) -> tuple[float, bool, bool]:
    """The signed area, whether x ever rises, and whether it ever falls."""

def dense_row_counts(context: Context, y_true: object, y_pred: object, /) -> _Floats: ...
def sparse_counts(
    true_starts: _Host,
    true_columns: _Host,
    predicted_starts: _Host,
    predicted_columns: _Host,
    width: int,
    weights: _Host | None,
    by_row: bool,
) -> _Floats:
    """The table of each column, or of each row; the latter takes no weights."""

def distinct_rows(counts: _Floats, weights: _Host | None) -> tuple[_Floats, _Floats]:
    """A table's distinct rows and the total weight of each. A row of weight zero counts nothing."""

def two_by_two(counts: _Floats, weights: _Host | None) -> _Floats:
    """Each row of a table, times its weight, as [[tn, fp], [fn, tp]]."""
