"""Every function of `cumetrics.metrics` beside scikit-learn's."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from cumetrics import metrics
from harness.peers import scikit_learn
from harness.samples import Array
from harness.scale import Scale
from harness.table import Row
from harness.timing import best_time, race

CLASSES = 10

# For each kind of input, the functions that are timed on it.
FUNCTIONS = {
    "two classes": "class_likelihood_ratios f1_score",
    "classes": """accuracy_score balanced_accuracy_score classification_report cohen_kappa_score
        confusion_matrix f1_score fbeta_score hamming_loss jaccard_score matthews_corrcoef
        multilabel_confusion_matrix precision_recall_fscore_support precision_score recall_score
        zero_one_loss""",
    "text classes": "accuracy_score f1_score",
    "indicators": "accuracy_score f1_score",
    "scores": """average_precision_score brier_score_loss confusion_matrix_at_thresholds
        d2_brier_score d2_log_loss_score det_curve hinge_loss log_loss precision_recall_curve
        roc_auc_score roc_curve""",
    "class scores": """average_precision_score brier_score_loss hinge_loss log_loss roc_auc_score
        top_k_accuracy_score""",
    "label scores": """coverage_error dcg_score label_ranking_average_precision_score
        label_ranking_loss ndcg_score""",
    "points": "auc",
    "targets": """d2_absolute_error_score d2_pinball_score d2_tweedie_score explained_variance_score
        max_error mean_absolute_error mean_absolute_percentage_error mean_gamma_deviance
        mean_pinball_loss mean_poisson_deviance mean_squared_error mean_squared_log_error
        mean_tweedie_deviance median_absolute_error r2_score root_mean_squared_error
        root_mean_squared_log_error""",
    "outputs": "mean_squared_error median_absolute_error r2_score",
}


def small(scale: Scale) -> Iterator[Row]:
    """Each function of cumetrics.metrics on 1,000 rows."""
    return _every_function(1000, scale, targets={"f1_score": 40, "roc_auc_score": 40})


def large(scale: Scale) -> Iterator[Row]:
    """Each function of cumetrics.metrics on a million values."""
    return _every_function(scale.rows(1e6), scale, targets={})


def _inputs(values: int) -> dict[str, tuple[Array, Array]]:
    """Beyond 1,000 rows, a matrix has as many elements as a vector."""
    rng = np.random.default_rng(0)
    rows = max(values // CLASSES, 1000)
    labels, guesses = rng.integers(0, CLASSES, (2, values))
    predicted = np.where(rng.random(values) < 0.7, labels, guesses)
    words = np.array([f"class {label}" for label in range(CLASSES)])
    matrix = rng.dirichlet(np.ones(CLASSES), rows)
    indicators = rng.integers(0, 2, (2, rows, CLASSES))
    targets, predictions = rng.gamma(2, size=(2, values))
    return {
        "two classes": (labels % 2, predicted % 2),
        "classes": (labels, predicted),
        "text classes": (words[labels], words[predicted]),
        "indicators": (indicators[0], indicators[1]),
        "scores": (labels % 2, (labels % 2 + 4 * rng.random(values)) / 5),
        "class scores": (labels[:rows], matrix),
        "label scores": (indicators[0], matrix),
        "points": (np.sort(targets), predictions),
        "targets": (targets, predictions),
        "outputs": (matrix, matrix + rng.normal(0, 0.05, matrix.shape)),
    }


def _options(name: str, kind: str) -> dict[str, object]:
    options: dict[str, object] = {}
    averaged = name.startswith(("f1", "fbeta", "jaccard", "precision", "recall"))
    if averaged and kind not in ("two classes", "scores"):
        options["average"] = "macro"
    if name == "fbeta_score":
        options["beta"] = 2
    if name == "roc_auc_score" and kind == "class scores":
        options["multi_class"] = "ovr"
    if "tweedie" in name:
        options["power"] = 1.5
    if name == "classification_report":
        options["output_dict"] = True
    return options


def _numbers(result: Any) -> Array:
    if isinstance(result, dict):
        return _numbers(tuple(result.values()))
    if isinstance(result, tuple):
        return np.concatenate([_numbers(part) for part in result if part is not None])
    return np.ravel(result)


def _every_function(values: int, scale: Scale, targets: dict[str, int]) -> Iterator[Row]:
    # There are many calls, so each is repeated for less long.
    brief = Scale(scale.seconds / 10)
    for kind, arrays in _inputs(values).items():
        for name in FUNCTIONS[kind].split():
            at_least = targets.get(name, 1) if kind in ("two classes", "classes", "scores") else 1
            yield from _race(name, kind, arrays, at_least, brief)


def _race(
    name: str, kind: str, arrays: tuple[Array, Array], at_least: int, scale: Scale
) -> Iterator[Row]:
    options, function = _options(name, kind), getattr(metrics, name)
    ours = best_time(lambda: function(*arrays, **options), scale)
    peer = scikit_learn(lambda m: getattr(m, name)(*arrays, **options), at_least)
    case = f"`{name}`, {len(arrays[0]):,} rows of {kind}"
    # Results are ragged, so they are flattened and compared outside the timed calls.
    for row in race(case, ours, [replace(peer, tolerance=None)], scale):
        if row.ratio:
            own, other = _numbers(ours.answer), _numbers(peer.prepare()())
            row = replace(row, agrees=own.shape == other.shape and np.allclose(own, other, 0, 1e-9))
        yield row
