"""What an evaluation returns."""

import copy
import os
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._core import InputError, same_metric
from ._estimate import Estimate
from ._text import report_text

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

Fields = dict[str, Any]
# Reports by model. A lone report's model is "".
Models = Mapping[str, "Report"]


def without(fields: Fields, *keys: str) -> Fields:
    return {key: copy.deepcopy(value) for key, value in fields.items() if key not in keys}


def _on_host(fields: Fields) -> Fields:
    """The same fields without "export", the function that moves curves to the input's device."""
    kept = {key: value for key, value in fields.items() if key != "export"}
    if "slices" in kept:
        kept["slices"] = [(key, _on_host(part)) for key, part in kept["slices"]]
    return kept


def for_json(label: Any) -> Any:
    """A key or a class as it is, or as its text if it is a date or the like."""
    if isinstance(label, tuple):
        return tuple(map(for_json, label))
    return label if label is None or isinstance(label, str | int | float) else str(label)


def absent(kind: str, name: object, present: Mapping[Any, object], fix: str) -> KeyError:
    return KeyError(f"there is no {kind} {name!r} here, only {list(present)[:100]}; {fix}")


def largest(sizes: ArrayLike, most: int) -> list[int]:
    """The positions of the `most` largest, in their own order."""
    return sorted(np.argsort(-np.asarray(sizes), kind="stable")[:most].tolist())


def largest_slices(slices: Sequence[tuple[Any, Fields]], most: int) -> list[int]:
    return largest([part["rows"] for _, part in slices], most)


class Displayable(ABC):
    """The plots and pages of a result. Matplotlib and Jinja are imported on first use."""

    @abstractmethod
    def _displayed(self) -> tuple[Models, list[Fields]]:
        """The reports, and the differences between them."""

    def plot(self, kind: str, ax: "Axes | None" = None, *, metric: str | None = None) -> "Axes":
        """Draws on `ax`, or on a new pyplot figure. Models and classes overlay.

        Args:
            kind: "roc", "pr", "det", "calibration", "threshold", "confusion", "predicted",
                "residuals" or "forest".
            metric: What "forest" or "threshold" shows.
        """
        from ._plots import plot

        return plot(self._displayed()[0], kind, ax, metric)

    def save_plots(self, path: str | os.PathLike[str]) -> None:
        """Writes every kind that the result can draw as one figure: PNG, SVG or PDF by suffix."""
        from ._plots import save_plots

        save_plots(self._displayed()[0], path)

    def to_html(self, title: str | None = None, inputs: Mapping[str, object] | None = None) -> str:
        """A page with the tables, the figures and the method, to be saved as UTF-8.

        It works offline. `inputs` maps labels to text, such as "File" to a path.
        """
        from ._page import page_html

        return page_html(*self._displayed(), title, inputs)

    def _repr_html_(self) -> str:
        from ._page import notebook_html

        return notebook_html(*self._displayed())


