"""The library's errors, which speak of arguments and rows, in terms of columns, lines and flags."""

import re
from collections.abc import Sequence

import numpy as np

from .columns import Columns
from .messages import quoted
from .reader import Column, Dataset, is_missing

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
}
_ROW = r", (?P<which>the first|one of them)(?: at)? row (?P<row>\d+)"
#: Users' own text is in quotes, and stays as it is.
_QUOTED = r'"[^"]*"'


def rephrase(message: str, data: Dataset, chosen: Columns) -> str:
    columns = {name: getattr(chosen, name) for name in ("weights", "cluster", "group", "by")}
    columns["y_true"] = chosen.labels
    for argument in ("y_score", "y_pred"):
        columns |= {f'{argument}["{name}"]': model for name, model in chosen.models.items()}
        if len(chosen.models) == 1:
            columns[argument] = next(iter(chosen.models.values()))
    columns = {name: own for name, own in columns.items() if own}
    phrases = _PHRASES | {name: _name(c) for name, c in columns.items() if name.startswith("y_")}

    # A message about one column begins with its argument.
    subject = next((name for name in columns if message.startswith(f"{name} has ")), "")
    place = None

    def replace(match: re.Match[str]) -> str:
        nonlocal place
        if match["row"] and subject:
            row = int(match["row"])
            place = data.describe(row, _at_fault(data, row, columns[subject]))
            return f", {match['which']} here"
        return phrases.get(match[0], match[0])

    known = "|".join(map(re.escape, sorted(phrases, key=len, reverse=True)))
    rest = re.sub(f"{_ROW}|{known}|{_QUOTED}", replace, message.removeprefix(subject))
    if not subject:
        return rest
    if place and len(columns[subject]) == 1:
        return f"{place}: the column{rest}"
    return f"{f'{place}: ' if place else ''}{_name(columns[subject])}{rest}"


def _at_fault(data: Dataset, row: int, columns: Sequence[Column]) -> Column:
    """Of the columns that make up one argument, the first that lacks a value in this row."""

    def lacks_value(column: Column) -> bool:
        if column.numeric:
            return bool(np.isnan(data.numbers(column)[row]))
        cells = data.categories(column)
        code = cells.codes[row]
        return bool(code < 0 or (column.flag != "--by" and is_missing(cells.names[code])))

    return next(filter(lacks_value, columns[:-1]), columns[-1])


def _name(columns: Sequence[Column]) -> str:
    if len(columns) > 1:
        return columns[0].flag
    name = columns[0].name
    return "the column of scores" if name is None else f"column {quoted(name)}"
