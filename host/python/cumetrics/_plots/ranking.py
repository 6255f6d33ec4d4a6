"""The ROC, precision-recall and DET curves."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from .._text import interval_heading
from .series import Floats, Overlay, Series
from .style import DASHED, frame, grid, legend, mark, square

# The normal distribution as a table, so that reading it either way is fast and stays finite.
_DEVIATES = np.linspace(-7, 7, 2801)
_RATES = np.array([math.erfc(-z / math.sqrt(2)) / 2 for z in _DEVIATES])
# In order of preference, for when they do not all fit.
_DET_TICKS = [
    0.5,
    0.01,
    0.2,
    0.05,
    0.8,
    0.95,
    0.99,
    *(10.0**-n for n in range(3, 10)),
    0.1,
    0.02,
    0.005,
]


def _rates(series: Series) -> tuple[Floats, Floats]:
    """FPR and TPR, from the point that predicts no row positive."""
    fp, tp = series.arrays["fp"], series.arrays["tp"]
    return np.r_[0, fp / fp[-1]], np.r_[0, tp / tp[-1]]


def _band(ax: Axes, series: Series, curve: str, along: str, line: Line2D) -> str:
    """Shades the band if the report has one, and returns the note for it."""
    arrays, reason = series.report._fields.get("bands", {}).get(curve, (None, "absent"))
    if reason:
        return ""
    colour = line.get_color()
    ax.fill_between(arrays[along], arrays["low"], arrays["high"], color=colour, alpha=0.16, lw=0)
    return f"shaded: pointwise {interval_heading(series.report.settings)}"


def roc(ax: Axes, overlay: Overlay) -> None:
    shaded = ""
    for series, pen in overlay.pens(ax):
        line = pen.draw(*_rates(series), {"AUC": series.exact("roc_auc")})
        shaded = _band(ax, series, "roc", "fpr", line) or shaded
    ax.plot([0, 1], [0, 1], **DASHED)
    square(ax)
    notes = [*overlay.notes, "dashed: chance", shaded]
    frame(ax, "ROC curve", "False positive rate", "True positive rate", notes)
    legend(ax, "lower right")


def _break_even(series: Series) -> float:
    tp, fp = series.arrays["tp"], series.arrays["fp"]
    if not math.isnan(value := series.exact("break_even")):
        return value
    return float(np.interp(tp[-1], np.r_[0, tp + fp], np.r_[0, tp]) / tp[-1])


def pr(ax: Axes, overlay: Overlay) -> None:
    shaded = ""
    for series, pen in overlay.pens(ax):
        tp, fp = series.arrays["tp"], series.arrays["fp"]
        precision, even = tp / (tp + fp), _break_even(series)
        values = {"AP": series.exact("average_precision")}
        values |= {} if overlay.crowded else {"break-even": even}
        # A point's precision holds over the rise in recall that leads to it, so the area is the AP.
        x, y = np.r_[0, tp / tp[-1]], np.r_[precision[0], precision]
        line = pen.draw(x, y, values, drawstyle="steps-pre")
        mark(ax, even, even, line)
        shaded = _band(ax, series, "pr", "recall", line) or shaded
    binary = series.position is None
    if binary:
        ax.plot([0, 1], [precision[-1]] * 2, **DASHED)
    square(ax)
    notes = [*overlay.notes, "dot: break-even", "dashed: chance" if binary else "", shaded]
    frame(ax, "Precision-recall curve", "Recall", "Precision", notes)
    legend(ax, "upper right" if even < 0.4 else "lower left")


def _deviate(rate: ArrayLike) -> Floats:
    return np.asarray(np.interp(np.asarray(rate, np.float64), _RATES, _DEVIATES))


def _rate(deviate: ArrayLike) -> Floats:
    return np.asarray(np.interp(np.asarray(deviate, np.float64), _DEVIATES, _RATES))


def _deviate_axes(ax: Axes, low: float, high: float) -> None:
    ticks: list[float] = []
    for rate in _DET_TICKS:
        apart = all(abs(_deviate(rate) - _deviate(tick)) > (high - low) / 11 for tick in ticks)
        if apart and low <= _deviate(rate) <= high:
            ticks.append(rate)
    ticks.sort()
    labels = [np.format_float_positional(100 * rate, 9, trim="-") for rate in ticks]
    ax.set_xscale("function", functions=(_deviate, _rate))
    ax.set_yscale("function", functions=(_deviate, _rate))
    ax.set_xticks(ticks, labels)
    ax.set_yticks(ticks, labels)
    ax.set(xlim=_rate([low, high]), ylim=_rate([low, high]))


def det(ax: Axes, overlay: Overlay) -> None:
    equal_rates, finest = [], 0.05
    for series, pen in overlay.pens(ax):
        fpr, tpr = _rates(series)
        if math.isnan(eer := series.exact("eer")):
            eer = float(np.interp(1, fpr + tpr, fpr))
        # A tie is straight on the ROC and so curved here, which takes points along it.
        along = np.union1d(fpr + tpr, np.r_[np.linspace(0, 2, 1001), 2 * _RATES[::10]])
        x, y = np.interp(along, fpr + tpr, fpr), 1 - np.interp(along, fpr + tpr, tpr)
        mark(ax, eer, eer, pen.draw(x, y, {"EER": eer}))
        equal_rates.append(eer)
        finest = min(finest, fpr[fpr > 0].min(), 1 - tpr[tpr < 1].max())
    best, worst = float(_deviate(min(equal_rates))), float(_deviate(max(equal_rates)))
    # The axes end where the rows run out, or well past every EER.
    low = max(float(_deviate(finest)) - 0.15, best - 2)
    low = min(low, best - 0.3) if min(equal_rates) > 0 else low
    _deviate_axes(ax, low, min(max(worst + 1.5, 0.05), 3))
    ax.plot(_RATES[[0, -1]], _RATES[[0, -1]], **DASHED)
    grid(ax)
    notes = [*overlay.notes, "dot: equal error rate"]
    frame(ax, "DET curve", "False positive rate (%)", "False negative rate (%)", notes)
    legend(ax, "upper right")
