"""The library's errors, which speak of arguments and rows, in terms of columns, lines and flags."""

import functools
import re
from collections.abc import Sequence
from typing import Any

from .columns import Columns
from .messages import quoted
from .reader import Batch, Column, is_missing

_PHRASES = {
    'missing="drop"': "--missing drop",
    "logits=True": "--logits",
    "positive=...": "--positive",
    "positive=": "--positive ",
    "ignore=...": "--ignore",
    "threshold=...": "--threshold",
    "group=...": "--group",
    "classes=...": "--classes",
    "classes has": "--classes has",
    "has one label a row": "holds predicted labels; use --score",
    "metrics has": "--metrics has",
    "replicates is": "--bootstrap is",
    "positive and ignore": "--positive and --ignore",
    "weights varies": "--weights varies",
    "use a bootstrap": "use --bootstrap",
    "use Poisson resampling": "use --resampling poisson",
    "use multinomial resampling": "use --resampling multinomial",
    "NaN value": "missing value",
    "y_pred": "a model's column",
}
_ROW = r", (?P<which>the first|one of them)(?: at)? row (?P<row>\d+)"
#: Users' own text is in quotes, and stays as it is.
_QUOTED = r'"[^"]*"'


def rephrase(
    message: str,
    chosen: Columns,
    batch: Batch | None = None,
    partial: bool = False,
    model: str | None = None,
) -> str:
    """`batch` has the rows that the message counts; `partial` if the input has others too.

    `model` says which of several the message is about, where the message itself does not.
    """
    columns = {name: getattr(chosen, name) for name in ("weights", "cluster", "group", "by")}
    columns["y_true"] = chosen.labels
    for argument in ("y_score", "y_pred"):
        for name, own in chosen.models.items():
            columns[f'{argument}["{name}"]'] = own
            if name == model or len(chosen.models) == 1:
                columns[argument] = own
    columns = {name: own for name, own in columns.items() if own}
    phrases = _PHRASES | {name: _name(c) for name, c in columns.items() if name.startswith("y_")}

    # A message about one column begins with its argument.
    subject = next((name for name in columns if message.startswith(f"{name} has ")), "")
    place = None

    def replace(match: re.Match[str]) -> str:
        nonlocal place
        if match["row"] and subject and batch:
            row = int(match["row"])
            place = batch.describe(row, _at_fault(batch, row, columns[subject]))
            return f", {match['which']} here"
        return phrases.get(match[0], match[0])

    known = "|".join(map(re.escape, sorted(phrases, key=len, reverse=True)))
    rest = re.sub(f"{_ROW}|{known}|{_QUOTED}", replace, message.removeprefix(subject))
    if not subject:
        return rest
    if partial:
        rest = re.sub(r"^ has (?=\d)", " has at least ", rest)
    if place and len(columns[subject]) == 1:
        return f"{place}: the column{rest}"
    return f"{f'{place}: ' if place else ''}{_name(columns[subject])}{rest}"


def rephrase_reasons(found: dict[str, Any], chosen: Columns) -> None:
    """Rewrites, in a result's `to_dict()`, the reasons beside its undefined values."""
    entries = [(None, difference) for difference in found.get("differences", ())]
    for report in found.get("results", [found]):
        for part in (report, *report.get("slices", ())):
            entries += [(report.get("model"), metric) for metric in part["metrics"].values()]
    reword = functools.cache(lambda reason, model: rephrase(reason, chosen, model=model))
    for model, entry in entries:
        for key in entry.keys() & {"reason", "interval_reason"}:
            entry[key] = reword(entry[key], model)


def _at_fault(batch: Batch, row: int, columns: Sequence[Column]) -> Column:
    """Of the columns that make up one argument, the first that lacks a value in this row."""

    def lacks_value(column: Column) -> bool:
        if batch.empty_cells(column)[row]:
            return True
        if column.numeric or column.flag == "--by":
            return False
        cells = batch.categories(column)
        return is_missing(cells.names[cells.codes[row]])

    return next(filter(lacks_value, columns[:-1]), columns[-1])


def _name(columns: Sequence[Column]) -> str:
    if len(columns) > 1:
        return columns[0].flag
    name = columns[0].name
    return f"the column for {columns[0].flag}" if name is None else f"column {quoted(name)}"
