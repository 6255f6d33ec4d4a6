"""The library's errors, which speak of arguments and rows, in terms of columns, lines and flags."""

import re
from collections.abc import Mapping

from .messages import quoted
from .reader import Column, Dataset

_PHRASES = {
    'missing="drop"': "--missing drop",
    "logits=True": "--logits",
    "positive=...": "--positive",
    "positive=": "--positive ",
    "ignore=...": "--ignore",
    "threshold=...": "--threshold",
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


def rephrase(
    message: str,
    data: Dataset,
    inputs: Mapping[str, Column | None],
    models: Mapping[str, Column],
) -> str:
    """`inputs` gives the column behind each argument other than the scores."""
    columns = {name: column for name, column in inputs.items() if column}
    for argument in ("y_score", "y_pred"):
        columns |= {f'{argument}["{name}"]': column for name, column in models.items()}
        if len(models) == 1:
            columns[argument] = next(iter(models.values()))
    phrases = _PHRASES | {name: _name(c) for name, c in columns.items() if name.startswith("y_")}

    # A message about one column begins with its argument.
    subject = next((name for name in columns if message.startswith(f"{name} has ")), "")
    place = None

    def replace(match: re.Match[str]) -> str:
        nonlocal place
        if match["row"] and subject:
            place = data.describe(int(match["row"]), columns[subject])
            return f", {match['which']} here"
        return phrases.get(match[0], match[0])

    known = "|".join(map(re.escape, sorted(phrases, key=len, reverse=True)))
    rest = re.sub(f"{_ROW}|{known}|{_QUOTED}", replace, message.removeprefix(subject))
    if not subject:
        return rest
    return f"{place}: the column{rest}" if place else f"{_name(columns[subject])}{rest}"


def _name(column: Column) -> str:
    return "the column of scores" if column.name is None else f"column {quoted(column.name)}"
