"""What an evaluation returns."""

import copy
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._core import same_metric
from ._text import comparison_text, report_text

if TYPE_CHECKING:
    import pandas as pd

Fields = dict[str, Any]


class UndefinedMetricWarning(UserWarning):
    """A value or an interval is undefined, infinite or degenerate, or leaves something out."""


@dataclass(frozen=True, eq=False)
class Estimate:
    """Everything about one metric, or one difference between two models.

    Attributes:
        value: NaN if it is undefined.
        reason: Why the value is NaN or infinite, or what an average left out.
        threshold: The operating point that the metric picked; infinity predicts no row positive.
        per_output: The value for each output of a regression that has several.
        left_out: How many of those outputs are undefined.
        low: NaN without an interval, like `high`, `standard_error` and `p_value`.
        degenerate: The interval has no width, and so does not measure the uncertainty.
        interval_reason: Why the interval is undefined or degenerate.
        replicates: The value in each bootstrap replicate, NaN where it is undefined.
        undefined_replicates: How many replicates were left out of the interval.
        p_value: For a difference; two-sided and not adjusted for multiple comparisons.
    """

    value: float
    reason: str | None = None
    threshold: float | None = None
    per_output: list[float] | None = None
    left_out: int = 0
    low: float = math.nan
    high: float = math.nan
    standard_error: float = math.nan
    degenerate: bool = False
    interval_reason: str | None = None
    replicates: NDArray[np.float64] | None = field(default=None, repr=False)
    undefined_replicates: int = 0
    p_value: float = math.nan


def _without(fields: Fields, *keys: str) -> Fields:
    return {key: copy.deepcopy(value) for key, value in fields.items() if key not in keys}


def _absent(kind: str, name: object, present: Mapping[str, object], fix: str) -> KeyError:
    return KeyError(f"there is no {kind} {name!r} here, only {list(present)}; {fix}")


class Report(Mapping[str, float]):
    """A mapping from each metric's name to its value. Aliases find their metric too."""

    def __init__(self, fields: Fields) -> None:
        self._fields = fields

    def _name(self, name: str) -> str:
        metrics: Fields = self._fields["metrics"]
        if name in metrics:
            return name
        for held in metrics:
            if isinstance(name, str) and same_metric(held, name):
                return held
        raise _absent("metric", name, metrics, "ask for it with metrics=[...]")

    def __getitem__(self, name: str) -> float:
        value: float = self._fields["metrics"][self._name(name)]["value"]
        return value

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields["metrics"])

    def __len__(self) -> int:
        return len(self._fields["metrics"])

    def __repr__(self) -> str:
        return report_text(self._fields)

    def metric(self, name: str) -> Estimate:
        """The value with its reason, threshold, interval and replicates."""
        return Estimate(**self._fields["metrics"][self._name(name)])

    def interval(self, name: str) -> tuple[float, float]:
        """The confidence limits; NaN where `metric(name).interval_reason` says there are none."""
        if "ci" not in self.settings:
            raise ValueError("the report has no intervals; ask for them with ci=cm.Bootstrap()")
        estimate = self.metric(name)
        return estimate.low, estimate.high

    def curve(self, name: str) -> dict[str, NDArray[np.float64]]:
        """Read-only arrays by falling threshold, with a point for each distinct score.

        "roc" has `fpr`, `tpr` and `thresholds`, and "det" `fpr`, `fnr` and `thresholds`; both start
        with the point that predicts no row positive. "pr" has `recall`, `precision`, `thresholds`.
        """
        return self._arrays("curve", name, "ask for it with curves=[...]")

    def band(self, name: str) -> dict[str, NDArray[np.float64]]:
        """The "roc" or "pr" curve on a grid of `fpr` or `recall`, with its limits.

        `low` and `high` hold at each point; `simultaneous_low` and `simultaneous_high` at all.
        """
        return self._arrays("band", name, "ask for it with curves=[...] and ci=cm.Bootstrap()")

    def _arrays(self, kind: str, name: str, fix: str) -> dict[str, NDArray[np.float64]]:
        held = self._fields.get(kind + "s", {})
        if name not in held:
            raise _absent(kind, name, held, fix)
        return dict(held[name][0])

    @property
    def confusion_matrix(self) -> NDArray[Any] | None:
        """[[tn, fp], [fn, tp]]; None for a regression, and for scores without a threshold."""
        matrix = self._fields.get("confusion_matrix")
        return None if matrix is None else np.array(matrix)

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
        return dict(self._fields["settings"])

    def to_dict(self) -> Fields:
        """Plain Python values: everything but the curves, the bands and the replicates."""
        metrics = self._fields["metrics"]
        return _without(self._fields, "metrics", "curves", "bands") | {
            "metrics": {name: _without(fields, "replicates") for name, fields in metrics.items()}
        }

    def to_pandas(self) -> "pd.DataFrame":
        """One row a metric."""
        import pandas as pd

        metrics = self.to_dict()["metrics"]
        return pd.DataFrame(list(metrics.values()), index=pd.Index(list(metrics), name="metric"))


class Comparison(Mapping[str, Report]):
    """A mapping from each model's name to its report, with the differences between models."""

    def __init__(
        self, reports: dict[str, Report], differences: list[Fields], reversed_: list[Fields]
    ) -> None:
        self._reports = reports
        self._differences = differences
        self._reversed = reversed_

    def __getitem__(self, model: str) -> Report:
        if model not in self._reports:
            raise _absent("model", model, self._reports, "use one of those")
        return self._reports[model]

    def __iter__(self) -> Iterator[str]:
        return iter(self._reports)

    def __len__(self) -> int:
        return len(self._reports)

    def __repr__(self) -> str:
        return comparison_text(self.to_dict())

    def difference(self, a: str, b: str, metric: str) -> Estimate:
        """Model `a` minus model `b`."""
        wanted = (a, b, self[a]._name(self[b]._name(metric)))
        for fields in self._differences + self._reversed:
            if (fields["a"], fields["b"], fields["metric"]) == wanted:
                return Estimate(**_without(fields, "a", "b", "metric"))
        raise KeyError(f"a difference needs two models, and both are {a!r}")

    def to_dict(self) -> Fields:
        """Plain Python values: each model's report, and each pair's differences."""
        return {
            "results": [{"model": name} | report.to_dict() for name, report in self.items()],
            "differences": [_without(fields, "replicates") for fields in self._differences],
        }

    def to_pandas(self) -> "pd.DataFrame":
        """One row for each pair of models and metric."""
        import pandas as pd

        return pd.DataFrame(self.to_dict()["differences"])
