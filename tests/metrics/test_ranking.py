"""Curves, their areas and the ranking of labels, against scikit-learn."""

import numpy as np
import pytest
import scipy.sparse
import sklearn.metrics

from .agreement import agree
from .samples import ALPHABETS, draws, indicator, pick, probabilities, scores, weights

AVERAGES = [None, "micro", "macro", "weighted", "samples"]
each_alphabet = pytest.mark.parametrize("alphabet", ALPHABETS.values(), ids=ALPHABETS)


@each_alphabet
def test_curves(alphabet):
    for rng, n in draws(14):
        rows = rng.choice(alphabet, n), scores(rng, n)
        shared = {
            "sample_weight": weights(rng, n),
            "pos_label": pick(rng, None, *alphabet.tolist()[:2]),
        }
        agree("confusion_matrix_at_thresholds", *rows, **shared)
        for name in ("roc_curve", "precision_recall_curve", "det_curve"):
            agree(name, *rows, **shared, drop_intermediate=pick(rng, True, False))


def test_long_weighted_curves_keep_the_same_points():
    rng = np.random.default_rng(0)
    rows = rng.random(100_000) < 0.2, rng.random(100_000)
    for name in ("roc_curve", "precision_recall_curve", "det_curve"):
        agree(name, *rows, sample_weight=rng.random(100_000) + 0.01, drop_intermediate=True)


def test_options_that_were_positional():
    agree("confusion_matrix_at_thresholds", [1, 2, 2], [0.1, 0.4, 0.3], 2, [1, 2, 3])
    agree("det_curve", [1, 2, 2], [0.4, 0.4, 0.3], 2, [1, 2, 3], True)


@each_alphabet
def test_areas_of_a_vector(alphabet):
    for rng, n in draws(14):
        truth, vector = rng.choice(alphabet[:2], n), scores(rng, n)
        rows, w = (truth, pick(rng, vector, vector[:, None])), weights(rng, n)
        agree("roc_auc_score", *rows, sample_weight=w, max_fpr=pick(rng, None, 1, 0.3, 1e-5))
        positive = pick(rng, 1, alphabet.tolist()[0])
        agree("average_precision_score", *rows, sample_weight=w, pos_label=positive)


@pytest.mark.parametrize("name", ["0-3", "sparse", "floats", "words"])
def test_areas_of_many_classes(name):
    alphabet = ALPHABETS[name]
    for rng, n in draws(7):
        rows = rng.choice(alphabet, min(n, 25)), probabilities(rng, min(n, 25), len(alphabet))
        for average in AVERAGES:
            w, labels = weights(rng, len(rows[0])), pick(rng, None, alphabet, alphabet)
            shared = {"average": average, "labels": labels}
            agree("roc_auc_score", *rows, **shared, sample_weight=w, multi_class="ovr")
            agree("roc_auc_score", *rows, **shared, multi_class="ovo")
            agree("average_precision_score", *rows, average=average, sample_weight=w)


@pytest.mark.parametrize("average", AVERAGES)
def test_areas_of_indicators(average):
    for rng, n in draws(21):
        n = min(n, 6 if average == "samples" else 300)
        rows = indicator(rng, n, 5), scores(rng, n, 5)
        shared = {"average": average, "sample_weight": weights(rng, n)}
        agree("roc_auc_score", *rows, **shared, max_fpr=pick(rng, None, None, 0.4))
        agree("average_precision_score", *rows, **shared)


def test_label_ranking():
    for rng, n in draws(28):
        n, k = min(n, 30), pick(rng, 1, 2, 5, 70)
        truth = indicator(rng, n, k)
        rows = (
            pick(rng, truth, scipy.sparse.csr_array(truth) if k > 1 else truth),
            scores(rng, n, k),
        )
        w = weights(rng, n)
        agree("coverage_error", *rows, sample_weight=w)
        agree("label_ranking_loss", *rows, sample_weight=w)
        agree("label_ranking_average_precision_score", *rows, sample_weight=w)


def test_discounted_gains():
    for rng, n in draws(42):
        n, k = min(n, 30), pick(rng, 1, 2, 5, 70)
        gains = pick(rng, rng.integers(0, 3, (n, k)), rng.random((n, k)), scores(rng, n, k))
        ignore_ties = pick(rng, False, False, True)
        rows = gains, rng.random((n, k)) if ignore_ties else scores(rng, n, k)
        shared = {"k": pick(rng, None, 1, 3, 99), "ignore_ties": ignore_ties}
        agree(
            "dcg_score", *rows, **shared, sample_weight=weights(rng, n), log_base=pick(rng, 2, 10)
        )
        agree("ndcg_score", *rows, **shared, sample_weight=weights(rng, n))


def test_auc():
    for rng, n in draws(21):
        x = np.sort(scores(rng, n))
        agree("auc", pick(rng, x, x[::-1], rng.permutation(x)).astype(float), rng.random(n))
    agree("auc", [0, 1, 3], [1, 1, 0])
    agree("auc", [0.0, 1.0], [np.nan, 1.0])


def test_metric_at_thresholds():
    def first_rows(y_true, y_pred, sample_weight=None):
        return y_true[0] + y_pred[0], y_true[-1]

    for rng, n in draws(7):
        rows = rng.integers(0, 2, n), rng.integers(-3, 3, n)
        w = weights(rng, n)
        agree("metric_at_thresholds", *rows, first_rows, sample_weight=w)
        function, options = sklearn.metrics.accuracy_score, {"normalize": False}
        agree("metric_at_thresholds", *rows, function, sample_weight=w, metric_params=options)
