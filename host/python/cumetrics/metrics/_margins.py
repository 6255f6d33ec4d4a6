"""How the true class's score stands against the other classes'."""

import math

from . import _calls
from ._calls import compiled
from ._inputs import ArrayLike, as_vector, label_list, read_scores, read_weights, width_of
from ._labels import against_rest, check_ascending, class_columns, classes_of, read_labels
from ._options import check_flag, check_integer
from ._signals import warn_undefined


def hinge_loss(
    y_true: ArrayLike,
    pred_decision: ArrayLike,
    *,
    labels: ArrayLike = None,
    sample_weight: ArrayLike = None,
) -> float:
    """The mean of max(0, 1 - margin).

    For two classes, a vector scores the higher label. For more, the columns are the classes in
    ascending order, and the margin is over the best other class (Crammer and Singer).
    """
    truth = read_labels(y_true, "y_true")
    rows = truth.values.shape[0]
    scores = read_scores(pred_decision, "pred_decision", rows)
    weights = read_weights(sample_weight, rows, ZeroDivisionError)
    found = classes_of(truth)
    given = label_list(labels)
    given = None if given is None else sorted(set(given))
    if len(found if given is None else given) > 2:
        columns = class_columns(truth, found, given, scores)
        return _calls.row_mean(columns, scores, weights, compiled.Formula.class_hinge)[0]
    # As in scikit-learn, a lone class is the negative one whatever `labels` says.
    positive = None if len(found) == 1 else found[1] if len(found) == 2 else found[0]
    values, code = against_rest(truth, found, positive)
    return _calls.binary(values, as_vector(scores, "pred_decision"), weights, "hinge_loss", code)[0]


def top_k_accuracy_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    k: int = 2,
    normalize: bool = True,
    sample_weight: ArrayLike = None,
    labels: ArrayLike = None,
) -> float:
    """The share of rows whose true class is among the k best; without `normalize`, their weight.

    The columns are the classes in ascending order, and of equal scores the last is best. For two
    classes, a vector scores the higher label, which wins above 0.5, or above 0 if any score is
    outside [0, 1].
    """
    check_integer("k", k, 1)
    check_flag("normalize", normalize)
    truth = read_labels(y_true, "y_true")
    found = classes_of(truth)
    rows = truth.values.shape[0]
    scores = read_scores(y_score, "y_score", rows)
    given = check_ascending(label_list(labels))
    if max(len(found), len(given or ())) <= 2:
        scores = as_vector(scores, "y_score")
    columns = class_columns(truth, found, given, scores)
    if k >= max(width_of(scores), 2):
        warn_undefined(f"the top {k} hold every class, so the score is perfect for any model")
    weights = read_weights(sample_weight, rows, ZeroDivisionError if normalize else None)
    if scores.ndim == 2:
        share, weight, _ = _calls.row_mean(columns, scores, weights, compiled.Formula.in_top, k)
    else:
        low, high = _calls.extent(scores)
        threshold = math.nextafter(0.5 if low >= 0 and high <= 1 else 0, 1)
        share, positives, negatives = _calls.binary(
            columns, scores, weights, "accuracy", 1, threshold
        )
        share, weight = share if k == 1 else 1.0, positives + negatives
    if normalize:
        return share
    if weights is None:
        return float(round(share * weight))
    return share * weight if weight else 0.0
