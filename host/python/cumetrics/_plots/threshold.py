"""Metrics against the threshold."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes

from .._core import InputError, same_metric
from .series import Floats, Overlay, Series
from .style import DASHED, frame, grid, legend, placeable

# Each takes TP and FP, whose last values are all the positives and all the negatives.
_METRICS: dict[str, Callable[[Floats, Floats], Floats]] = {
    "precision": lambda tp, fp: tp / (tp + fp),
    "recall": lambda tp, fp: tp / tp[-1],
    "specificity": lambda tp, fp: 1 - fp / fp[-1],
    "f1": lambda tp, fp: 2 * tp / (tp + fp + tp[-1]),
    "accuracy": lambda tp, fp: (tp + fp[-1] - fp) / (tp[-1] + fp[-1]),
}


def _steps(series: Series, metric: str) -> tuple[Floats, Floats]:
    """For "steps-post": a value holds from its score down to, but not at, the next."""
    thresholds = placeable(series.arrays["thresholds"])
    finite = np.isfinite(thresholds)
    return thresholds[finite], _METRICS[metric](series.arrays["tp"], series.arrays["fp"])[finite]


def threshold(ax: Axes, overlay: Overlay, metric: str | None = None) -> None:
    known = next((name for name in _METRICS if same_metric(name, metric or "f1")), None)
    if known is None:
        raise InputError(f"metric is {metric!r}; against the threshold it is one of {[*_METRICS]}")
    several = metric is None and len(overlay.series) == 1
    if several:
        for name in ("precision", "recall", "specificity", "f1"):
            ax.plot(*_steps(overlay.series[0], name), drawstyle="steps-post", label=name, lw=1.6)
    else:
        for series, pen in overlay.pens(ax):
            pen.draw(*_steps(series, known), {}, drawstyle="steps-post")
    settings = [series.report._fields["settings"] for series in overlay.series]
    chosen = {float(each["threshold"]) for each in settings if each.get("threshold") is not None}
    for value in placeable(list(chosen)):
        ax.axvline(value, **DASHED)
    ax.set_ylim(-0.02, 1.02)
    grid(ax)
    title = f"{'Metrics' if several else known.capitalize()} against the threshold"
    notes = [*overlay.notes, "dashed: the report's threshold" if chosen else ""]
    x = "Threshold (logit)" if settings[0].get("logits") else "Threshold"
    frame(ax, title, x, "Value" if several else known.capitalize(), notes)
    legend(ax, "best")
