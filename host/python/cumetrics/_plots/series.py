"""The lines of an overlay: one for each model and class or output."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from .._core import InputError
from .._report import Models, Report, largest
from .fonts import short
from .style import pen

Floats = NDArray[np.float64]

MOST_MODELS = 20
_MOST_CLASSES = 32
# Beyond this, the classes of several models are told apart only by model.
_MOST_NAMED_LINES = 10


class UndrawableError(InputError):
    """The result lacks what this kind of plot needs."""


@dataclass(frozen=True)
class Series:
    report: Report
    model: str
    # The position of the class or output; None if there is only one.
    position: int | None
    name: str
    arrays: dict[str, Floats]

    def exact(self, metric: str) -> float:
        """The report's value for this line, or NaN."""
        if self.position is None:
            return self.report.get(metric, math.nan)
        try:
            if self.report.classes:
                return list(self.report.per_class(metric).values())[self.position]
            members = self.report.metric(metric).members
        except KeyError:
            return math.nan
        return math.nan if members is None else float(members[self.position])


class Overlay(NamedTuple):
    series: list[Series]
    notes: list[str]

    def pens(self, ax: Axes) -> Iterator[tuple[Series, "Pen"]]:
        models = list(dict.fromkeys(each.model for each in self.series))
        by_model = 1 < len(models) < len(self.series) and self.crowded
        for i, each in enumerate(self.series):
            # As pixels, many long curves keep a vector file small.
            look: dict[str, Any] = {"rasterized": self.crowded}
            if by_model:
                own = models.index(each.model)
                look |= {"color": f"C{own}"} | pen(own, len(models)) | {"linewidth": 0.7}
                first = i == 0 or self.series[i - 1].model != each.model
                yield each, Pen(ax, look, short(each.model) if first else "", False)
            else:
                yield each, Pen(ax, look | pen(i, len(self.series)), each.name, True)

    @property
    def crowded(self) -> bool:
        return len(self.series) > _MOST_NAMED_LINES


class Pen(NamedTuple):
    ax: Axes
    look: dict[str, Any]
    name: str
    shows_values: bool

    def draw(self, x: Floats, y: Floats, values: Mapping[str, float], **look: Any) -> Line2D:
        """The legend shows the values that are not NaN after the name."""
        known = [
            f"{name} {value:{'.3f' if 0.01 <= abs(value) < 1000 else '.4g'}}"
            for name, value in values.items()
            if self.shows_values and not math.isnan(value)
        ]
        label = ": ".join(filter(None, [self.name, ", ".join(known)]))
        return self.ax.plot(x, y, label=label, **(self.look | look))[0]


def first_models(models: Models, most: int) -> tuple[Models, list[str]]:
    notes = [f"the first {most} of {len(models):,} models"] if len(models) > most else []
    return dict(list(models.items())[:most]), notes


def _positions(report: Report) -> tuple[list[int | None], list[str]]:
    held = report._fields.get("sketches", {})
    if not held:
        needs = " scores for each class, and" if report.task == "multiclass" else ""
        raise UndrawableError(
            f"it needs{needs} the points that sketch=True keeps (for all the rows, not for a slice)"
        )
    if report.task == "binary" or (report.task == "regression" and len(held) == 1):
        return [None], []
    if len(held) <= _MOST_CLASSES or (counts := report.class_counts) is None:
        return list(range(len(held))), []
    frequent = largest(counts[:, 0] + counts[:, 3], _MOST_CLASSES)
    return list(frequent), [f"the {_MOST_CLASSES} most frequent of {len(held):,} classes"]


def _overlay(models: Models) -> Overlay:
    models, notes = first_models(models, MOST_MODELS)
    positions, left_out = _positions(next(iter(models.values())))
    series = []
    for model, report in models.items():
        classes = report.classes
        for position in positions:
            names = [short(model)] if model else []
            if position is not None:
                names.append(short(classes[position]) if classes else f"output {position}")
            series.append(
                Series(report, model, position, ", ".join(names), report.sketch(position))
            )
    return Overlay(series, notes + left_out)


def _task(models: Models) -> str:
    return next(iter(models.values())).task


def counts(models: Models) -> Overlay:
    """The lines of `thresholds`, `tp` and `fp` that have both positive and negative rows."""
    if _task(models) in ("regression", "confusion"):
        raise UndrawableError("it needs the scores of a binary, multiclass or multilabel task")
    every, notes = _overlay(models)
    series = [each for each in every if all(np.any(each.arrays.get(n, 0)) for n in ("tp", "fp"))]
    if not series:
        raise UndrawableError("it needs both positive and negative rows")
    if len(series) < len(every):
        notes.append(f"{len(every) - len(series)} left out for lack of positive or negative rows")
    if _task(models) == "multiclass":
        notes.insert(0, "each class against the rest")
    return Overlay(series, notes)


def samples(models: Models) -> Overlay:
    """The lines of `actual` and `predicted`."""
    if _task(models) != "regression":
        raise UndrawableError("it needs a regression")
    series, notes = _overlay(models)
    report, drawn = series[0].report, len(series[0].arrays.get("actual", ()))
    if not drawn:
        raise UndrawableError("it needs at least one row")
    if drawn < report.rows:
        notes.append(f"a sample of {drawn:,} of the {report.rows:,} rows")
    members = [each["members"] for each in report._fields["metrics"].values() if "members" in each]
    held = len(report._fields["sketches"])
    if members and len(members[0]) > held:
        notes.append(f"the first {held} of {len(members[0]):,} outputs")
    return Overlay(series, notes)
