"""The entry points: each hands its arrays to the core and wraps what comes back."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from . import _core, _tasks
from ._arrays import numeric
from ._comparison import Comparison
from ._intervals import Bootstrap, DeLong
from ._report import Report
from ._run import Backend, Missing, Progress, run, warn_of_undefined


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
    group: object = None,
    by: object = None,
    ci: Bootstrap | DeLong | None = None,
    sketch: bool | None = None,
    backend: Backend = "auto",
    threads: int | None = None,
    progress: Progress = None,
) -> Report:
    """Evaluate scores, higher meaning positive, against two-valued labels.

    Args:
        y_true: Labels: numbers, booleans or text.
        y_score: Probabilities, logits, any other scores, or 0/1 predictions.
        metrics: Names from `catalog()`; left out, a default set.
        curves: Any of "roc", "pr", "det" and "counts". A `Bootstrap` gives the first two bands.
        weights: One finite, non-negative weight a row.
        positive: The positive label; needed unless the labels are 0/1, -1/1 or booleans.
        ignore: A label whose rows are left out.
        threshold: A row is predicted positive when `score >= threshold`. The default is 0 for
            logits and 0.5 for scores in [0, 1]; other scores have none.
        logits: Declares that the scores are logits.
        missing: Whether NaN is an error or drops its row.
        group: One id a row, for `group_auc`; a bootstrap then draws whole groups.
        by: One key a row, or a tuple or data frame of such columns, which gives tuples as keys.
            `report.slices` has a report for each key.
        ci: How to get confidence intervals.
        sketch: Whether the report keeps thinned curves for `plot`; by default, if `metrics` is
            left out or there are `curves`.
        backend: "auto" computes GPU arrays on their GPU and host arrays on the CPU.
        threads: The most CPU threads to use; left out, every available core.
        progress: Called with the finished fraction of a bootstrap. Left out, a bar is drawn if
            standard error is a terminal; False turns that off.
    """
    prepared = _tasks.binary(
        y_true, {"": y_score}, curves, positive, ignore, threshold, logits, group
    )
    return Report(
        run(prepared, metrics, weights, missing, by, ci, sketch, backend, threads, progress)[0][0]
    )


def multiclass(
    y_true: object,
    y_pred: object,
    *,
    metrics: Iterable[str] | None = None,
    curves: Iterable[str] | None = None,
    weights: object = None,
    classes: Iterable[Any] | None = None,
    ignore: object = None,
    logits: bool = False,
    confusion_matrix: bool | None = None,
    missing: Missing = "error",
    by: object = None,
    ci: Bootstrap | None = None,
    sketch: bool | None = None,
    backend: Backend = "auto",
    threads: int | None = None,
    progress: Progress = None,
) -> Report:
    """Evaluate n predicted labels, or n x k scores, against n labels.

    Binary metrics end in `_macro`, `_micro` or `_weighted`; without an ending they give a value for
    each class. The options are those of `binary`, and:

    Args:
        classes: The labels of the score columns, in order: by default a data frame's column names,
            or 0 to k - 1. For predicted labels, the default is every label that occurs.
        logits: Declares that a softmax of the scores gives the probabilities.
        confusion_matrix: Whether to keep the k x k matrix; by default, up to 1,000 classes.
    """
    prepared = _tasks.multiclass(
        y_true, {"": y_pred}, curves, classes, ignore, logits, confusion_matrix
    )
    return Report(
        run(prepared, metrics, weights, missing, by, ci, sketch, backend, threads, progress)[0][0]
    )


def multilabel(
    y_true: object,
    y_score: object,
    *,
    metrics: Iterable[str] | None = None,
    curves: Iterable[str] | None = None,
    weights: object = None,
    classes: Iterable[Any] | None = None,
    threshold: float | None = None,
    logits: bool = False,
    missing: Missing = "error",
    by: object = None,
    ci: Bootstrap | None = None,
    sketch: bool | None = None,
    backend: Backend = "auto",
    threads: int | None = None,
    progress: Progress = None,
) -> Report:
    """Evaluate n x k scores or 0/1 predictions against n x k labels that are 0/1, -1/1 or booleans.

    Metrics are named as for `multiclass`. `classes` names the columns, and the other options are
    those of `binary`.
    """
    prepared = _tasks.multilabel(y_true, {"": y_score}, curves, classes, threshold, logits)
    return Report(
        run(prepared, metrics, weights, missing, by, ci, sketch, backend, threads, progress)[0][0]
    )


def regression(
    y_true: object,
    y_pred: object,
    *,
    metrics: Iterable[str] | None = None,
    weights: object = None,
    missing: Missing = "error",
    by: object = None,
    ci: Bootstrap | None = None,
    sketch: bool | None = None,
    backend: Backend = "auto",
    threads: int | None = None,
    progress: Progress = None,
) -> Report:
    """Evaluate predictions of one output, or of one output a column.

    Over several outputs a metric is the plain mean of those where it is defined, and `max_error`
    the largest. The options are those of `binary`.
    """
    prepared = _tasks.regression(y_true, {"": y_pred})
    return Report(
        run(prepared, metrics, weights, missing, by, ci, sketch, backend, threads, progress)[0][0]
    )


def from_confusion(matrices: Any, *, metrics: Iterable[str] | None = None) -> Report:
    """Evaluate one confusion matrix, or several of one size. Rows are true classes.

    One matrix gives a multiclass report; if it is [[tn, fp], [fn, tp]], a name such as "f1" means
    its positive class. Over several, `_macro`, `_micro` and `_weighted` average each matrix's
    classes, or its positive class if they are 2 x 2, and other metrics come from their sum.
    """
    if isinstance(matrices, Iterator):
        matrices = list(matrices)
    is_sequence = isinstance(matrices, Iterable) and not hasattr(matrices, "columns")
    first: Any = next(iter(matrices), None) if is_sequence else None
    several = matrices if np.ndim(first) == 2 else [matrices]
    arrays = [numeric(matrix, "matrices") for matrix in several]
    report = _core.from_confusion(arrays, None if metrics is None else _tasks.listed(metrics))
    report["settings"]["matrices"] = len(arrays)
    warn_of_undefined(report, "", metrics is None, stacklevel=3)
    return Report(report)


def compare(
    task: _tasks.Task,
    y_true: object,
    models: Mapping[str, object],
    *,
    metrics: Iterable[str] | None = None,
    weights: object = None,
    missing: Missing = "error",
    by: object = None,
    ci: Bootstrap | DeLong | None = None,
    sketch: bool | None = None,
    backend: Backend = "auto",
    threads: int | None = None,
    progress: Progress = None,
    **options: Any,
) -> Comparison:
    """Evaluate named models on the same rows and resamples, and each pair's differences.

    `ci` gives the differences their intervals and p-values. With `missing="drop"`, a row that any
    model lacks is dropped for all. The options are those of the task's own function.
    """
    _tasks.check_options(task, options)
    models = _tasks.checked_models(models)
    prepared = _tasks.BY_NAME[task](y_true, models, **options)
    reports, *differences = run(
        prepared, metrics, weights, missing, by, ci, sketch, backend, threads, progress
    )
    return Comparison(dict(zip(models, map(Report, reports), strict=True)), *differences)
