"""What an evaluation prints: tables, or the output of `--json`."""

import json
import math
from collections.abc import Callable
from typing import Any

import cumetrics as cm

from .._text import comparison_text, report_text

Fields = dict[str, Any]


def with_names(
    result: cm.Report | cm.Comparison, named: Callable[[Any], Fields], hard: bool
) -> Fields:
    """The result's `to_dict()` with each slice as {column: value}. Labels have no threshold."""
    found = result.to_dict()
    for report in found.get("results", [found]):
        for part in report.get("slices", ()):
            part["key"] = named(part["key"])
        for part in (report, *report.get("slices", ())) if hard else ():
            for name in ("threshold", "logits"):
                part["settings"].pop(name, None)
    for difference in found.get("differences", ()):
        if "slice" in difference:
            difference["slice"] = named(difference["slice"])
    return found


def printed(found: Fields) -> str:
    return comparison_text(found) if "results" in found else report_text(found)


def results_document(found: Fields, only_model: str) -> Fields:
    """`only_model` names a lone report. The outer settings are those that all the models share."""
    results = [{"model": only_model, "slice": {}} | each for each in found.get("results", [found])]
    for whole in list(results):
        for part in whole.pop("slices", ()):
            results.append({"model": whole["model"], "slice": part.pop("key")} | part)
    differences = [
        {"a": each["a"], "b": each["b"], "slice": {}} | each
        for each in sorted(found.get("differences", ()), key=lambda each: "slice" in each)
    ]
    for each in results:
        for metric in each["metrics"].values():
            _explain_infinities(metric)
    for each in differences:
        _explain_infinities(each)
    settings = {
        name: value
        for name, value in results[0]["settings"].items()
        if all(each["settings"].get(name) == value for each in results)
    }
    return {"results": results, "differences": differences, "settings": settings}


def to_json(document: Any) -> str:
    """Strict JSON: NaN and the infinities become null."""
    return json.dumps(_finite(document), indent=2, allow_nan=False)


def _explain_infinities(entry: dict[str, Any]) -> None:
    """Null hides the difference between infinite and undefined, so a reason has to tell it."""
    for reason, keys in {
        "reason": ["value"],
        "threshold_reason": ["threshold"],
        "interval_reason": ["low", "high"],
    }.items():
        for key in keys:
            if isinstance(entry.get(key), float) and math.isinf(entry[key]):
                entry.setdefault(reason, f"{key} is {entry[key]}")


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
