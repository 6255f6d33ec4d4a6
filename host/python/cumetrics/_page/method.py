"""How the numbers were made: settings, resampling and definitions."""

import re
from collections.abc import Iterable

from .._catalog import MetricInfo, catalog
from .._report import Fields, Models
from .._text import interval_method, printable

_AVERAGES = {
    "macro": "The mean of each {}'s value:",
    "weighted": "The mean of each {}'s value, weighted by its true rows:",
    "micro": "With the rows of every {} pooled:",
}
_P_VALUES = {
    "delong": "two-sided, from DeLong's paired z-test",
    "bootstrap": "two-sided: min(1, 2 (1 + the smaller of #d ≤ 0 and #d ≥ 0) / (B + 1)) over the "
    "B defined replicates d of the difference, with the same resamples for every model",
}


def _definition(name: str, report: Fields, entries: dict[tuple[str, str], MetricInfo]) -> str:
    task = "multiclass" if report["task"] == "confusion" else report["task"]
    base, of_class = re.split(r"[@\[]", name)[0], name.endswith("[…]")
    member = "label" if task == "multilabel" else "class"
    lead = f"For each {member}, against the rest:" if of_class else ""
    entry = None if of_class else entries.get((task, base))
    if entry is None:
        if average := re.fullmatch(r"(.+?)(?:_ovr)?_(macro|weighted|micro)", base):
            base = average[1]
            lead = _AVERAGES[average[2]].format(member)
        entry = entries.get(("binary", base))
    if entry is None:
        return ""
    parameter = entry.parameter.removeprefix("optional: ")
    after = f"After @: {parameter}." if "@" in name else ""
    return " ".join(filter(None, [lead, entry.definition, after]))


def definitions(report: Fields, names: Iterable[str]) -> dict[str, str]:
    """The values of one metric for each class share a definition."""
    entries = {(e.task, name): e for e in catalog() for name in (e.name, *e.aliases)}
    shown = dict.fromkeys(re.sub(r"\[.*", "[…]", name, flags=re.S) for name in names)
    return {name: _definition(name, report, entries) for name in shown}


def _settings(report: Fields) -> dict[str, str]:
    held = report["settings"]
    found = {"Task": report["task"], "Rows": f"{report['rows']:,} evaluated"}
    if held["missing"] == "drop":
        found["Missing values"] = f"{report['dropped']:,} rows dropped"
    if held.get("ignore") is not None:
        found["Ignored label"] = f"{held['ignore']}, in {report['ignored']:,} rows"
    found["Weights"] = "one a row" if held["weighted"] else "none"
    if "positive" in held:
        found["Positive label"] = held["positive"]
    if "logits" in held:
        found["Scores"] = "logits" if held["logits"] else "as given"
    if held.get("threshold") is not None:
        found["Threshold"] = f"a row is predicted positive when score ≥ {held['threshold']!r}"
    elif "threshold" in held:
        found["Threshold"] = "none"
    if held.get("matrices", 1) > 1:
        found["Matrices"] = f"{held['matrices']:,}; averages are over all of them"
    ci = held.get("ci")
    found["Intervals"] = f"{100 * ci['level']:g}% {interval_method(held)}" if ci else "none"
    found["Backend"] = held["backend"]
    return {name: printable(value) for name, value in found.items()}


def settings(models: Models) -> dict[str, str]:
    """A setting on which the models differ is given for each."""
    each = {model: _settings(report._fields) for model, report in models.items()}
    found = {}
    for name in dict.fromkeys(name for own in each.values() for name in own):
        values = {model: own.get(name, "none") for model, own in each.items()}
        apart = "; ".join(f"{printable(model)}: {value}" for model, value in values.items())
        found[name] = apart if len(set(values.values())) > 1 else next(iter(values.values()))
    ci = next(iter(models.values()))._fields["settings"].get("ci")
    if ci and len(models) > 1:
        found["P-values"] = f"{_P_VALUES[ci['kind']]}; not adjusted for multiple comparisons"
    return found
