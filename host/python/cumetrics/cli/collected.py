"""Keeps every batch, and evaluates them in one call."""

from dataclasses import replace
from typing import Any

import numpy as np

import cumetrics as cm


class Collected:
    def __init__(self, task: Any, **options: Any) -> None:
        self._task, self._options = task, options
        self._batches: list[dict[str, Any]] = []

    def update(self, **arrays: Any) -> None:
        self._batches.append(arrays)

    def compute(self) -> cm.Report | cm.Comparison:
        options = self._options | _joined(self._batches)
        y_true, y_pred = options.pop("y_true"), options.pop("y_pred")
        if "cluster" in options:
            options["ci"] = replace(options["ci"], cluster=options.pop("cluster"))
        if isinstance(y_pred, dict):
            return cm.compare(self._task, y_true, y_pred, **options)
        report: cm.Report = getattr(cm, self._task)(y_true, y_pred, **options)
        return report


def _joined(parts: list[Any]) -> Any:
    first = parts[0]
    if first is None or len(parts) == 1:
        return first
    if isinstance(first, dict):
        return {name: _joined([part[name] for part in parts]) for name in first}
    if isinstance(first, tuple):
        return tuple(_joined(list(own)) for own in zip(*parts, strict=True))
    if not isinstance(first, cm.Coded):
        return np.concatenate(parts)
    known: dict[Any, int] = {}
    codes = [
        np.array([*(known.setdefault(name, len(known)) for name in part.names), -1])[part.codes]
        for part in parts
    ]
    return cm.Coded(np.concatenate(codes), list(known))
