"""The share of positives against the predicted probability."""

import numpy as np
from matplotlib.axes import Axes

from .._report import Models, Report
from .series import Floats, Overlay, Series, UndrawableError, counts
from .style import DASHED, frame, legend, square

_BINS = 10
_ECE_BINS = 15
# Where the bins may end, so that the probabilities of rare events do not all share one.
_ENDS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 1)


def _probabilities(series: Series) -> Floats | None:
    scores = series.arrays["thresholds"]
    if not series.report._fields["settings"].get("logits"):
        return scores if scores[-1] >= 0 and scores[0] <= 1 else None
    # One class's logit does not determine its softmax.
    return None if series.report.task == "multiclass" else np.exp(-np.logaddexp(0, -scores))


def probabilities(models: Models) -> Overlay:
    """The lines of the models whose scores are all probabilities."""
    every, notes = counts(models)
    unfit = {each.model for each in every if _probabilities(each) is None}
    series = [each for each in every if each.model not in unfit]
    if not series:
        fix = "not logits" if every[0].report.task == "multiclass" else "or logits=True"
        raise UndrawableError(f"it needs scores that are probabilities, {fix}")
    if unfit:
        notes.append(f"{len(unfit)} left out whose scores are not probabilities")
    return Overlay(series, notes)


def _ece(report: Report) -> tuple[str, int]:
    """The name of the report's `ece`, and its bins, which the plot then shares."""
    for name in report:
        base, _, bins = name.partition("@")
        if base == "ece" and "[" not in bins and report.task == "binary":
            return name, int(float(bins or _ECE_BINS))
    return "", _BINS


def calibration(ax: Axes, overlay: Overlay) -> None:
    ece, bins = _ece(overlay.series[0].report)
    every = [np.asarray(_probabilities(series)) for series in overlay.series]
    highest = 1 if ece else max(each[0] for each in every)
    side = end = next(end for end in _ENDS if end >= highest)
    for (series, pen), probability in zip(overlay.pens(ax), every, strict=True):
        positives = np.diff(series.arrays["tp"], prepend=0)
        rows = positives + np.diff(series.arrays["fp"], prepend=0)
        places = np.searchsorted(end * np.arange(1, bins) / bins, probability, "right")
        weight, predicted, observed = (
            np.bincount(places, each, bins) for each in (rows, rows * probability, positives)
        )
        held = weight > 0
        x, y = predicted[held] / weight[held], observed[held] / weight[held]
        side = max(side, y.max())
        values = {"ECE": series.exact(ece)} if ece else {}
        line = pen.draw(x, y, values, linewidth=0.7 if overlay.crowded else 1.1)
        area = 6 + (60 if overlay.crowded else 220) * weight[held] / weight.sum()
        ax.scatter(x, y, area, color=line.get_color(), linewidths=0, zorder=3, clip_on=False)
    ax.plot([0, 1], [0, 1], **DASHED)
    square(ax, side)
    notes = [*overlay.notes, f"{bins} equal bins from 0 to {end}", "larger dots hold more rows"]
    frame(ax, "Calibration", "Mean predicted probability", "Share of positives", notes)
    legend(ax, "best")
