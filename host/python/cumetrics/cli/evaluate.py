"""`cumetrics binary` and `cumetrics regression`."""

import warnings
from argparse import Namespace
from dataclasses import dataclass
from typing import Any

import numpy as np

import cumetrics as cm

from .document import results_document, to_json
from .labels import read_ids, read_labels
from .messages import UsageError, quoted
from .reader import Column, Dataset, TextOptions, limit_threads
from .rephrase import rephrase


@dataclass(frozen=True)
class _Columns:
    label: Column | None
    #: By the model's name.
    models: dict[str, Column]
    weights: Column | None
    cluster: Column | None

    def all(self) -> list[Column]:
        wanted = (self.label, *self.models.values(), self.weights, self.cluster)
        return [column for column in wanted if column is not None]


def evaluate(args: Namespace) -> str:
    columns = _columns(args)
    hard = args.command == "binary" and args.prediction is not None
    options: dict[str, Any] = {
        "metrics": _label_metrics(args.metrics) if hard else args.metrics,
        "missing": args.missing,
        "backend": args.backend,
        "threads": args.threads,
    }
    if args.threads:
        limit_threads(args.threads)
    paths = args.files or [args.positives, args.negatives]
    data = Dataset(paths, columns.all(), TextOptions(args.delimiter, args.decimal, args.encoding))

    y_true: Any
    scores = [] if hard else [data.numbers(column) for column in columns.models.values()]
    if columns.label is None:
        y_true = np.repeat([True, False], data.sizes)
    elif args.command == "regression":
        y_true = data.numbers(columns.label)
    else:
        predictions = list(columns.models.values()) if hard else []
        labels = read_labels(data, columns.label, predictions, args.positive, args.ignore)
        y_true, scores = labels.y_true, scores or labels.predicted
        options |= {"positive": labels.positive, "ignore": labels.ignore}
    if args.command == "binary":
        options |= {"threshold": args.threshold, "logits": args.logits}
    if columns.weights:
        options["weights"] = data.numbers(columns.weights)

    try:
        options["ci"] = _interval(args, data, columns.cluster)
        result = _compute(
            args.command, y_true, dict(zip(columns.models, scores, strict=True)), options
        )
    except cm.InputError as error:
        inputs = {"y_true": columns.label, "weights": columns.weights, "cluster": columns.cluster}
        raise UsageError(rephrase(str(error), data, inputs, columns.models)) from None
    if args.json:
        return to_json(results_document(result, next(iter(columns.models))))
    return str(result)


def _columns(args: Namespace) -> _Columns:
    binary = args.command == "binary"
    if binary and args.prediction:
        models = {name: Column("--prediction", name, numeric=False) for name in args.prediction}
    else:
        names = args.score or [None]
        models = {name or "score": Column("--score", name, numeric=True) for name in names}
    return _Columns(
        label=Column("--label", args.label, numeric=not binary) if args.files else None,
        models=models,
        weights=None if args.weights is None else Column("--weights", args.weights, numeric=True),
        cluster=None if args.cluster is None else Column("--cluster", args.cluster, numeric=False),
    )


def _label_metrics(requested: list[str] | None) -> list[str]:
    """Predicted labels support only the metrics that are counts at a threshold."""
    catalog = [metric for metric in cm.catalog() if metric.task == "binary"]
    if requested is None:
        return [m.name for m in catalog if m.family == "threshold" and m.in_default_set]
    others = {name for m in catalog if m.family != "threshold" for name in (m.name, *m.aliases)}
    for name in requested:
        if name.partition("@")[0] in others:
            raise UsageError(f"{quoted(name)} needs scores, not predicted labels; use --score")
    return requested


def _interval(
    args: Namespace, data: Dataset, cluster: Column | None
) -> cm.Bootstrap | cm.DeLong | None:
    """Flags that were left out keep the library's defaults."""

    def given(*names: str) -> dict[str, Any]:
        return {name: vars(args)[name] for name in names if vars(args).get(name) is not None}

    if args.bootstrap:
        return cm.Bootstrap(
            args.bootstrap,
            cluster=read_ids(data, cluster) if cluster else None,
            **given("level", "method", "resampling", "stratified", "seed"),
        )
    return cm.DeLong(**given("level")) if vars(args).get("delong") else None


def _compute(
    task: Any, y_true: Any, models: dict[str, Any], options: dict[str, Any]
) -> cm.Report | cm.Comparison:
    with warnings.catch_warnings():
        # The report gives the reason beside each undefined value.
        warnings.simplefilter("ignore", cm.UndefinedMetricWarning)
        if len(models) > 1:
            return cm.compare(task, y_true, models, **options)
        (scores,) = models.values()
        if task == "binary":
            return cm.binary(y_true, scores, **options)
        return cm.regression(y_true, scores, **options)
