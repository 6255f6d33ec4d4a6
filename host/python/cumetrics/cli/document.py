"""The output of `--json`."""

import json
import math
from typing import Any

import cumetrics as cm


def results_document(result: cm.Report | cm.Comparison, only_model: str) -> dict[str, Any]:
    """`only_model` names a lone report. The outer settings are those that all the models share."""
    found = result.to_dict()
    if isinstance(result, cm.Report):
        found = {"results": [{"model": only_model, **found}], "differences": []}
    results = [{"model": each["model"], "slice": {}, **each} for each in found["results"]]
    differences = [
        {"a": each["a"], "b": each["b"], "slice": {}, **each} for each in found["differences"]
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
