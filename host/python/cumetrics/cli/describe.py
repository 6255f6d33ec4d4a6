"""`cumetrics info` and `cumetrics metrics`."""

import shutil
import textwrap
from itertools import groupby

import cumetrics as cm

from .document import to_json

_FIELDS = (
    "task",
    "family",
    "name",
    "aliases",
    "definition",
    "parameter",
    "example",
    "in_default_set",
    "no_interval",
)
_ENDINGS = (
    "Binary names (cumetrics metrics binary) extend to many classes, each class against the rest: "
    "f1_macro is the mean over the classes, f1_weighted weights them by their true rows, f1_micro "
    "pools them, and f1 alone gives a value for each, such as f1[cat]. A parameter comes last, as "
    "in fbeta_macro@2. The default sets hold some of these averages too."
)
_MANY_CLASSES = {
    "multiclass": "For multiclass, the threshold and ranking families extend, and "
    "roc_auc_ovr_macro is roc_auc_macro. Its own names, such as accuracy, give one value.",
    "multilabel": "For multilabel, the threshold, ranking and probability families extend.",
}


def describe_system(as_json: bool) -> str:
    info = cm.info()
    if as_json:
        return to_json(info)
    rows = {
        "version": info["version"],
        "backends": ", ".join(info["backends"]),
        "GPU": info["gpu"] or f"none: {info['gpu_problem']}",
        "instruction set": info["instruction_set"],
        "threads": info["threads"],
    }
    return "\n".join(f"{name:17}{value}" for name, value in rows.items())


def describe_catalog(task: str | None, as_json: bool) -> str:
    metrics = [metric for metric in cm.catalog() if task in (None, metric.task)]
    if as_json:
        return to_json([{field: getattr(m, field) for field in _FIELDS} for m in metrics])
    indent = max(len(metric.name) for metric in metrics) + 4
    width = max(shutil.get_terminal_size((100, 0)).columns, indent + 30)
    lines = []
    for (kind, family), members in groupby(metrics, lambda metric: (metric.task, metric.family)):
        lines.append(kind if kind == family else f"{kind}: {family}")
        for metric in members:
            notes = [
                metric.definition,
                metric.parameter and f"Parameter, as in {metric.example} ({metric.parameter})",
                f"Also: {', '.join(metric.aliases)}" if metric.aliases else "",
                metric.no_interval and f"No bootstrap interval: {metric.no_interval}",
            ]
            name = f"{'*' if metric.in_default_set else ' '} {metric.name}"
            lines += textwrap.wrap(
                " ".join(f"{note.rstrip('.')}." for note in notes if note),
                width,
                initial_indent=name.ljust(indent),
                subsequent_indent=" " * indent,
            )
        lines.append("")
    notes = [note for kind, note in _MANY_CLASSES.items() if task in (None, kind)]
    for note in [_ENDINGS, *notes] if notes else ():
        lines += [*textwrap.wrap(note, width), ""]
    return "\n".join([*lines, "The default set is marked with *."])
