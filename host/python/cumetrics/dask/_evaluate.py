"""The entry point, which takes columns by name."""

import dataclasses
import sys
from collections.abc import Mapping
from typing import Any

import dask

from .._core import InputError
from .._intervals import Bootstrap, DeLong
from .._run import Progress, progress_for
from .._tasks import Task
from ._partitions import Columns, Job, append


def evaluate(
    task: Task,
    frame: Any,
    label: Columns,
    score: Columns | Mapping[str, Columns],
    *,
    weights: Columns = None,
    by: Columns = None,
    group: Columns = None,
    ci: Bootstrap | DeLong | None = None,
    progress: Progress = None,
    client: Any = None,
    **options: Any,
) -> Any:
    """What one call would give on a Dask data frame's partitions, concatenated in order.

    Args:
        label: A column, or a list of them for several labels or outputs.
        score: A column, or a list of one for each class, label or output. Models to compare are
            a list beside a single binary or regression label, or a mapping from their names.
        weights: A column, like `group` and a bootstrap's `cluster`; `by` may be a list too.
        client: By default the current `distributed.Client`. Without one, the rows meet here.
        options: Those of `Accumulator`.
    """
    if not (dask.is_dask_collection(frame) and hasattr(frame, "columns")):
        raise InputError(f"frame is a {type(frame).__name__}; it must be a Dask data frame")
    cluster: Any = None
    if isinstance(ci, Bootstrap):
        cluster, ci = ci.cluster, dataclasses.replace(ci, cluster=None)
    label, score, by = (_listed(own, frame) for own in (label, score, by))
    if isinstance(score, list) and task in ("binary", "regression") and not isinstance(label, list):
        score = {str(name): name for name in score}
    given = {"weights": weights, "by": by, "group": group, "cluster": cluster}
    extras = {argument: own for argument, own in given.items() if own is not None}
    job = Job(task, label, score, extras, options | {"ci": ci})
    whole = job.accumulator()
    partitions = job.accumulators(frame)

    if (client := client or _current_client()) is None:
        merged = dask.delayed(job.accumulator, pure=False)()
        for number, partition in enumerate(partitions):
            merged = dask.delayed(append, pure=False)(merged, number, partition)
        return whole._warned(merged.compute()._result(None, progress, None))

    from ._cluster import evaluate_on

    with progress_for(isinstance(ci, Bootstrap), progress) as callback:
        result = evaluate_on(client, job, partitions, callback)
    return whole._warned(result)


def _listed(columns: Any, frame: Any) -> Any:
    """A tuple or an index of names as a list, unless the tuple is itself a column's name."""
    is_tuple = isinstance(columns, tuple) and columns not in frame.columns
    return list(columns) if is_tuple or isinstance(columns, type(frame.columns)) else columns


def _current_client() -> Any:
    try:
        return sys.modules["distributed"].get_client()
    except (KeyError, ValueError):
        return None
