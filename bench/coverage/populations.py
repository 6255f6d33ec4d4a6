"""Populations to draw data sets from, with true values that owe nothing to the library."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, ndtr, ndtri

Floats = NDArray[np.float64]

# The share of a variance that the rows of one cluster have in common.
CLUSTER_SHARE = 0.3


class Sample(NamedTuple):
    truth: Floats | NDArray[np.bool_]
    prediction: Floats
    cluster: NDArray[np.int64] | None


def _noise(rng: np.random.Generator, rows: int, group: NDArray[np.int64] | None) -> Floats:
    """Standard normal whether grouped or not, so clusters leave the true values as they are."""
    own = rng.standard_normal(rows)
    if group is None:
        return own
    shared = rng.standard_normal(int(group.max()) + 1)[group]
    return math.sqrt(CLUSTER_SHARE) * shared + math.sqrt(1 - CLUSTER_SHARE) * own


def _cluster_ids(rows: int, clusters: int) -> NDArray[np.int64] | None:
    return np.arange(rows) % clusters if clusters else None


@dataclass(frozen=True)
class Binormal:
    """Each class is a unit normal; the threshold of 0.5 lies midway between their means."""

    separation: float
    prevalence: float = 0.5

    def scores(self, labels: NDArray[np.bool_], noise: Floats) -> Floats:
        return np.asarray(expit(self.separation * (noise + self.separation * (labels - 0.5))))

    def draw(self, rng: np.random.Generator, rows: int, clusters: int = 0) -> Sample:
        labels = rng.random(rows) < self.prevalence
        cluster = _cluster_ids(rows, clusters)
        # An effect shared by both classes would mostly cancel in a ranking metric.
        noise = _noise(rng, rows, None if cluster is None else 2 * cluster + labels)
        return Sample(labels, self.scores(labels, noise), cluster)

    def tpr(self, fpr: Floats | float) -> Floats:
        return np.asarray(ndtr(ndtri(fpr) + self.separation))

    def precision(self, recall: Floats | float) -> Floats:
        found = self.prevalence * recall
        false_alarms = (1 - self.prevalence) * ndtr(ndtri(recall) - self.separation)
        return np.asarray(found / (found + false_alarms))

    def true_values(self, rows: int) -> dict[str, float]:
        return self._ranking() | self._threshold(rows) | self._probability()

    def _ranking(self) -> dict[str, float]:
        share = (np.arange(1_000_000) + 0.5) / 1_000_000
        precision = self.precision(share)
        auc = ndtr(self.separation / math.sqrt(2))
        partial = 0.1 * self.tpr(0.1 * share).mean()
        values = {
            "roc_auc": auc,
            "rank_loss": 1 - auc,
            "average_precision": precision.mean(),
            "break_even": np.mean(precision >= share),
            "eer": ndtr(-self.separation / 2),
            "partial_auc@0.1": partial,
            "partial_auc_standardized@0.1": (1 + (partial - 0.005) / 0.095) / 2,
        }
        for fpr in (0.01, 0.1):
            values[f"tpr_at_fpr@{fpr}"] = self.tpr(fpr)
            values[f"tpr_at_fpr_interpolated@{fpr}"] = self.tpr(fpr)
        for level in (0.5, 0.9):
            values[f"precision_at_recall@{level}"] = self.precision(level)
        for level in (0.8, 0.9):
            values[f"recall_at_precision@{level}"] = np.mean(precision >= level)
        return {name: float(value) for name, value in values.items()}

    def _threshold(self, rows: int) -> dict[str, float]:
        right, p = float(ndtr(self.separation / 2)), self.prevalence
        tp, fn, tn, fp = p * right, p * (1 - right), (1 - p) * right, (1 - p) * (1 - right)
        called = tp + fp
        chance = p * called + (1 - p) * (1 - called)
        return {
            **{"tp": rows * tp, "fp": rows * fp, "tn": rows * tn, "fn": rows * fn},
            **dict.fromkeys(("accuracy", "recall", "specificity", "balanced_accuracy"), right),
            **dict.fromkeys(("error_rate", "fpr", "fnr"), 1 - right),
            "precision": tp / called,
            "npv": tn / (tn + fn),
            "f1": 2 * tp / (2 * tp + fp + fn),
            "fbeta@2": 5 * tp / (5 * tp + 4 * fn + fp),
            "mcc": (tp * tn - fp * fn) / math.sqrt(p * (1 - p) * called * (1 - called)),
            "cohen_kappa": (right - chance) / (1 - chance),
            "jaccard": tp / (tp + fp + fn),
        }

    def _probability(self) -> dict[str, float]:
        noise, weights = _normal_grid()
        # The probability given to the true class has one distribution in both classes.
        right, p = self.scores(np.array(True), noise), self.prevalence
        log_loss, mean = float(weights @ -np.log(right)), float(weights @ right)
        return {
            "log_loss": log_loss,
            "brier": float(weights @ (1 - right) ** 2),
            "normalized_entropy": log_loss / -(p * math.log(p) + (1 - p) * math.log(1 - p)),
            "calibration_ratio": (p * mean + (1 - p) * (1 - mean)) / p,
        }


@dataclass(frozen=True)
class Gaussian:
    """The target is a normal prediction plus an independent standard normal error."""

    mean: float = 30.0
    spread: float = 2.0

    def draw(self, rng: np.random.Generator, rows: int, clusters: int = 0) -> Sample:
        cluster = _cluster_ids(rows, clusters)
        prediction = self.mean + self.spread * _noise(rng, rows, cluster)
        return Sample(prediction + _noise(rng, rows, cluster), prediction, cluster)

    def true_values(self, rows: int) -> dict[str, float]:
        error, weights = _normal_grid()
        prediction = self.mean + self.spread * error[:, None]
        target = prediction + error
        r2 = self.spread**2 / (self.spread**2 + 1)
        return {
            "mse": 1.0,
            "rmse": 1.0,
            "mae": math.sqrt(2 / math.pi),
            "r2": r2,
            "explained_variance": r2,
            "median_ae": float(ndtri(0.75)),
            "mape": float(weights @ np.abs(error / target) @ weights),
            "msle": float(weights @ (np.log1p(target) - np.log1p(prediction)) ** 2 @ weights),
            "pinball@0.9": 1 / math.sqrt(2 * math.pi),
            "pearson": math.sqrt(r2),
        }


def top_score_chance(separation: float, classes: int) -> float:
    """That a unit normal raised by `separation` beats those of all the other classes."""
    noise, weights = _normal_grid()
    return float(weights @ ndtr(noise + separation) ** (classes - 1))


def _normal_grid() -> tuple[Floats, Floats]:
    """Nodes and weights for an expectation over a standard normal."""
    nodes = np.linspace(-8, 8, 2000)
    density = np.exp(-(nodes**2) / 2)
    return nodes, density / density.sum()
