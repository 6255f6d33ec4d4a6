"""`cumetrics binary`, `multiclass`, `multilabel` and `regression`."""

import warnings
from argparse import Namespace
from typing import Any

import numpy as np

import cumetrics as cm

from .classes import read_multiclass, read_multilabel
from .columns import Columns, chosen_columns
from .document import printed, results_document, to_json, with_names
from .hard_labels import label_metrics
from .labels import read_ids, read_labels
from .messages import UsageError
from .reader import Dataset, TextOptions, limit_threads
from .rephrase import rephrase
from .slices import Slicing


def evaluate(args: Namespace) -> str:
    columns = chosen_columns(args)
    hard = vars(args).get("prediction") is not None
    options = _given(args, "metrics", "missing", "backend", "threads", "threshold", "logits")
    if hard and args.command != "multiclass":
        options["metrics"] = label_metrics(args.command, args.metrics)
    if args.threads:
        limit_threads(args.threads)
    paths = args.files or [args.positives, args.negatives]
    data = Dataset(paths, columns.all(), TextOptions(args.delimiter, args.decimal, args.encoding))

    y_true, predictions, own = _read(args, data, columns)
    slicing = Slicing(data, columns.by)
    options |= own | {"by": slicing.keys}
    if columns.weights:
        options["weights"] = data.numbers(columns.weights[0])
    if columns.group:
        options["group"] = read_ids(data, columns.group[0])
    try:
        options["ci"] = _interval(args, data, columns)
        models = dict(zip(columns.models, predictions, strict=True))
        result = _compute(args.command, y_true, models, options)
    except cm.InputError as error:
        raise UsageError(rephrase(str(error), data, columns)) from None
    found = with_names(result, slicing.named, hard)
    return to_json(results_document(found, next(iter(models)))) if args.json else printed(found)


def _read(
    args: Namespace, data: Dataset, columns: Columns
) -> tuple[Any, list[Any], dict[str, Any]]:
    """The truth, each model's predictions, and the options that depend on the labels."""
    outputs = [column for model in columns.models.values() for column in model]
    if args.command == "multiclass":
        return read_multiclass(data, columns.labels[0], outputs, args.classes, args.ignore)
    if args.command == "multilabel":
        return read_multilabel(data, columns.labels, outputs)
    scores = [data.numbers(column) for column in outputs if column.numeric]
    if not columns.labels:
        return np.repeat([True, False], data.sizes), scores, {}
    if args.command == "regression":
        return data.numbers(columns.labels[0]), scores, {}
    predictions = [] if scores else outputs
    labels = read_labels(data, columns.labels[0], predictions, args.positive, args.ignore)
    own = {"positive": labels.positive, "ignore": labels.ignore}
    return labels.y_true, scores or labels.predicted, own


def _given(args: Namespace, *names: str) -> dict[str, Any]:
    """Flags that were left out keep the library's defaults."""
    return {name: vars(args)[name] for name in names if vars(args).get(name) is not None}


def _interval(args: Namespace, data: Dataset, columns: Columns) -> cm.Bootstrap | cm.DeLong | None:
    if args.bootstrap:
        return cm.Bootstrap(
            args.bootstrap,
            cluster=read_ids(data, columns.cluster[0]) if columns.cluster else None,
            **_given(args, "level", "method", "resampling", "stratified", "seed"),
        )
    return cm.DeLong(**_given(args, "level")) if vars(args).get("delong") else None


def _compute(
    task: Any, y_true: Any, models: dict[str, Any], options: dict[str, Any]
) -> cm.Report | cm.Comparison:
    with warnings.catch_warnings():
        # The report gives the reason beside each undefined value.
        warnings.simplefilter("ignore", cm.UndefinedMetricWarning)
        if len(models) > 1:
            return cm.compare(task, y_true, models, **options)
        report: cm.Report = getattr(cm, task)(y_true, *models.values(), **options)
        return report
