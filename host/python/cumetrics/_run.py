"""One call of the core, with the options that every task has."""

import contextlib
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal

from ._arrays import numeric
from ._contexts import context_for
from ._core import InputError
from ._devices import exporter
from ._estimate import UndefinedMetricWarning
from ._intervals import Bootstrap, DeLong
from ._labels import slice_keys, unit_ids
from ._progress import ProgressBar, on_terminal
from ._report import Fields
from ._tasks import Prepared, listed

Backend = Literal["auto", "cpu", "cuda"]
Missing = Literal["error", "drop"]
Progress = Callable[[float], object] | bool | None

_MOST_WARNINGS = 10


def clusters_of(ci: object) -> object:
    """The ids for the core, if any."""
    if isinstance(ci, Bootstrap):
        return None if ci.cluster is None else unit_ids(ci.cluster, "cluster")
    if ci is not None and not isinstance(ci, DeLong):
        raise InputError(f"ci is {ci!r}; it must be Bootstrap(...) or DeLong()")
    return None


@contextlib.contextmanager
def progress_for(resampled: bool, progress: Progress) -> Iterator[Callable[[float], object] | None]:
    """The callback for the core: the user's own, or a bar that is cleared afterwards."""
    by_default = progress is None and on_terminal()
    if not (resampled and (progress is True or by_default)):
        yield progress if callable(progress) else None
        return
    bar = ProgressBar("bootstrap")
    try:
        yield bar
    finally:
        bar.clear()


def run(
    prepared: Prepared,
    metrics: Iterable[str] | None,
    weights: object,
    missing: Missing,
    by: object,
    ci: Bootstrap | DeLong | None,
    sketch: bool | None,
    backend: Backend,
    threads: int | None,
    progress: Progress,
) -> tuple[list[Fields], list[Fields], list[Fields]]:
    """Each model's report, and the differences in both orders."""
    cluster = clusters_of(ci)
    keys, key_names = (None, None) if by is None else slice_keys(by)
    names = None if metrics is None else listed(metrics)
    options = (prepared.task, prepared.own, names, missing, ci, sketch)
    weights = None if weights is None else numeric(weights, "weights")
    arrays = (prepared.y_true, prepared.models, weights, keys, prepared.group, cluster)
    context = context_for(backend, threads)
    if isinstance(ci, Bootstrap):
        with progress_for(True, progress) as callback:
            reports, differences, reversed_ = context.evaluate(options, arrays, callback)
    else:
        reports, differences, reversed_ = context.evaluate(options, arrays, None)

    for model, report in zip(prepared.models, reports, strict=True):
        _restore_names(report, prepared, key_names)
        if "curves" in report and (export := exporter(prepared.given)):
            report["export"] = export
        warn_of_undefined(report, model, metrics is None, stacklevel=4)
    for difference in differences + reversed_:
        if key_names and "slice" in difference:
            difference["slice"] = key_names[difference["slice"]]
    return reports, differences, reversed_


def _restore_names(report: Fields, prepared: Prepared, key_names: list[Any] | None) -> None:
    report["settings"].update(prepared.settings)
    if prepared.class_names and "classes" in report:
        report["classes"] = [prepared.class_names[number] for number in report["classes"]]
    for i, (key, part) in enumerate(report.get("slices", ())):
        _restore_names(part, prepared, None)
        if key_names:
            report["slices"][i] = (key_names[key], part)


def _notes(report: Fields, by_default: bool) -> Iterator[str]:
    for name, fields in report["metrics"].items():
        if "reason" in fields:
            yield f"{name} is {fields['value']:g}: {fields['reason']}"
        elif "interval_reason" in fields and not (by_default and name == "max_error"):
            state = "a degenerate" if fields["degenerate"] else "no"
            yield f"{name} has {state} interval: {fields['interval_reason']}"
    for kind in ("curve", "band") if "curves" in report else ():
        for name, (_, reason) in report.get(kind + "s", {}).items():
            if reason:
                yield f"the {name} {kind} is undefined: {reason}"
    for key, part in report.get("slices", ()):
        yield from (f"in the slice {key!r}, {note}" for note in _notes(part, by_default))


def warn_of_undefined(report: Fields, model: str, by_default: bool, stacklevel: int) -> None:
    """A default set's `max_error` never has an interval, which is no news."""
    notes = list(_notes(report, by_default))
    if len(notes) > _MOST_WARNINGS + 1:
        notes[_MOST_WARNINGS:] = [f"the report has {len(notes) - _MOST_WARNINGS} more such notes"]
    for note in notes:
        warnings.warn(
            f"{model}: {note}" if model else note, UndefinedMetricWarning, stacklevel=stacklevel
        )
