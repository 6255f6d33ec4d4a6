"""The metrics that `--prediction` supports in the tasks where the library sees it as 0/1 scores."""

import cumetrics as cm

from .messages import UsageError, quoted

_AVERAGES = ("_macro", "_micro", "_weighted", "_samples")


def label_metrics(task: str, requested: list[str] | None) -> list[str]:
    """Those that are made of counts at a threshold."""
    of_scores = {
        name
        for metric in cm.catalog()
        if (metric.task == "binary" and metric.family != "threshold")
        or metric.name.startswith(("label_ranking", "coverage"))
        for name in (metric.name, *metric.aliases)
    }

    def needs_scores(name: str) -> bool:
        base = name.partition("@")[0]
        return any(base.removesuffix(average) in of_scores for average in _AVERAGES)

    if requested is None:
        return [name for name in _default_set(task) if not needs_scores(name)]
    for name in filter(needs_scores, requested):
        raise UsageError(f"{quoted(name)} needs scores, not predicted labels; use --score")
    return requested


def _default_set(task: str) -> list[str]:
    """The catalog does not list averages, so a report of two rows has to tell."""
    if task == "binary":
        return list(cm.binary([0, 1], [0.25, 0.75], backend="cpu"))
    return list(cm.multilabel([[0, 1], [1, 0]], [[0, 1], [1, 0]], backend="cpu"))
