"""Seeded inputs that differ from the usual one along a single axis."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from harness.samples import Array


def _sigmoid(logits: Array) -> Array:
    with np.errstate(over="ignore"):
        return np.asarray(1 / (1 + np.exp(-logits)))


#: From logits that predict the labels. The sorted shapes reorder the rows afterwards.
SHAPES: dict[str, Callable[[Array], Array]] = {
    "smooth": _sigmoid,
    "heavily tied": lambda logits: np.round(_sigmoid(logits), 2),
    "sorted": _sigmoid,
    "reversed": _sigmoid,
    "all equal": lambda logits: np.full_like(logits, 0.5),
    "crowded near 0": lambda logits: _sigmoid(3 * logits - 15),
    "crowded near 1": lambda logits: _sigmoid(3 * logits + 12),
    "signed logits": lambda logits: logits,
}
CLASSES = 10


@dataclass(frozen=True)
class Spec:
    """`rows` counts the elements of a score matrix."""

    rows: int
    dtype: str = "float32"
    weighted: bool = False
    positive: float = 0.5
    shape: str = "smooth"

    def __str__(self) -> str:
        usual = Spec(self.rows)
        parts = [
            self.dtype != usual.dtype and self.dtype,
            self.weighted and "weighted",
            self.positive != usual.positive and f"{self.positive * 100:g}% positive",
            self.shape != usual.shape and self.shape,
        ]
        return ", ".join([f"{self.rows:.0e}".replace("+0", ""), *(part for part in parts if part)])


@dataclass(frozen=True)
class Data:
    """bfloat16, which NumPy lacks, is held as its bits."""

    truth: Array
    predicted: Array
    weights: Array | None = None
    group: Array | None = None
    bfloat16: bool = False

    def arrays(self) -> dict[str, Array]:
        return {name: own for name, own in vars(self).items() if isinstance(own, np.ndarray)}

    def native(self, array: Array) -> Any:
        """As a user would hold it."""
        if not (self.bfloat16 and array.dtype == np.uint16):
            return array
        import torch

        return torch.from_numpy(array).view(torch.bfloat16)

    def widened(self) -> "Data":
        """For the peers that take no 16-bit floats."""

        def wide(array: Array) -> Array:
            if self.bfloat16 and array.dtype == np.uint16:
                return (array.astype(np.uint32) << 16).view(np.float32)
            return array.astype(np.float32) if array.dtype == np.float16 else array

        return Data(wide(self.truth), wide(self.predicted), self.weights, self.group)


def _noise(spec: Spec, seed: int) -> Array:
    dtype = np.float64 if spec.dtype == "float64" else np.float32
    return np.random.default_rng(seed).standard_normal(spec.rows, dtype=dtype)


def _stored(values: Array, spec: Spec) -> Array:
    if spec.dtype == "bfloat16":
        return (values.view(np.uint32) >> 16).astype(np.uint16)
    return values.astype(spec.dtype, copy=False)


def _data(truth: Array, predicted: Array, spec: Spec) -> Data:
    generator = np.random.default_rng(13)
    weights = generator.random(len(truth), dtype=np.float32) + 0.5 if spec.weighted else None
    return Data(truth, predicted, weights, bfloat16=spec.dtype == "bfloat16")


def binary(spec: Spec) -> Data:
    uniform = np.random.default_rng(10).random(spec.rows, dtype=np.float32)
    labels = (uniform < spec.positive).view(np.uint8)
    labels[:2] = 0, 1
    scores = SHAPES[spec.shape](_noise(spec, 11) + labels - 0.5)
    if spec.shape in ("sorted", "reversed"):
        order = np.argsort(scores if spec.shape == "sorted" else -scores)
        labels, scores = labels[order], scores[order]
    return _data(labels, _stored(scores, spec), spec)


def grouped(spec: Spec) -> Data:
    ids = np.random.default_rng(12).integers(spec.rows // 10, size=spec.rows)
    return replace(binary(spec), group=ids)


def regression(spec: Spec) -> Data:
    targets = _noise(spec, 10)
    return _data(_stored(targets, spec), _stored(targets + _noise(spec, 11) / 2, spec), spec)


def hard_labels(spec: Spec) -> Data:
    generator = np.random.default_rng(10)
    truth, guesses = generator.integers(CLASSES, size=(2, spec.rows))
    return _data(truth, np.where(generator.random(spec.rows) < 0.7, truth, guesses), spec)


def class_scores(spec: Spec) -> Data:
    scores = _noise(spec, 11).reshape(-1, CLASSES)
    truth = np.random.default_rng(10).permutation(len(scores)) % CLASSES
    scores[np.arange(len(scores)), truth] += 1
    np.exp(scores, out=scores)
    return _data(truth, _stored(scores / scores.sum(axis=1, keepdims=True), spec), spec)


def label_scores(spec: Spec) -> Data:
    flat = binary(spec)
    return _data(flat.truth.reshape(-1, CLASSES), flat.predicted.reshape(-1, CLASSES), spec)
