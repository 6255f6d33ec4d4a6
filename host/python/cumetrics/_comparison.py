"""Several models on the same rows."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from ._estimate import Estimate
from ._report import Displayable, Fields, Models, Report, absent, for_json, without
from ._text import comparison_text

if TYPE_CHECKING:
    import pandas as pd


class Comparison(Mapping[str, Report], Displayable):
    """A mapping from each model's name to its report, with the differences between models."""

    def __init__(
        self, reports: dict[str, Report], differences: list[Fields], reversed_: list[Fields]
    ) -> None:
        self._reports = reports
        self._differences = differences
        self._reversed = reversed_

    def _displayed(self) -> tuple[Models, list[Fields]]:
        return self._reports, self._differences

    def __getitem__(self, model: str) -> Report:
        if model not in self._reports:
            raise absent("model", model, self._reports, "use one of those")
        return self._reports[model]

    def __iter__(self) -> Iterator[str]:
        return iter(self._reports)

    def __len__(self) -> int:
        return len(self._reports)

    def __repr__(self) -> str:
        return comparison_text(self.to_dict())

    def difference(self, a: str, b: str, metric: str, slice: object = None) -> Estimate:
        """Model `a` minus model `b`, over all the rows or in the slice with that key."""
        if slice is not None and slice not in self[a].slices:
            raise absent("slice", slice, self[a].slices, "use one of those")
        wanted = (a, b, self[a]._name(self[b]._name(metric)), slice)
        for fields in self._differences + self._reversed:
            if (fields["a"], fields["b"], fields["metric"], fields.get("slice")) == wanted:
                return Estimate(**without(fields, "a", "b", "metric", "slice"))
        raise KeyError(f"a difference needs two models, and both are {a!r}")

    def to_dict(self) -> Fields:
        """Plain Python values: each model's report, and each pair's differences."""
        differences = [without(fields, "replicates") for fields in self._differences]
        for fields in differences:
            if "slice" in fields:
                fields["slice"] = for_json(fields["slice"])
        return {
            "results": [{"model": name} | report.to_dict() for name, report in self.items()],
            "differences": differences,
        }

    def to_pandas(self) -> "pd.DataFrame":
        """One row for each pair of models, metric and slice; the overall slice is None."""
        import pandas as pd

        frame = pd.DataFrame(self.to_dict()["differences"])
        if "slice" in frame:
            keys = [fields.get("slice") for fields in self._differences]
            frame["slice"] = pd.Series(keys, dtype=object)
        return frame
