"""One valid call of every function."""

from typing import Any

import cumetrics.metrics
import numpy as np

_rng = np.random.default_rng(0)
_labels, _predictions = _rng.integers(0, 2, (2, 24))
_scores, _targets = _rng.random((2, 24))
_indicator, _matrix = _rng.integers(0, 2, (24, 3)), _rng.random((24, 3))

_LABELS = """accuracy_score balanced_accuracy_score class_likelihood_ratios classification_report
    cohen_kappa_score confusion_matrix f1_score fbeta_score hamming_loss jaccard_score
    matthews_corrcoef multilabel_confusion_matrix precision_recall_fscore_support precision_score
    recall_score zero_one_loss"""
_SCORES = """average_precision_score brier_score_loss confusion_matrix_at_thresholds d2_brier_score
    d2_log_loss_score det_curve hinge_loss log_loss metric_at_thresholds precision_recall_curve
    roc_auc_score roc_curve top_k_accuracy_score"""
_MATRICES = """coverage_error dcg_score label_ranking_average_precision_score label_ranking_loss
    ndcg_score"""
_OPTIONS: dict[str, dict[str, Any]] = {
    "classification_report": {"output_dict": True},
    "fbeta_score": {"beta": 2},
    "metric_at_thresholds": {"metric_func": lambda y, p, sample_weight=None: np.mean(y == p)},
    "top_k_accuracy_score": {"k": 1},
}

NAMES = cumetrics.metrics.__all__


def valid_call(name: str) -> tuple[Any, Any, dict[str, Any]]:
    """Two arrays, and the options."""
    if name in _LABELS.split():
        rows = _labels, _predictions
    elif name in _SCORES.split():
        rows = _labels, _scores
    elif name in _MATRICES.split():
        rows = _indicator, _matrix
    else:
        rows = np.sort(_targets), _scores
    return *rows, _OPTIONS.get(name, {})
