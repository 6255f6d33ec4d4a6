"""Seeded inputs, small enough that ties, absent classes and empty rows are usual."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

ALPHABETS = {
    "one": np.array([1]),
    "zero": np.array([0]),
    "0/1": np.array([0, 1]),
    "bool": np.array([False, True]),
    "signs": np.array([-1.0, 1.0]),
    "1/2": np.array([1, 2], np.uint8),
    "two words": np.array(["no", "yes"]),
    "0-3": np.arange(4),
    "sparse": np.array([-7, 1, 40, 2**40]),
    "floats": np.array([0, 1, 5], np.float32),
    "words": np.array(["ant", "bee", "cat", "dog"], object),
}


def draws(count: int, seed: int = 0) -> Iterator[tuple[np.random.Generator, int]]:
    """A generator, and a number of rows, for each of `count` trials."""
    rng = np.random.default_rng(seed)
    for trial in range(count):
        yield rng, (40, 3, 300, 1, 7, 2, 15)[trial % 7]


def pick(rng: np.random.Generator, *choices: Any) -> Any:
    return choices[rng.integers(len(choices))]


def weights(rng: np.random.Generator, rows: int) -> Array | None:
    whole = rng.integers(0, 3, rows)
    whole[rng.integers(rows)] = 2
    return pick(rng, None, None, rng.random(rows) + 0.1, whole, whole * rng.random(rows))


def label_pair(rng: np.random.Generator, rows: int, alphabet: Array) -> tuple[Array, Array]:
    truth, guess = rng.choice(alphabet, (2, rows))
    return truth, np.where(rng.random(rows) < 0.5, truth, guess)


def some_labels(rng: np.random.Generator, alphabet: Array) -> list[Any] | None:
    """None, or a shuffled part of the alphabet that may have a stranger in it."""
    chosen = rng.permutation(alphabet).tolist()[: rng.integers(1, len(alphabet) + 1)]
    stranger = [] if alphabet.dtype == bool else ["fox" if isinstance(chosen[0], str) else 9]
    return pick(rng, None, None, chosen, chosen + stranger)


def indicator(rng: np.random.Generator, rows: int, columns: int = 4) -> Array:
    marks = rng.random((rows, columns)) < pick(rng, 0.15, 0.5, 0.5, 0.9)
    return marks.astype(pick(rng, bool, np.int64, np.uint8, np.float64), order=pick(rng, "C", "F"))


def scores(rng: np.random.Generator, *shape: int) -> Array:
    values = rng.standard_normal(shape)
    return pick(rng, values, values.round(0), values.astype(np.float32), (3 * values).astype(int))


def probabilities(rng: np.random.Generator, rows: int, columns: int) -> Array:
    """Rows that sum to 1, some with ties and zeros."""
    sizes = pick(rng, rng.random((rows, columns)), rng.integers(0, 3, (rows, columns)) * 1.0)
    sizes[sizes.sum(axis=1) == 0] = 1
    return np.asarray(sizes / sizes.sum(axis=1, keepdims=True), order=pick(rng, "C", "F"))