class Report(Mapping[str, float], Displayable):
    """A mapping from each metric's name to its value. Aliases find their metric too."""

    def __init__(self, fields: Fields) -> None:
        self._fields = fields

    def __getstate__(self) -> Fields:
        return {"_fields": _on_host(self._fields)}

    def _displayed(self) -> tuple[Models, list[Fields]]:
        return {"": self}, []

    def _name(self, name: str) -> str:
        metrics: Fields = self._fields["metrics"]
        if name in metrics:
            return name
        for held in metrics:
            if isinstance(name, str) and same_metric(held, name):
                return str(held)
        raise absent("metric", name, metrics, "ask for it with metrics=[...]")

    def __getitem__(self, name: str) -> float:
        value: float = self._fields["metrics"][self._name(name)]["value"]
        return value

    def __iter__(self) -> Iterator[str]:
        metrics: Fields = self._fields["metrics"]
        return iter(metrics)

    def __len__(self) -> int:
        return len(self._fields["metrics"])

    def __repr__(self) -> str:
        return report_text(self.to_dict())

    def metric(self, name: str) -> Estimate:
        """The value with its reason, threshold, interval and replicates."""
        return Estimate(**self._fields["metrics"][self._name(name)])

    def interval(self, name: str) -> tuple[float, float]:
        """The confidence limits; NaN where `metric(name).interval_reason` says there are none."""
        if "ci" not in self.settings:
            raise ValueError("the report has no intervals; ask for them with ci=cm.Bootstrap()")
        estimate = self.metric(name)
        return estimate.low, estimate.high

    def curve(self, name: str) -> dict[str, Any]:
        """Read-only arrays by falling threshold, with a point for each distinct score.

        "roc" has `fpr`, `tpr` and `thresholds`, and "det" `fpr`, `fnr` and `thresholds`; both start
        with the point that predicts no row positive. "pr" has `recall`, `precision`, `thresholds`,
        and "counts" `tp`, `fp`, `thresholds`. With many classes the names are "roc[cat]",
        "roc_micro" and "roc_macro"; the last is on a grid, without thresholds.

        The curves of GPU arrays are on their device, except in a pickled or copied report.
        """
        arrays = self._arrays("curve", "curves", name, "ask for it with curves=[...]")
        export = self._fields.get("export")
        return {key: export(array) for key, array in arrays.items()} if export else arrays

    def band(self, name: str) -> dict[str, NDArray[np.float64]]:
        """The "roc" or "pr" curve on a grid of `fpr` or `recall`, with its limits.

        `low` and `high` hold at each point; `simultaneous_low` and `simultaneous_high` at all.
        """
        fix = "ask for it with curves=[...] and ci=cm.Bootstrap()"
        return self._arrays("band", "bands", name, fix)

    def sketch(self, position: int | None = None) -> dict[str, NDArray[np.float64]]:
        """The few points that `plot` draws, for the class or output at this position.

        For scores they are `thresholds`, `tp` and `fp`: the "counts" curve, thinned. For a
        regression they are `actual` and `predicted`: a fixed sample of the rows.
        """
        name = str(position or 0)
        if position is None and self.task == "binary":
            name = ""
        return self._arrays("sketch", "sketches", name, "ask for it with sketch=True")

    def _arrays(self, kind: str, field: str, name: str, fix: str) -> dict[str, NDArray[np.float64]]:
        held = self._fields.get(field, {})
        if name not in held:
            raise absent(kind, name, held, fix)
        return dict(held[name][0])

    def per_class(self, name: str) -> dict[Any, float]:
        """Each class's value of a metric such as "f1", from that request or from its average."""
        if self.classes and f"{name}[{self.classes[0]}]" in self:
            held = self._name(f"{name}[{self.classes[0]}]").partition("[")[0]
            return {label: self[f"{held}[{label}]"] for label in self.classes}
        # The members of an average over several matrices are not classes.
        of_classes = self._fields["settings"].get("matrices", 1) == 1
        for average in (f"{name}_macro", f"{name}_weighted", name) if of_classes else ():
            members = self.metric(average).members if average in self else None
            if members is not None and len(members) == len(self.classes):
                return dict(zip(self.classes, members.tolist(), strict=True))
        raise absent("per-class metric", name, self, "ask for it with metrics=[...]")

    @property
    def classes(self) -> list[Any]:
        """The classes or labels of a report that has many."""
        return list(self._fields.get("classes", ()))

    @property
    def class_counts(self) -> NDArray[np.float64] | None:
        """One row a class: its tp, fp, tn and fn against the rest."""
        counts: NDArray[np.float64] | None = self._fields.get("class_counts")
        return None if counts is None else counts.reshape(-1, 4)

    @property
    def slices(self) -> dict[Any, "Report"]:
        """With `by`: a report for each key."""
        shared = {"export": self._fields["export"]} if "export" in self._fields else {}
        return {key: Report(shared | fields) for key, fields in self._fields.get("slices", ())}

    @property
    def confusion_matrix(self) -> NDArray[Any] | None:
        """One row a true class, so [[tn, fp], [fn, tp]] for two; None if the report has none."""
        if "matrix" in self._fields:
            matrix: NDArray[Any] = self._fields["matrix"].reshape(len(self._fields["classes"]), -1)
            return matrix.astype(np.float64 if self._fields["settings"]["weighted"] else np.int64)
        cells = self._fields.get("confusion_matrix")
        return None if cells is None else np.array(cells)

    def normalized_confusion_matrix(
        self, over: Literal["true", "pred", "all"] = "true"
    ) -> NDArray[np.float64]:
        """Shares of each true class, of each predicted class or of all rows; NaN if it is empty."""
        axes = {"true": 1, "pred": 0, "all": None}
        if over not in axes:
            raise InputError(f'over is {over!r}; it must be "true", "pred" or "all"')
        matrix = self.confusion_matrix
        if matrix is None:
            raise ValueError("the report has no confusion matrix")
        with np.errstate(invalid="ignore"):
            return np.asarray(matrix / matrix.sum(axes[over], keepdims=True))

    @property
    def task(self) -> str:
        return str(self._fields["task"])

    @property
    def backend(self) -> str:
        """Which backend ran: "cpu" or "cuda"."""
        return str(self.settings["backend"])

    @property
    def rows(self) -> int:
        """How many rows were evaluated: not ignored, dropped or of weight zero."""
        return int(self._fields["rows"])

    @property
    def dropped(self) -> int:
        return int(self._fields["dropped"])

    @property
    def ignored(self) -> int:
        return int(self._fields["ignored"])

    @property
    def settings(self) -> Fields:
        """What shaped the report, with every default resolved."""
        return without(self._fields["settings"])

    def to_dict(self) -> Fields:
        """Plain Python values: everything but the curves, bands, sketches and replicates."""
        arrays = ("curves", "bands", "sketches", "class_counts", "matrix")
        plain = without(self._fields, *arrays, "export", "metrics", "slices")
        if "classes" in plain:
            plain["classes"] = list(map(for_json, plain["classes"]))
        for name in plain["settings"].keys() & {"positive", "ignore"}:
            plain["settings"][name] = for_json(plain["settings"][name])
        plain["metrics"] = {}
        for name, fields in self._fields["metrics"].items():
            plain["metrics"][name] = without(fields, "replicates")
            if "members" in fields:
                plain["metrics"][name]["members"] = fields["members"].tolist()
        if (matrix := self.confusion_matrix) is not None:
            plain["confusion_matrix"] = matrix.tolist()
        if "slices" in self._fields:
            plain["slices"] = [
                {"key": for_json(key)} | part.to_dict() for key, part in self.slices.items()
            ]
        return plain

    def to_pandas(self) -> "pd.DataFrame":
        """One row a metric; with slices, one for each slice and metric, after the overall ones."""
        import pandas as pd

        if self.slices:
            whole = Report({key: value for key, value in self._fields.items() if key != "slices"})
            parts = {None: whole} | self.slices
            frames = [
                part.to_pandas().assign(slice=[key] * len(part)) for key, part in parts.items()
            ]
            return pd.concat(frames).reset_index().set_index(["slice", "metric"])
        metrics = self.to_dict()["metrics"]
        return pd.DataFrame(list(metrics.values()), index=pd.Index(list(metrics), name="metric"))
