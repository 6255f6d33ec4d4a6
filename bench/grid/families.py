"""One metric of each family, with its inputs and its peers."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from . import inputs, recipes
from .inputs import CLASSES, Data, Spec
from .libraries import (
    Rival,
    polars_ds,
    rapidstats,
    recipe,
    scikit_learn,
    scikit_learn_f1,
    scors,
    torchmetrics,
    xgboost,
)

REPLICATES = 1000


@dataclass(frozen=True)
class Family:
    task: str
    metric: str
    make: Callable[[Spec], Data]
    rivals: list[Rival]
    #: If not 0, the answer is the lower limit of a bootstrap interval.
    replicates: int = 0

    def tolerance(self, rows: int) -> float:
        """Most peers sum in float32; two bootstraps differ by chance."""
        return 10 / math.sqrt(rows * self.replicates) if self.replicates else 2e-3


def _rapidstats_limit(library: Any, data: Data) -> Any:
    # Version 0.4.2 crashes on too many replicates in one chunk.
    bootstrap = library.Bootstrap(REPLICATES, sampling_method="poisson", seed=0, chunksize=500)
    return bootstrap.roc_auc(data.truth, data.predicted)[0]


FAMILIES = {
    "ROC AUC": Family(
        "binary",
        "roc_auc",
        inputs.binary,
        [
            recipe(recipes.auc, reads_bits=True),
            scikit_learn("roc_auc_score"),
            torchmetrics("binary_auroc"),
            xgboost("auc"),
            rapidstats(lambda m, d: m.metrics.roc_auc(d.truth, d.predicted, d.weights)),
            polars_ds(lambda m: m.query_roc_auc("y", "p")),
            scors("roc_auc"),
        ],
    ),
    "Average precision": Family(
        "binary",
        "average_precision",
        inputs.binary,
        [
            recipe(recipes.average_precision),
            scikit_learn("average_precision_score"),
            torchmetrics("binary_average_precision"),
            rapidstats(lambda m, d: m.metrics.average_precision(d.truth, d.predicted)),
            scors("average_precision"),
        ],
    ),
    "F1": Family(
        "binary",
        "f1",
        inputs.binary,
        [
            recipe(recipes.f1),
            scikit_learn_f1(),
            torchmetrics("binary_f1_score"),
            rapidstats(
                lambda m, d: (
                    m.metrics.confusion_matrix(d.truth, d.predicted >= 0.5, 1.0, d.weights).fbeta
                )
            ),
        ],
    ),
    "Log loss": Family(
        "binary",
        "log_loss",
        inputs.binary,
        [
            recipe(recipes.log_loss),
            scikit_learn("log_loss"),
            xgboost("logloss"),
            polars_ds(lambda m: m.query_log_loss("y", "p")),
        ],
    ),
    "Group AUC": Family("binary", "group_auc", inputs.grouped, [recipe(recipes.group_auc)]),
    "Bootstrap AUC": Family(
        "binary",
        "roc_auc",
        inputs.binary,
        [
            recipe(lambda d: float(recipes.auc_interval(d.truth, d.predicted, REPLICATES)[0])),
            rapidstats(_rapidstats_limit),
        ],
        REPLICATES,
    ),
    "MSE": Family(
        "regression",
        "mse",
        inputs.regression,
        [
            recipe(recipes.mse),
            scikit_learn("mean_squared_error"),
            torchmetrics("mean_squared_error", checks=False),
            xgboost("rmse"),
            rapidstats(
                lambda m, d: m.metrics.mean_squared_error(d.truth, d.predicted), takes_weights=False
            ),
            polars_ds(lambda m: m.query_l2("y", "p")),
        ],
    ),
    "Median error": Family(
        "regression",
        "median_ae",
        inputs.regression,
        [
            recipe(recipes.median_ae),
            scikit_learn("median_absolute_error"),
        ],
    ),
    "Macro F1": Family(
        "multiclass",
        "f1_macro",
        inputs.hard_labels,
        [
            recipe(recipes.macro_f1),
            scikit_learn("f1_score", average="macro"),
            torchmetrics("multiclass_f1_score", CLASSES),
        ],
    ),
    "Top-1 accuracy": Family(
        "multiclass",
        "accuracy",
        inputs.class_scores,
        [
            recipe(recipes.class_accuracy),
            torchmetrics("multiclass_accuracy", CLASSES, "micro"),
        ],
    ),
    "Class log loss": Family(
        "multiclass",
        "log_loss",
        inputs.class_scores,
        [
            recipe(recipes.class_log_loss),
            scikit_learn("log_loss"),
        ],
    ),
    "One-vs-rest AUC": Family(
        "multiclass",
        "roc_auc_ovr_macro",
        inputs.class_scores,
        [
            recipe(recipes.one_vs_rest_auc),
            scikit_learn("roc_auc_score", multi_class="ovr"),
            torchmetrics("multiclass_auroc", CLASSES),
        ],
    ),
    "Multilabel AP": Family(
        "multilabel",
        "average_precision_macro",
        inputs.label_scores,
        [
            recipe(recipes.label_average_precision),
            scikit_learn("average_precision_score"),
            torchmetrics("multilabel_average_precision", CLASSES),
        ],
    ),
}
