"""True and predicted labels read as a pair, and their tables of counts."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _calls
from ._calls import TN, TP, Array, ClassResults, Floats, compiled
from ._inputs import (
    ArrayLike,
    check_rows,
    check_width,
    has_zero,
    is_sparse,
    on_host,
    read_weights,
)
from ._labels import Labels, indicator_values, is_zero_one, read_labels


class LabelPair:
    """One label a row. Text is coded by its position among the sorted labels of both vectors."""

    __slots__ = ("names", "prediction", "truth", "weights")

    def __init__(self, truth: Labels, prediction: Labels, weights: Array) -> None:
        self.truth, self.prediction, self.weights = truth.values, prediction.values, weights
        self.names: list[str] | None = None
        if truth.names is None and prediction.names is None:
            return
        if truth.names is None or prediction.names is None:
            raise ValueError("the true and the predicted labels mix text with numbers")
        self.names = sorted({*truth.names, *prediction.names})
        self.truth = truth.positions(self.names)
        self.prediction = prediction.positions(self.names)

    def evaluate(self, *metrics: str) -> ClassResults:
        """Over every label that occurs; by itself the core passes over rows of weight zero."""
        rows = self.truth, self.prediction
        classes = _calls.multiclass(*rows, None, [], []).classes if has_zero(self.weights) else []
        return _calls.multiclass(*rows, self.weights, list(metrics), classes)

    def labels(self, results: ClassResults) -> list[Any]:
        return self.names or results.classes

    def class_counts(self, labels: list[Any] | None) -> Floats:
        results = self.evaluate()
        return results.counts if labels is None else self.select(results, labels)

    def select(self, results: ClassResults, labels: list[Any]) -> Floats:
        """A label that does not occur has only true negatives."""
        absent = np.zeros((1, 4))
        absent[0, TN] = results.counts[0].sum()
        index = {label: i for i, label in enumerate(self.labels(results))}
        return np.concatenate([results.counts, absent])[[index.get(x, -1) for x in labels]]

    def row_counts(self, labels: list[Any] | None) -> Floats:
        raise ValueError("results by sample need indicator matrices, not one label a row")


class IndicatorPair:
    """Two 0/1 matrices of one shape: both dense, or both sparse rows without stored zeros."""

    __slots__ = ("prediction", "truth", "weights")

    def __init__(self, truth: Array, prediction: Array, weights: Array) -> None:
        self.truth, self.prediction, self.weights = truth, prediction, weights

    @property
    def host_weights(self) -> NDArray[Any] | None:
        return None if self.weights is None else on_host(self.weights)

    def class_counts(self, labels: list[Any] | None) -> Floats:
        if is_sparse(self.truth):
            counts = _sparse_counts(self.truth, self.prediction, self.host_weights, by_row=False)
        else:
            counts = _calls.multilabel(self.truth, self.prediction, self.weights, []).counts
        return counts if labels is None else counts[self._columns(labels)]

    def row_counts(self, labels: list[Any] | None) -> Floats:
        """Unweighted."""
        truth, prediction = self.truth, self.prediction
        if labels is not None:
            columns = self._columns(labels)
            truth, prediction = truth[:, columns], prediction[:, columns]
        if is_sparse(truth):
            return _sparse_counts(truth, prediction, None, by_row=True)
        return _calls.dense_row_counts(truth, prediction)

    def _columns(self, labels: list[Any]) -> list[int]:
        width = self.truth.shape[1]
        if not labels or not all(label in range(width) for label in labels):
            raise ValueError(f"labels must be columns of the indicators, from 0 to {width - 1}")
        return list(map(int, labels))


def _sparse_counts(truth: Any, prediction: Any, weights: Array, *, by_row: bool) -> Floats:
    patterns = truth.indptr, truth.indices, prediction.indptr, prediction.indices
    return compiled.sparse_counts(*patterns, truth.shape[1], weights, by_row)


def _read_sparse(matrix: Any, argument: str) -> Any:
    if matrix.ndim != 2 or matrix.shape[1] < 2:
        raise TypeError(f"{argument} is sparse, which only an indicator matrix may be")
    if matrix.shape[0] == 0:
        raise ValueError(f"{argument} has no rows")
    matrix = matrix.get().tocsr() if hasattr(matrix, "__cuda_array_interface__") else matrix.tocsr()
    values = indicator_values(matrix.data, argument) if matrix.nnz else []
    if len(values) == 2 and 0 not in values:
        raise ValueError(f"{argument} is no indicator: it contains more than two values")
    if 0 in values or not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
    return matrix


def read_indicator(values: ArrayLike, argument: str) -> Labels:
    """As `read_labels`, but a sparse indicator is made dense."""
    if is_sparse(values):
        values = _read_sparse(values, argument).astype(bool).toarray()
    return read_labels(values, argument)


def read_pair(
    y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike, *, by_equality: bool = False
) -> LabelPair | IndicatorPair:
    """An indicator of other values than 0 and 1 is true where it is not 0. With `by_equality`,
    all that such a pair preserves is where its matrices differ."""
    sparse = is_sparse(y_true) and is_sparse(y_pred)
    if sparse:
        truth = Labels(_read_sparse(y_true, "y_true"))
        prediction = Labels(_read_sparse(y_pred, "y_pred"))
    else:
        truth, prediction = read_indicator(y_true, "y_true"), read_indicator(y_pred, "y_pred")
    actual, predicted = truth.values, prediction.values
    rows = actual.shape[0]
    check_rows(predicted, "y_pred", rows)
    weights = read_weights(sample_weight, rows)
    if actual.ndim == predicted.ndim == 1:
        return LabelPair(truth, prediction, weights)
    if actual.ndim != predicted.ndim:
        raise ValueError("one of y_true and y_pred has one label a row, and the other a matrix")
    check_width(predicted, "y_pred", actual.shape[1])
    if not sparse:
        values = indicator_values(actual, "y_true") + indicator_values(predicted, "y_pred")
        if not is_zero_one(values):
            actual, predicted = (
                (actual != predicted, actual != actual)
                if by_equality
                else (actual != 0, predicted != 0)
            )
    return IndicatorPair(actual, predicted, weights)


def read_label_pair(y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike) -> LabelPair:
    truth, prediction = read_labels(y_true, "y_true"), read_labels(y_pred, "y_pred")
    if truth.values.ndim != 1 or prediction.values.ndim != 1:
        raise ValueError("y_true and y_pred must have one label a row, not a matrix")
    rows = truth.values.shape[0]
    check_rows(prediction.values, "y_pred", rows)
    return LabelPair(truth, prediction, read_weights(sample_weight, rows))


def count_dtype(pair: LabelPair | IndicatorPair, counts: Floats) -> type[np.int64 | np.float64]:
    """scikit-learn's counts by class are floats under weights, or if no label at all is right."""
    if pair.weights is not None:
        return np.float64
    if isinstance(pair, IndicatorPair) or counts[:, TP].any():
        return np.int64
    return np.int64 if pair.class_counts(None)[:, TP].any() else np.float64
