"""Each study yields the rows of one table, its heading first."""

import math
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import cumetrics as cm
import numpy as np
from populations import Binormal, Gaussian, Sample, top_score_chance

Table = Iterator[list[str]]
Population = Binormal | Gaussian

MODERATE = Binormal(1.5)
STRONG = Binormal(3.0)
RARE = Binormal(1.5, prevalence=0.02)
METHODS = ("BCa", "percentile", "basic")


@dataclass(frozen=True)
class Effort:
    data_sets: int
    replicates: int
    fewer_replicates: int
    threads: int | None

    def seeds(self, cell: object) -> Iterator[tuple[int, np.random.Generator]]:
        """The bootstrap's seed and the data's generator, unaffected by which other cells run."""
        for seed in range(self.data_sets):
            yield seed, np.random.default_rng([zlib.crc32(repr(cell).encode()), seed])

    def bootstrap(self, sample: Sample, seed: int) -> cm.Bootstrap:
        replicates = self.fewer_replicates if len(sample.truth) >= 100_000 else self.replicates
        return cm.Bootstrap(replicates, cluster=sample.cluster, seed=seed)

    def percent(self, hits: float) -> str:
        share = hits / self.data_sets
        return f"{100 * share:.1f} ± {100 * math.sqrt(share * (1 - share) / self.data_sets):.1f}"


def _limits(estimate: cm.Estimate) -> dict[str, tuple[float, float]]:
    """All three methods from the replicates of one call."""
    low = high = math.nan
    if estimate.replicates is not None and not math.isnan(estimate.standard_error):
        low, high = np.quantile(
            estimate.replicates[np.isfinite(estimate.replicates)], [0.025, 0.975]
        )
    basic = 2 * estimate.value - high, 2 * estimate.value - low
    return dict(zip(METHODS, [(estimate.low, estimate.high), (low, high), basic], strict=True))


def _covering(estimate: cm.Estimate, truth: float) -> list[str]:
    """The methods that cover. An undefined interval does not, and is also counted as "none"."""
    covering = [name for name, (low, high) in _limits(estimate).items() if low <= truth <= high]
    return covering + ["none"] * math.isnan(estimate.low)


def _count_hits(
    effort: Effort, population: Population, rows: int, clusters: int, metrics: list[str]
) -> dict[str, Counter[str]]:
    truths = population.true_values(rows)
    hits: dict[str, Counter[str]] = {name: Counter() for name in metrics}
    task = cm.binary if isinstance(population, Binormal) else cm.regression
    for seed, rng in effort.seeds((population, rows, clusters)):
        sample = population.draw(rng, rows, clusters)
        ci = effort.bootstrap(sample, seed)
        report = task(*sample[:2], metrics=metrics, ci=ci, threads=effort.threads, progress=False)
        for name in metrics:
            hits[name].update(_covering(report.metric(name), truths[name]))
        if "roc_auc" in metrics and not clusters:
            report = cm.binary(
                *sample[:2], metrics=["roc_auc"], ci=cm.DeLong(), threads=effort.threads
            )
            low, high = report.interval("roc_auc")
            hits["roc_auc"]["DeLong"] += low <= truths["roc_auc"] <= high
    return hits


def _methods(
    effort: Effort, metrics: list[str], cells: list[tuple[str, Population, int, int]]
) -> Table:
    columns = [*METHODS, "DeLong"] if "roc_auc" in metrics else METHODS
    yield ["Data", "Rows", "Metric", *columns, "No interval"]
    for label, population, rows, clusters in cells:
        for name, hits in _count_hits(effort, population, rows, clusters, metrics).items():
            shares = [effort.percent(hits[column]) if column in hits else "" for column in columns]
            yield [label, f"{rows:,}", f"`{name}`", *shares, str(hits["none"] or "")]


def _clustered(population: Population) -> list[tuple[str, Population, int, int]]:
    sizes = ((100, 20), (1000, 200), (100_000, 200))
    return [(f"{clusters} clusters", population, rows, clusters) for rows, clusters in sizes]


def binary(effort: Effort) -> Table:
    """AUC, average precision, F1 and EER by each method"""
    return _methods(
        effort,
        ["roc_auc", "average_precision", "f1", "eer"],
        [
            *(("balanced", MODERATE, rows, 0) for rows in (100, 400, 1000, 100_000)),
            *(("2% positive", RARE, rows, 0) for rows in (100, 1000, 10_000, 100_000)),
            *_clustered(MODERATE),
        ],
    )


def regression(effort: Effort) -> Table:
    """RMSE and R2 by each method"""
    independent = (("independent", Gaussian(), rows, 0) for rows in (100, 1000, 100_000))
    return _methods(effort, ["rmse", "r2"], [*independent, *_clustered(Gaussian())])


def catalog(effort: Effort) -> Table:
    """many binary and regression metrics, by the default method"""
    names = [*MODERATE.true_values(1), *Gaussian().true_values(1)]

    def default_hits(population: Population, rows: int) -> dict[str, str]:
        hits = _count_hits(effort, population, rows, 0, list(population.true_values(rows)))
        return {name: effort.percent(count["BCa"]) for name, count in hits.items()}

    columns = {
        "1,000 rows": default_hits(MODERATE, 1000) | default_hits(Gaussian(), 1000),
        "400 rows": default_hits(MODERATE, 400) | default_hits(Gaussian(), 400),
        "400 rows, strong model": default_hits(STRONG, 400),
    }
    yield ["Metric", *columns]
    for name in names:
        yield [f"`{name}`", *(column.get(name, "") for column in columns.values())]


