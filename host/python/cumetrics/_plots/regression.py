"""Predictions against actual values, and residuals."""

from collections.abc import Callable

from matplotlib.axes import Axes

from .series import Floats, Overlay
from .style import DASHED, frame, grid, legend, placeable

_MOST_VECTOR_POINTS = 1000


def _scatter(
    ax: Axes,
    overlay: Overlay,
    point: Callable[[Floats, Floats], tuple[Floats, Floats]],
    metrics: dict[str, str],
) -> None:
    total = sum(len(series.arrays["actual"]) for series in overlay.series)
    dense = total > _MOST_VECTOR_POINTS
    for series, pen in overlay.pens(ax):
        pen.draw(
            *point(placeable(series.arrays["actual"]), placeable(series.arrays["predicted"])),
            {shown: series.exact(name) for shown, name in metrics.items()},
            linestyle="none",
            marker="o",
            markersize=2.2 if total > 5 * _MOST_VECTOR_POINTS else 3.5,
            markeredgewidth=0,
            alpha=0.3 if dense else 0.6,
            rasterized=dense,
        )
    grid(ax)
    legend(ax, "upper left")
    if box := ax.get_legend():
        for handle in box.get_lines():
            handle.set(alpha=1, markersize=5)


def predicted(ax: Axes, overlay: Overlay) -> None:
    _scatter(ax, overlay, lambda actual, predicted: (actual, predicted), {"R²": "r2"})
    ends = (*ax.get_xlim(), *ax.get_ylim())
    span = min(ends), max(ends)
    ax.plot(span, span, **DASHED)
    ax.set(xlim=span, ylim=span)
    frame(ax, "Predicted against actual", "Actual", "Predicted", overlay.notes)


def residuals(ax: Axes, overlay: Overlay) -> None:
    _scatter(ax, overlay, lambda actual, fitted: (fitted, actual - fitted), {"RMSE": "rmse"})
    ax.axhline(0, **DASHED)
    frame(ax, "Residuals", "Predicted", "Actual minus predicted", overlay.notes)
