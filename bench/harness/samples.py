"""Seeded inputs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def binary_sample(rows: int) -> tuple[Array, Array]:
    """uint8 labels, 30% positive, and float32 probabilities with an AUC near 0.76."""
    labels = (np.random.default_rng(0).random(rows, dtype=np.float32) < 0.3).view(np.uint8)
    return labels, model_scores(labels, seed=1)


def model_scores(labels: Array, seed: int) -> Array:
    logits = np.random.default_rng(seed).standard_normal(len(labels), dtype=np.float32) + labels - 1
    return np.asarray(1 / (1 + np.exp(-logits)), dtype=np.float32)


def regression_sample(rows: int) -> tuple[Array, Array]:
    """float32 targets and predictions, with an R2 near 0.75."""
    targets, errors = np.random.default_rng(0).standard_normal((2, rows), dtype=np.float32)
    return targets, targets + errors / 2
