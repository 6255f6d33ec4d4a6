"""Losses of probabilities and margins, against scikit-learn."""

import numpy as np
import pytest

from .agreement import agree
from .samples import ALPHABETS, draws, indicator, pick, probabilities, scores, weights

each_alphabet = pytest.mark.parametrize("alphabet", ALPHABETS.values(), ids=ALPHABETS)


def agree_on_losses(rng, *rows, pos_label=None, **shared):
    agree("log_loss", *rows, **shared, normalize=pick(rng, True, False))
    halved = pick(rng, "auto", True, False)
    agree("brier_score_loss", *rows, **shared, pos_label=pos_label, scale_by_half=halved)
    # Against a single class, D2 divides by a rounding error.
    used = slice(None) if shared["sample_weight"] is None else shared["sample_weight"] > 0
    if len(rows[0]) == 1 or len(set(map(str, rows[0][used]))) > 1:
        agree("d2_log_loss_score", *rows, **shared)
        agree("d2_brier_score", *rows, **shared, pos_label=pos_label)


@each_alphabet
def test_probabilities(alphabet):
    for rng, n in draws(21):
        matrix = probabilities(rng, n, max(2, len(alphabet)))
        agree_on_losses(
            rng,
            rng.choice(alphabet, n),
            pick(rng, matrix, matrix, matrix / 2, matrix[:, 1], matrix[:, 1:]),
            sample_weight=weights(rng, n),
            labels=pick(rng, None, alphabet, alphabet[::-1], alphabet[1:]),
            pos_label=pick(rng, None, None, alphabet.tolist()[0]),
        )


def test_indicator_targets():
    for rng, n in draws(21):
        truth = pick(rng, indicator(rng, n), np.eye(4)[rng.integers(0, 4, n)])
        agree_on_losses(rng, truth, probabilities(rng, n, 4), sample_weight=weights(rng, n))


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64, np.int64, bool])
@pytest.mark.parametrize("certain", [[0, 1], [[1, 0], [0, 1]]])
def test_clipping_follows_the_dtype(dtype, certain):
    agree("log_loss", [1, 0], np.array(certain, dtype), tolerance=1e-3)


@pytest.mark.parametrize("name", ["log_loss", "d2_log_loss_score"])
def test_former_name_of_y_proba(name):
    agree(name, [0, 1], y_pred=[0.2, 0.7])
    agree(name, [0, 1], [0.2, 0.7], y_pred=[0.2, 0.7])


@each_alphabet
def test_margins(alphabet):
    for rng, n in draws(21):
        matrix = pick(rng, scores(rng, n, 4), rng.random((n, 4)).round(1)).astype(float)
        matrix = matrix[:, : len(alphabet)]
        rows = rng.choice(alphabet, n), pick(rng, matrix, matrix, matrix[:, 0])
        shared = {
            "sample_weight": weights(rng, n),
            "labels": pick(rng, None, alphabet, alphabet, alphabet[::-1]),
        }
        agree("hinge_loss", *rows, **shared)
        for k in (1, pick(rng, 2, 3, 9)):
            agree("top_k_accuracy_score", *rows, **shared, k=k, normalize=pick(rng, True, False))
