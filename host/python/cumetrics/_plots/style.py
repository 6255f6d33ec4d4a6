"""What all the plots look like."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike, NDArray

from .fonts import as_text

GREY = "0.45"
# A line to read the others against, such as chance.
DASHED: dict[str, Any] = {"color": GREY, "linewidth": 0.8, "linestyle": (0, (4, 3))}
_CYCLE_LENGTH = 10
_NOTE_WIDTH = 66


def placeable(values: ArrayLike) -> NDArray[np.float64]:
    """NaN, which is not drawn, for values so large that the length of an axis would overflow."""
    return np.where(np.abs(values) <= 1e300, values, np.nan)


def pen(position: int, count: int) -> dict[str, Any]:
    """How to draw one of `count` lines. A few take the next colours of the axes' own cycle."""
    if count <= _CYCLE_LENGTH:
        return {"linewidth": 1.6}
    lap, place = divmod(position, _CYCLE_LENGTH)
    colour = mpl.colormaps["tab20"](2 * place + lap % 2)
    return {"color": colour, "linestyle": "--" if lap >= 2 else "-", "linewidth": 1.1}


def mark(ax: Axes, x: float, y: float, line: Line2D) -> None:
    ax.plot(x, y, "o", color=line.get_color(), markersize=6, markeredgecolor="0.15", zorder=3)


def frame(ax: Axes, title: str, x: str, y: str, notes: Iterable[str] = ()) -> None:
    """Titles the plot and its axes. The notes go under the title, in small print."""
    lines = textwrap.wrap("; ".join(filter(None, notes)), _NOTE_WIDTH)
    ax.set_title(title, pad=7 + 9.5 * len(lines), **as_text(title))
    for earlier in [text for text in ax.texts if text.get_gid() == "notes"]:
        earlier.remove()
    if lines:
        place: dict[str, Any] = {"xycoords": "axes fraction", "textcoords": "offset points"}
        look = {"ha": "center", "va": "bottom", "fontsize": 8, "color": GREY, **as_text(*lines)}
        ax.annotate("\n".join(lines), (0.5, 1), (0, 4), gid="notes", **place, **look)
    ax.set_xlabel(x, **as_text(x))
    ax.set_ylabel(y, **as_text(y))


def grid(ax: Axes) -> None:
    ax.grid(True, color=GREY, alpha=0.18, linewidth=0.6)
    ax.set_axisbelow(True)
    ax.spines[["top", "right"]].set_visible(False)


def square(ax: Axes, side: float = 1) -> None:
    ends = -0.02 * side, 1.02 * side
    ax.set(xlim=ends, ylim=ends)
    grid(ax)


def legend(ax: Axes, corner: str) -> None:
    """Lists every labelled line, with those that an earlier plot left on the axes."""
    lines = [line for line in ax.lines if not re.fullmatch(r"(_child\d+)?", str(line.get_label()))]
    if not lines:
        return
    look: dict[str, Any] = {"loc": corner, "fontsize": 8.5, "edgecolor": "0.88"}
    if len(lines) > _CYCLE_LENGTH:
        # Inside the axes, so long a list would hide the lines.
        look = {"loc": "upper left", "bbox_to_anchor": (1, 1), "borderaxespad": 0, "frameon": False}
        look |= {"fontsize": 6.5, "labelspacing": 0.15 if len(lines) > 24 else 0.5}
    # The labels are set afterwards because `legend` may hide those with a leading underscore.
    box = ax.legend(lines, ["label"] * len(lines), handlelength=1.5, **look)
    box.set_in_layout(len(lines) > _CYCLE_LENGTH)
    for text, line in zip(box.get_texts(), lines, strict=True):
        label = str(line.get_label())
        text.set(text=label, **as_text(label))


def name_ticks(axis: Any, places: Iterable[float], names: Sequence[str], **properties: Any) -> None:
    axis.set_ticks(list(places), names, **as_text(*names), **properties)
