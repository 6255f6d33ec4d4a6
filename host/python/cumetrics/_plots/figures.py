"""The kinds of plot, drawn on given axes or into files."""

import io
import math
import os
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from .._core import InputError
from .._report import Models
from . import calibration, confusion, forest, ranking, regression, series, threshold
from .fonts import NO_FONT
from .series import UndrawableError

_PANEL_INCHES = (5.6, 5.0)
_MISSING_GLYPH = r"Glyph \d+ .*missing from|Matplotlib currently does not support"
# Without a date, the same result gives the same file.
_METADATA: dict[str, dict[str, None]] = {
    ".png": {},
    ".svg": {"Date": None},
    ".pdf": {"CreationDate": None},
}


class _Kind(NamedTuple):
    # Raises UndrawableError, or returns what `draw` takes after the axes.
    gather: Callable[[Models], Any]
    draw: Callable[..., None]
    takes_metric: bool = False


_KINDS = {
    "roc": _Kind(series.counts, ranking.roc),
    "pr": _Kind(series.counts, ranking.pr),
    "det": _Kind(series.counts, ranking.det),
    "calibration": _Kind(calibration.probabilities, calibration.calibration),
    "threshold": _Kind(series.counts, threshold.threshold, takes_metric=True),
    "predicted": _Kind(series.samples, regression.predicted),
    "residuals": _Kind(series.samples, regression.residuals),
    "forest": _Kind(forest.comparable, forest.forest, takes_metric=True),
    "confusion": _Kind(confusion.matrices, confusion.confusion),
}


def plot(models: Models, kind: str, ax: Axes | None, metric: str | None) -> Axes:
    if kind not in _KINDS:
        raise InputError(f"kind is {kind!r}; it must be one of {list(_KINDS)}")
    gather, draw, takes_metric = _KINDS[kind]
    if metric is not None and not takes_metric:
        raise InputError('metric is only for the "forest" and "threshold" plots')
    try:
        data = gather(models)
    except UndrawableError as error:
        raise InputError(f'the "{kind}" plot cannot be drawn: {error}') from None
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(figsize=_PANEL_INCHES, layout="constrained").add_subplot()
    draw(ax, data, *([metric] if takes_metric else []))
    return ax


def _panels(models: Models) -> Iterator[tuple[str, Any]]:
    """Each kind that can be drawn, with its data. A few models' matrices get a panel each."""
    for kind, (gather, _, _) in _KINDS.items():
        try:
            data = gather(models)
        except UndrawableError:
            continue
        if kind == "confusion" and len(data) <= confusion.MOST_MATRICES:
            yield from ((kind, {model: report}) for model, report in data.items())
        else:
            yield kind, data


def _figure(panels: list[tuple[str, Any]]) -> Figure:
    columns = 2 if len(panels) == 4 else min(len(panels), 4 if len(panels) in (7, 8) else 3)
    rows = math.ceil(len(panels) / columns)
    size = columns * _PANEL_INCHES[0], rows * _PANEL_INCHES[1]
    figure = Figure(size, layout=ConstrainedLayoutEngine(w_pad=0.12, h_pad=0.1))
    # In a subfigure, a panel's long labels take no room from the others.
    cells = figure.add_gridspec(rows, columns)
    for i, (kind, data) in enumerate(panels):
        _KINDS[kind].draw(figure.add_subfigure(cells[i]).add_subplot(), data)
    return figure


def save_plots(models: Models, path: str | os.PathLike[str]) -> None:
    suffix = Path(path).suffix.lower()
    if suffix not in _METADATA:
        raise InputError(f"the plot file {str(path)!r} must end in .png, .svg or .pdf")
    panels = list(_panels(models))
    if not panels:
        raise InputError("there is nothing to plot; ask for the points to draw with sketch=True")
    with matplotlib.rc_context({"svg.hashsalt": "cumetrics"}), warnings.catch_warnings():
        # One warning of NO_FONT stands for matplotlib's one for each character.
        warnings.filterwarnings("ignore", _MISSING_GLYPH)
        _figure(panels).savefig(path, format=suffix[1:], dpi=130, metadata=_METADATA[suffix])


def svg_figures(models: Models) -> list[tuple[str, str]]:
    """Each panel's kind and image. The text stays text, for a browser to set in its own fonts."""
    images = []
    settings = {"svg.fonttype": "none", "svg.hashsalt": "cumetrics"}
    with matplotlib.style.context(["default", settings]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", f"{_MISSING_GLYPH}|{NO_FONT}")
        for panel in _panels(models):
            image = io.StringIO()
            _figure([panel]).savefig(image, format="svg", dpi=150, metadata=_METADATA[".svg"])
            images.append((panel[0], image.getvalue()))
    return images
