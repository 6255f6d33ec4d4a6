"""How many rows, or labels, are right."""

from ._calls import FN, TP, compiled, errors_of
from ._inputs import ArrayLike
from ._options import check_flag
from ._targets import IndicatorPair, LabelPair, read_pair


def _right_and_wrong(pair: LabelPair | IndicatorPair) -> tuple[float, float]:
    """The weights of the rows without and with an error."""
    if isinstance(pair, LabelPair):
        totals = pair.class_counts(None).sum(axis=0).tolist()
        return totals[TP], totals[FN]
    counts, weights = compiled.distinct_rows(pair.row_counts(None), pair.host_weights)
    right = errors_of(counts) == 0
    return float(weights[right].sum()), float(weights[~right].sum())


def accuracy_score(
    y_true: ArrayLike, y_pred: ArrayLike, *, normalize: bool = True, sample_weight: ArrayLike = None
) -> float:
    """The share of rows with every label right; without `normalize`, their total weight."""
    check_flag("normalize", normalize)
    right, wrong = _right_and_wrong(read_pair(y_true, y_pred, sample_weight, by_equality=True))
    return right / (right + wrong) if normalize else right


def zero_one_loss(
    y_true: ArrayLike, y_pred: ArrayLike, *, normalize: bool = True, sample_weight: ArrayLike = None
) -> float:
    """The share of rows with any label wrong; without `normalize`, their total weight."""
    check_flag("normalize", normalize)
    right, wrong = _right_and_wrong(read_pair(y_true, y_pred, sample_weight, by_equality=True))
    return 1 - right / (right + wrong) if normalize else wrong


def hamming_loss(y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike = None) -> float:
    """The share of labels that are wrong."""
    pair = read_pair(y_true, y_pred, sample_weight, by_equality=True)
    if isinstance(pair, LabelPair):
        right, wrong = _right_and_wrong(pair)
        return wrong / (right + wrong)
    rows, columns = pair.truth.shape
    if rows < columns:
        counts, weights = compiled.distinct_rows(pair.row_counts(None), pair.host_weights)
        return float((errors_of(counts) * weights).sum() / (columns * weights.sum()))
    counts = pair.class_counts(None)
    return float(errors_of(counts).sum() / counts.sum())
