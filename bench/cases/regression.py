"""Regression errors."""

from collections.abc import Iterator
from typing import Any

import cumetrics as cm
from harness.peers import FLOAT32_TOLERANCE, one_read, scikit_learn, torchmetrics
from harness.samples import regression_sample
from harness.scale import Scale
from harness.table import Row
from harness.timing import best_time, race


def our_errors(targets: object, predictions: object) -> list[float]:
    return list(cm.regression(targets, predictions, metrics=["mse", "mae", "r2"]).values())


def torchmetrics_errors(module: Any, targets: object, predictions: object) -> list[float]:
    functions = (module.mean_squared_error, module.mean_absolute_error, module.r2_score)
    return [float(function(predictions, targets)) for function in functions]


def errors(scale: Scale) -> Iterator[Row]:
    """MSE, MAE and R2 together, on 10 million rows."""
    sample = regression_sample(scale.rows(1e7))
    ours = best_time(lambda: our_errors(*sample), scale)
    peers = [
        scikit_learn(
            lambda m: [
                f(*sample) for f in (m.mean_squared_error, m.mean_absolute_error, m.r2_score)
            ],
            at_least=15,
            tolerance=FLOAT32_TOLERANCE,
        ),
        torchmetrics(torchmetrics_errors, *sample),
        one_read(*sample),
    ]
    yield from race(f"MSE, MAE and R2, {len(sample[0]):,} rows", ours, peers, scale)