def classes(effort: Effort) -> Table:
    """averages over 5 classes of 200 rows, and over 200 groups of 10 rows, by each method"""
    count, separation = 5, MODERATE.separation
    auc = MODERATE.true_values(1)["roc_auc"]
    right = top_score_chance(separation, count)
    truths = dict.fromkeys(["accuracy", "precision_macro", "f1_macro"], right)
    truths |= dict.fromkeys(["roc_auc_ovr_macro", "roc_auc_ovo_macro", "group_auc"], auc)
    hits: dict[str, Counter[str]] = {name: Counter() for name in truths}
    for seed, rng in effort.seeds("classes"):
        ci = cm.Bootstrap(effort.fewer_replicates, seed=seed)
        labels = rng.integers(count, size=1000)
        scores = rng.standard_normal((1000, count)) + separation * np.eye(count)[labels]
        many = cm.multiclass(labels, scores, metrics=[*truths][:-1], ci=ci, threads=effort.threads)
        rows = MODERATE.draw(rng, 2000)
        grouped = cm.binary(
            *rows[:2],
            metrics=["group_auc"],
            group=np.arange(2000) // 10,
            ci=ci,
            threads=effort.threads,
        )
        for name, truth in truths.items():
            hits[name].update(_covering((many if name in many else grouped).metric(name), truth))
    yield ["Metric", *METHODS]
    for name, count_of in hits.items():
        yield [f"`{name}`", *(effort.percent(count_of[method]) for method in METHODS)]


def differences(effort: Effort) -> Table:
    """paired differences, and how often p < 0.05"""
    rows, correlation = 1000, 0.7
    metrics = ["roc_auc", "average_precision", "f1", "eer"]
    models = {"base": MODERATE, "equal": MODERATE, "weaker": Binormal(1.3)}
    truths = {name: model.true_values(rows) for name, model in models.items()}
    hits: dict[tuple[str, str], Counter[str]] = {
        (other, metric): Counter() for other in ("equal", "weaker") for metric in metrics
    }
    for seed, rng in effort.seeds("differences"):
        labels = rng.random(rows) < 0.5
        shared = math.sqrt(correlation) * rng.standard_normal(rows)
        own = math.sqrt(1 - correlation) * rng.standard_normal((len(models), rows))
        scores = {
            name: models[name].scores(labels, shared + own[i]) for i, name in enumerate(models)
        }
        ci = cm.Bootstrap(effort.replicates, seed=seed)
        resampled = cm.compare(
            "binary", labels, scores, metrics=metrics, ci=ci, threads=effort.threads, progress=False
        )
        analytic = cm.compare(
            "binary", labels, scores, metrics=["roc_auc"], ci=cm.DeLong(), threads=effort.threads
        )
        for (other, metric), count in hits.items():
            truth = truths["base"][metric] - truths[other][metric]
            difference = resampled.difference("base", other, metric)
            count.update(_covering(difference, truth))
            count["p < 0.05"] += difference.p_value < 0.05
            if metric == "roc_auc":
                difference = analytic.difference("base", other, metric)
                count["DeLong"] += difference.low <= truth <= difference.high
    columns = [*METHODS, "DeLong", "p < 0.05"]
    yield ["Other model", "Metric", *columns]
    for (other, metric), count in hits.items():
        shares = [effort.percent(count[column]) if column in count else "" for column in columns]
        yield [other, f"`{metric}`", *shares]


def bands(effort: Effort) -> Table:
    """pointwise and simultaneous bands of the ROC and PR curves"""
    yield ["Model", "Rows", "Curve", "Pointwise, mean", "Pointwise, worst", "Simultaneous"]
    for label, population in (("moderate", MODERATE), ("strong", STRONG)):
        curves = {"roc": ("fpr", population.tpr), "pr": ("recall", population.precision)}
        for rows in (200, 400, 2000):
            pointwise: dict[str, list[object]] = {name: [] for name in curves}
            simultaneous: Counter[str] = Counter()
            for seed, rng in effort.seeds(("bands", population, rows)):
                sample = population.draw(rng, rows)
                # Bands are the same under every method, and this one needs no jackknife.
                ci = cm.Bootstrap(effort.fewer_replicates, method="percentile", seed=seed)
                report = cm.binary(
                    *sample[:2], metrics=[], curves=curves, ci=ci, threads=effort.threads
                )
                for name, (axis, height) in curves.items():
                    band = report.band(name)
                    truth = height(band[axis])
                    pointwise[name].append((band["low"] <= truth) & (truth <= band["high"]))
                    within = (band["simultaneous_low"] <= truth) & (
                        truth <= band["simultaneous_high"]
                    )
                    simultaneous[name] += bool(within.all())
            for name, (axis, _) in curves.items():
                hits = np.array(pointwise[name]).sum(axis=0)
                worst = (
                    f"{effort.percent(hits.min())} at {report.band(name)[axis][hits.argmin()]:g}"
                )
                mean = f"{100 * hits.mean() / effort.data_sets:.1f}"
                yield [
                    label,
                    f"{rows:,}",
                    name.upper(),
                    mean,
                    worst,
                    effort.percent(simultaneous[name]),
                ]


STUDIES: dict[str, Callable[[Effort], Table]] = {
    study.__name__: study for study in (binary, regression, catalog, classes, differences, bands)
}
