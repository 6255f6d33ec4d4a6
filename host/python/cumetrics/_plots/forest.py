"""One metric of each slice or model, with its interval."""

import math

import numpy as np
from matplotlib.axes import Axes

from .._report import Models, Report, largest_slices
from .._text import interval_heading, limits, number, printable
from .fonts import short
from .series import MOST_MODELS, UndrawableError, first_models
from .style import DASHED, frame, grid, legend, name_ticks, pen, placeable

_MOST_LINES = 40
_MOST_MODELS_IN_A_SLICE = 8


def _shared_metric(models: Models) -> str:
    first, *others = models.values()
    return next((name for name in first if all(name in report for report in others)), "")


def comparable(models: Models) -> Models:
    if len(models) == 1 and not next(iter(models.values()))._fields.get("slices"):
        raise UndrawableError("it needs the slices of by=..., or the models of compare()")
    if not _shared_metric(models):
        raise UndrawableError("it needs metrics=[...]")
    return models


def _rows(models: Models) -> tuple[list[str], dict[str, list[Report]], list[str]]:
    """Each row's name, the reports of each line of dots by model, and the notes."""
    slices = next(iter(models.values()))._fields.get("slices")
    if not slices:
        models, notes = first_models(models, MOST_MODELS)
        return list(map(short, models)), {"": list(models.values())}, notes
    models, notes = first_models(models, _MOST_MODELS_IN_A_SLICE)
    shown = largest_slices(slices, _MOST_LINES // len(models))
    if len(shown) < len(slices):
        notes.append(f"the {len(shown)} largest of {len(slices):,} slices")
    lines = {
        model: [report, *(Report(report._fields["slices"][i][1]) for i in shown)]
        for model, report in models.items()
    }
    return ["all rows", *(short(slices[i][0]) for i in shown)], lines, notes


def forest(ax: Axes, models: Models, metric: str | None = None) -> None:
    first = next(iter(models.values()))
    metric = metric or _shared_metric(models)
    names, lines, notes = _rows(models)
    font = float(np.clip(270 / (len(names) * len(lines)), 5.5, 9))
    for i, (model, reports) in enumerate(lines.items()):
        estimates = [vars(report.metric(metric)) for report in reports]
        value, low, high = (placeable([e[n] for e in estimates]) for n in ("value", "low", "high"))
        places = np.arange(len(names)) + 0.8 * ((i + 0.5) / len(lines) - 0.5)
        look = pen(i, len(lines))
        look.update(linestyle="none", markersize=0.65 * font)
        (dots,) = ax.plot(value, places, marker="o", label=model and short(model), zorder=3, **look)
        ax.hlines(places, low, high, color=dots.get_color(), linewidth=1.4)
        if first._fields.get("slices") and math.isfinite(value[0]):
            ax.axvline(value[0], **DASHED).set_color(dots.get_color())
        ink = dots.get_color() if len(lines) > 1 else ax.yaxis.label.get_color()
        for place, estimate in zip(places, estimates, strict=True):
            text = f"{number(estimate['value'])}  {limits(estimate)}".strip()
            beside = ax.get_yaxis_transform()
            ax.text(1.02, place, text, transform=beside, va="center", size=0.9 * font, c=ink)
    name_ticks(ax.yaxis, range(len(names)), names, fontsize=min(9, font * len(lines)))
    # The rows leave room above them for the legend.
    ax.set_ylim(len(names) - 0.4, -0.6 - (0.075 * len(lines) * len(names) if len(lines) > 1 else 0))
    ax.locator_params(axis="x", nbins=4)
    ax.tick_params(axis="y", length=0)
    grid(ax)
    if interval := interval_heading(first.settings):
        notes.append(f"bars: {interval}")
    of = "slice" if first._fields.get("slices") else "model"
    frame(ax, f"{printable(metric)} by {of}", printable(metric), "", notes)
    legend(ax, "upper left")
