"""Rewrites the tables of docs/metrics.md from the catalog in the compiled package."""

from itertools import groupby
from pathlib import Path

import cumetrics as cm

PAGE = Path(__file__).resolve().parent.parent / "docs" / "metrics.md"
MARKER = "<!-- scripts/write_catalog.py writes everything below. -->\n"
HEADINGS = {
    "threshold": "at a threshold",
    "ranking": "ranking",
    "probability": "probability",
    "margin": "margin",
    "group": "groups",
    "classes": "from every class's counts",
    "pairs": "pairs of classes",
    "rows": "means over rows",
    "regression": "each output",
}


def row(metric: cm.MetricInfo) -> str:
    meaning = metric.parameter.removeprefix("optional: ")
    optional = meaning != metric.parameter
    names = [metric.name] if optional or not metric.example else []
    names += [metric.example] if metric.example else []
    text = metric.definition
    if metric.parameter:
        text += f" {'Optional parameter' if optional else 'Parameter'}: {meaning}."
    if metric.no_interval:
        text += " No interval."
    return f"| {', '.join(f'`{name}`' for name in [*names, *metric.aliases])} | {text} |"


def page() -> str:
    lines = [PAGE.read_text(encoding="utf-8").partition(MARKER)[0] + MARKER]
    for (task, family), metrics in groupby(cm.catalog(), lambda m: (m.task, m.family)):
        lines += [f"## {task.capitalize()}: {HEADINGS[family]}\n", "| Name | Definition |"]
        lines += ["|---|---|", *map(row, metrics), ""]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
