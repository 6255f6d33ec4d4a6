"""Confusion matrices, and the scores that read a whole one."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _calls
from ._calls import TP, compiled, support_of
from ._inputs import ArrayLike, dtype_of, label_list, on_host
from ._labels import Labels, classes_of
from ._options import check_choice, check_flag, check_real, is_real
from ._signals import invalid, warn, warn_undefined
from ._targets import IndicatorPair, LabelPair, count_dtype, read_label_pair, read_pair

# The core is as quick up to the first, and refuses a matrix beyond the second.
_FEW_CELLS, _MOST_CELLS = 64**2, 2**28


def _warn_if_one_class(classes: int) -> None:
    if classes == 1:
        warn("there is only one class, so the confusion matrix is 1 x 1; list the others in labels")


def _matrix(pair: LabelPair, labels: ArrayLike) -> NDArray[Any]:
    """Rows with a true or a predicted label outside `labels` are left out."""
    whole = pair.weights is None or dtype_of(pair.weights).kind != "f"
    truth, prediction = Labels(pair.truth, pair.names), Labels(pair.prediction, pair.names)
    wanted = label_list(labels)
    results = pair.evaluate()
    if wanted is not None and set(truth.code_of(wanted)).isdisjoint(classes_of(Labels(pair.truth))):
        raise ValueError("none of labels occurs among the true labels")
    classes = pair.labels(results) if wanted is None else wanted
    size = len(classes)
    _warn_if_one_class(size)
    mostly_empty = max(pair.truth.shape[0], _FEW_CELLS) < size * size <= _MOST_CELLS
    if wanted is None and not mostly_empty:
        return _calls.confusion_matrix(
            pair.truth, pair.prediction, pair.weights, results.classes, whole
        )
    rows = truth.positions(classes), prediction.positions(classes)
    if not mostly_empty:
        codes = [*range(size), compiled.UNLISTED]
        return _calls.confusion_matrix(*rows, pair.weights, codes, whole)[:-1, :-1].copy()
    # The core would write every cell; these zeros cost nothing until a row lands in their page.
    matrix = np.zeros((size, size), np.int64 if whole else np.float64)
    compiled.add_to_cells(matrix, *rows, None if pair.weights is None else on_host(pair.weights))
    return matrix


def confusion_matrix(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike = None,
    sample_weight: ArrayLike = None,
    normalize: str | None = None,
) -> NDArray[Any]:
    """The weight of each true class (a row) that is predicted as each class (a column).

    `normalize` divides by the sum of each row ("true"), of each column ("pred") or of "all".
    """
    check_choice("normalize", normalize, ("true", "pred", "all", None))
    matrix = _matrix(read_label_pair(y_true, y_pred, sample_weight), labels)
    if normalize is None:
        return matrix
    sums = matrix.sum(axis={"true": 1, "pred": 0, "all": None}[normalize], keepdims=True)
    return np.asarray(matrix / np.where(sums == 0, 1, sums))


def multilabel_confusion_matrix(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike = None,
    labels: ArrayLike = None,
    samplewise: bool = False,
) -> NDArray[Any]:
    """[[tn, fp], [fn, tp]] for each class against the rest, or for each row if `samplewise`."""
    check_flag("samplewise", samplewise)
    pair = read_pair(y_true, y_pred, sample_weight)
    wanted = label_list(labels)
    counts = pair.row_counts(wanted) if samplewise else pair.class_counts(wanted)
    if samplewise and isinstance(pair, IndicatorPair):
        weights = pair.host_weights
        whole = weights is None or weights.dtype.kind != "f"
        matrices = compiled.two_by_two(counts, weights)
        return matrices.astype(np.int64) if whole else matrices
    return compiled.two_by_two(counts, None).astype(count_dtype(pair, counts), copy=False)


def balanced_accuracy_score(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike = None, adjusted: bool = False
) -> float:
    """The mean recall of the classes that occur; `adjusted` rescales it so that chance is 0."""
    check_flag("adjusted", adjusted)
    counts = read_label_pair(y_true, y_pred, sample_weight).class_counts(None)
    _warn_if_one_class(len(counts))
    support = support_of(counts)
    occurs = support > 0
    if not occurs.all():
        warn("some classes have no true rows, and are left out of the balanced accuracy")
    recalls = counts[occurs, TP] / support[occurs]
    chance = 1 / len(recalls) if adjusted else 0
    return float((recalls.mean() - chance) / (1 - chance))


def matthews_corrcoef(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike = None
) -> float:
    """The correlation between true and predicted classes; 0 where either is constant."""
    results = read_label_pair(y_true, y_pred, sample_weight).evaluate("mcc")
    _warn_if_one_class(len(results.classes))
    return 0.0 if math.isnan(results.values[0]) else results.values[0]


def cohen_kappa_score(
    y1: ArrayLike,
    y2: ArrayLike,
    *,
    labels: ArrayLike = None,
    weights: str | None = None,
    sample_weight: ArrayLike = None,
    replace_undefined_by: float = np.nan,
) -> float:
    """The agreement of two raters beyond chance.

    `weights` makes a disagreement cost the "linear" or "quadratic" distance between the classes.
    """
    check_choice("weights", weights, ("linear", "quadratic", None))
    if not (is_real(replace_undefined_by) and math.isnan(replace_undefined_by)):
        check_real("replace_undefined_by", replace_undefined_by, -1, 1)
    matrix = _matrix(read_label_pair(y1, y2, sample_weight), labels).astype(np.float64, copy=False)
    positions = np.arange(len(matrix), dtype=np.float64)
    gaps = np.subtract.outer(positions, positions)
    costs = np.abs(gaps) if weights == "linear" else gaps * gaps if weights else gaps != 0
    total = matrix.sum()
    # einsum, unlike a product of matrices, does not wake BLAS's threads.
    shares = matrix.sum(axis=0) / (total or 1)
    by_chance = (matrix.sum(axis=1) * np.einsum("ij,j->i", costs, shares)).sum()
    if by_chance == 0:
        warn_undefined(
            f"kappa is undefined unless the raters use two labels, and is set to "
            f"{replace_undefined_by}; replace_undefined_by chooses that value"
        )
        return replace_undefined_by
    return float(1 - np.einsum("ij,ij->", costs, matrix) / by_chance)


def _ratio_replacements(value: Any) -> tuple[float, float]:
    if not isinstance(value, dict):
        if not (is_real(value) and (value == 1 or math.isnan(value))):
            raise invalid("replace_undefined_by", value, "1, NaN or a dictionary")
        return value, value
    positive, negative = value.get("LR+", ""), value.get("LR-", "")
    if (
        not (is_real(positive) and is_real(negative))
        or positive < 1
        or negative < 0
        or negative > 1
    ):
        raise ValueError(
            f'replace_undefined_by is {value!r}; it must map "LR+" to at least 1 and "LR-" to a '
            "number from 0 to 1, or either to NaN"
        )
    return positive, negative


def class_likelihood_ratios(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike = None,
    sample_weight: ArrayLike = None,
    replace_undefined_by: float | dict[str, float] = np.nan,
) -> tuple[float, float]:
    """LR+ = TPR / FPR and LR- = FNR / TNR. `labels` is the negative label, then the positive."""
    positive_default, negative_default = _ratio_replacements(replace_undefined_by)
    pair = read_label_pair(y_true, y_pred, sample_weight)
    if len(pair.evaluate().classes) > 2:
        raise ValueError("likelihood ratios need labels of two classes, but there are more")
    matrix = _matrix(pair, labels).astype(np.float64)
    if len(matrix) != 2:
        raise ValueError(f"likelihood ratios need two classes, not {len(matrix)}")
    (tn, fp), (fn, tp) = matrix
    if tp + fn == 0:
        warn_undefined("the likelihood ratios are undefined, because y_true has no positive row")

    def ratio(name: str, positives: float, negatives: float, default: float) -> float:
        if negatives > 0:
            return float(positives * (tn + fp) / (negatives * (tp + fn)))
        warn_undefined(f"{name} divides by 0, and is set to replace_undefined_by, {default}")
        return float(default)

    return ratio("LR+", tp, fp, positive_default), ratio("LR-", fn, tn, negative_default)
