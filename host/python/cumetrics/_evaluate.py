"""The entry points: each hands its arrays to the core and wraps what comes back."""

import sys
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal

from ._arrays import numeric
from ._contexts import context_for
from ._core import InputError
from ._intervals import Bootstrap, DeLong
from ._labels import binary_labels, cluster_ids
from ._progress import ProgressBar
from ._report import Comparison, Report, UndefinedMetricWarning

Backend = Literal["auto", "cpu", "cuda"]
Missing = Literal["error", "drop"]
Progress = Callable[[float], object] | bool | None


def binary(
    y_true: object,
    y_score: object,
    *,
    metrics: Iterable[str] | None = None,
    curves: Iterable[str] | None = None,
    weights: object = None,
    positive: object = None,
    ignore: object = None,
    threshold: float | None = None,
    logits: bool = False,
    missing: Missing = "error",
    ci: Bootstrap | DeLong | None = None,
    backend: Backend = "auto",
    threads: int | None = None,
    progress: Progress = None,
) -> Report:
    """Evaluate scores, higher meaning positive, against two-valued labels.

    Args:
        y_true: Labels: numbers, booleans or text.
        y_score: Probabilities, logits, any other scores, or 0/1 predictions.
        metrics: Names from `catalog()`; left out, a default set.
        curves: Any of "roc", "pr" and "det". With a `Bootstrap`, the first two get bands.
        weights: One finite, non-negative weight a row.
        positive: The positive label; needed unless the labels are 0/1, -1/1 or booleans.
        ignore: A label whose rows are left out.
        threshold: A row is predicted positive when `score >= threshold`. The default is 0 for
            logits and 0.5 for scores in [0, 1]; other scores have none.
        logits: Declares that the scores are logits.
        missing: Whether NaN is an error or drops its row.
        ci: How to get confidence intervals.
        backend: "auto" computes GPU arrays on their GPU and host arrays on the CPU.
        threads: The most CPU threads to use; left out, every available core.
        progress: Called with the finished fraction of a bootstrap. Left out, a bar is drawn if
            standard error is a terminal; False turns that off.
    """
    binary_options = (curves, positive, ignore, threshold, logits)
    options = (metrics, weights, missing, ci, backend, threads, progress)
    return Report(_evaluate(y_true, {"": y_score}, binary_options, *options)[0][0])


def regression(
    y_true: object,
    y_pred: object,
    *,
    metrics: Iterable[str] | None = None,
    weights: object = None,
    missing: Missing = "error",
    ci: Bootstrap | None = None,
    backend: Backend = "auto",
    threads: int | None = None,
    progress: Progress = None,
) -> Report:
    """Evaluate predictions of one output, or of one output a column.

    Over several outputs a metric is the plain mean of those where it is defined, and `max_error`
    the largest. The options are those of `binary`.
    """
    options = (metrics, weights, missing, ci, backend, threads, progress)
    return Report(_evaluate(y_true, {"": y_pred}, None, *options)[0][0])


def compare(
    task: Literal["binary", "regression"],
    y_true: object,
    models: Mapping[str, object],
    *,
    metrics: Iterable[str] | None = None,
    curves: Iterable[str] | None = None,
    weights: object = None,
    positive: object = None,
    ignore: object = None,
    threshold: float | None = None,
    logits: bool = False,
    missing: Missing = "error",
    ci: Bootstrap | DeLong | None = None,
    backend: Backend = "auto",
    threads: int | None = None,
    progress: Progress = None,
) -> Comparison:
    """Evaluate named models on the same rows and resamples, and each pair's differences.

    `ci` gives the differences their intervals and p-values. With `missing="drop"`, a row that any
    model lacks is dropped for all. The options are those of `binary`.
    """
    if task not in ("binary", "regression"):
        raise InputError(f'task is {task!r}; it must be "binary" or "regression"')
    if not hasattr(models, "items") or not all(isinstance(name, str) for name in models):
        raise InputError("models must map each model's name, as text, to its predictions")
    binary_options = (curves, positive, ignore, threshold, logits)
    if task == "regression" and binary_options != (None, None, None, None, False):
        raise InputError("curves, positive, ignore, threshold and logits are not for a regression")
    options = (metrics, weights, missing, ci, backend, threads, progress)
    reports, differences, reversed_ = _evaluate(
        y_true, models, binary_options if task == "binary" else None, *options
    )
    return Comparison(dict(zip(models, map(Report, reports), strict=True)), differences, reversed_)


def _names(names: Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _evaluate(
    y_true: object,
    predictions: Mapping[str, object],
    binary_options: tuple[Any, ...] | None,
    metrics: Iterable[str] | None,
    weights: object,
    missing: Missing,
    ci: Bootstrap | DeLong | None,
    backend: Backend,
    threads: int | None,
    progress: Progress,
) -> tuple[list[dict[str, Any]], list[dict[str, Any]], list[dict[str, Any]]]:
    context = context_for(backend, threads)
    cluster = bar = None
    if isinstance(ci, Bootstrap):
        cluster = None if ci.cluster is None else cluster_ids(ci.cluster)
        if progress is True or (progress is None and sys.stderr and sys.stderr.isatty()):
            progress = bar = ProgressBar()
    elif ci is not None and not isinstance(ci, DeLong):
        raise InputError(f"ci is {ci!r}; it must be Bootstrap(...) or DeLong()")
    argument = "y_pred" if binary_options is None else "y_score"
    models = {name: numeric(values, argument) for name, values in predictions.items()}
    shared = (
        None if metrics is None else _names(metrics),
        None if weights is None else numeric(weights, "weights"),
        missing,
        ci,
        cluster,
        progress if callable(progress) else None,
    )
    try:
        if binary_options is None:
            results = context.regression(numeric(y_true, "y_true"), models, shared)
        else:
            curves, positive, ignore, threshold, logits = binary_options
            labels, positive_code, ignore_code, names = binary_labels(y_true, positive, ignore)
            curves = [] if curves is None else _names(curves)
            results = context.binary(
                labels,
                models,
                shared,
                curves,
                positive_code,
                ignore_code,
                threshold,
                bool(logits),
                names,
            )
            for report in results[0]:
                report["settings"].update(
                    positive=1 if positive is None else positive, ignore=ignore
                )
    finally:
        if bar:
            bar.clear()
    for model, report in zip(models, results[0], strict=True):
        _warn_of_undefined(model, report)
    return results


def _warn_of_undefined(model: str, report: dict[str, Any]) -> None:
    notes = []
    for name, fields in report["metrics"].items():
        if "reason" in fields:
            notes.append(f"{name} is {fields['value']:g}: {fields['reason']}")
        elif "interval_reason" in fields:
            state = "a degenerate" if fields["degenerate"] else "no"
            notes.append(f"{name} has {state} interval: {fields['interval_reason']}")
    if "curves" in report:
        for kind in ("curve", "band"):
            for name, (_, reason) in report.get(kind + "s", {}).items():
                if reason:
                    notes.append(f"the {name} {kind} is undefined: {reason}")
    for note in notes:
        warnings.warn(f"{model}: {note}" if model else note, UndefinedMetricWarning, stacklevel=4)
