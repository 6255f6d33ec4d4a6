"""The confusion matrix as a heat map."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.ticker import PercentFormatter

from .._report import Models
from .._text import matrix_classes
from .fonts import short
from .series import UndrawableError, first_models
from .style import frame, name_ticks

MOST_MATRICES = 4
_MOST_WRITTEN = 20
_MOST_TICKS = 32
# With more cells a side, one would be smaller than a few pixels and could vanish.
_MOST_CELLS = 125


def matrices(models: Models) -> Models:
    """The models that have a matrix."""
    held = {
        model: report
        for model, report in models.items()
        if report._fields.keys() & {"matrix", "confusion_matrix"}
    }
    if held:
        return held
    needs = {"binary": "threshold=...", "multiclass": "confusion_matrix=True"}
    task = next(iter(models.values())).task
    raise UndrawableError(f"it needs {needs.get(task, 'a binary or multiclass task')}")


def _count(value: float, narrow: bool) -> str:
    for size, suffix in [(1e9, "G"), (1e6, "M"), (1e3, "k")] if narrow else []:
        if value >= size:
            return f"{value / size:.{1 if value < 9.95 * size else 0}f}{suffix}"
    return f"{value:,.0f}" if value >= 100 or value == round(value) else f"{value:.3g}"


def _heat_map(ax: Axes, model: str, models: Models, alone: bool) -> None:
    report = models[model]
    names = list(map(short, matrix_classes(report._fields)))
    size, shares = len(names), report.normalized_confusion_matrix("true")
    block = math.ceil(size / _MOST_CELLS)
    starts = np.arange(0, size, block)
    drawn = np.fmax.reduceat(np.fmax.reduceat(shares, starts, 0), starts, 1)
    edge = len(starts) * block - 0.5
    # The square root shows the small shares of the errors beside the large ones of the diagonal.
    norm = PowerNorm(0.5, 0, 1)
    extent = (-0.5, edge, edge, -0.5)
    image = ax.imshow(drawn, "Blues", norm, aspect="auto", interpolation="none", extent=extent)
    ax.set(xlim=(-0.5, size - 0.5), ylim=(size - 0.5, -0.5))

    room = 1 if alone else 1 / len(models)
    if size <= _MOST_WRITTEN * room:
        matrix = report.confusion_matrix
        assert matrix is not None
        few = size <= 4 * room
        for (row, column), count in np.ndenumerate(matrix):
            share = shares[row, column]
            text = _count(count, size > 6 * room) + (f"\n{share:.1%}" if few and count else "")
            if count or few:
                ink = "white" if share > 0.36 else "0.1"
                font = min(11, 115 * room / size)
                ax.text(column, row, text, color=ink, fontsize=font, ha="center", va="center")

    step = 1 if size <= _MOST_TICKS * room else math.ceil(size / (20 * room))
    places, ticks = range(0, size, step), names[::step]
    font = 9 if len(ticks) <= 12 * room else 7
    slanted = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    fits = len(ticks) * (max(map(len, ticks)) + 1) * font <= 450 * room
    name_ticks(ax.xaxis, places, ticks, fontsize=font, **({} if fits else slanted))
    name_ticks(ax.yaxis, places, ticks, fontsize=font)
    ax.tick_params(length=0 if step == 1 else 2)
    ax.grid(False)
    ax.spines[:].set_visible(False)
    if not alone:
        ax.set_aspect("equal")
        frame(ax, short(model), "Predicted", "True")
        return
    bar = ax.figure.colorbar(image, ax.inset_axes((1.03, 0, 0.035, 1)), format=PercentFormatter(1))
    bar.set_ticks([0, 0.01, 0.1, 0.25, 0.5, 1])
    bar.ax.tick_params(labelsize=8, length=2)
    bar.ax.spines[:].set_visible(False)
    notes = ["colour: share of the true class"]
    if block > 1:
        notes.append(f"the largest in each {block} x {block} cells")
    title = "Confusion matrix" + (f": {short(model)}" if model else "")
    frame(ax, title, "Predicted", "True", notes)


def confusion(ax: Axes, models: Models) -> None:
    """Several models share the axes side by side, each in one of its `child_axes`."""
    if len(models) == 1:
        _heat_map(ax, next(iter(models)), models, alone=True)
        return
    models, notes = first_models(models, MOST_MATRICES)
    ax.set_axis_off()
    frame(ax, "Confusion matrices", "", "", [*notes, "colour: share of the true class"])
    for i, model in enumerate(models):
        part = ax.inset_axes((i / len(models), 0, 0.94 / len(models), 1))
        _heat_map(part, model, models, alone=False)
        if i:
            part.set(yticks=[], ylabel="")
