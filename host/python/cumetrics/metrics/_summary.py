"""The table of precision, recall and F1 by class."""

from typing import Any

import numpy as np

from ._calls import Floats, support_of
from ._inputs import ArrayLike, check_array_like, dtype_of, label_list
from ._options import check_flag, check_integer, check_zero_division
from ._ratios import F1, PRECISION, RECALL, Members, ZeroDivision
from ._signals import warn
from ._targets import IndicatorPair, LabelPair, count_dtype, read_pair

_HEADINGS = ("precision", "recall", "f1-score", "support")
_Line = tuple[Any, Any, Any, Any, Any]


def classification_report(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike = None,
    target_names: ArrayLike = None,
    sample_weight: ArrayLike = None,
    digits: int = 2,
    output_dict: bool = False,
    zero_division: ZeroDivision = "warn",
) -> Any:
    """Precision, recall, F1 and support by class and averaged, as text or as a dictionary.

    `target_names` replaces the labels in the table, and `digits` rounds the text. The other options
    are those of `precision_recall_fscore_support`.
    """
    check_integer("digits", digits, 0)
    check_flag("output_dict", output_dict)
    check_zero_division(zero_division)
    pair = read_pair(y_true, y_pred, sample_weight)
    wanted = label_list(labels)
    shown, counts, has_every_class = _classes(pair, wanted)
    names = _names(shown, target_names, labels_given=wanted is not None)

    def scores(members: Members, warns: bool) -> tuple[Any, Any, Any]:
        precision, recall, f1 = (
            members.score(ratio, zero_division, warns) for ratio in (PRECISION, RECALL, F1)
        )
        return precision, recall, f1

    support = support_of(counts).astype(count_dtype(pair, counts))
    columns = (column.tolist() for column in (*scores(Members(counts, None), True), support))
    by_class = list(zip(names, *columns, strict=False))
    averages = {
        "accuracy" if has_every_class else "micro avg": Members(counts, "micro"),
        "macro avg": Members(counts, "macro"),
        "weighted avg": Members(counts, "weighted"),
    }
    if isinstance(pair, IndicatorPair):
        averages["samples avg"] = Members.of_samples(pair, wanted)
    total = support.sum().item()
    overall = [
        (name, *scores(members, members.average == "samples"), total)
        for name, members in averages.items()
    ]
    if output_dict:
        return _as_dictionary(by_class + overall)
    return _as_text(by_class, overall, max(digits, *map(len, [*names, *averages])), digits)


def _classes(
    pair: LabelPair | IndicatorPair, wanted: list[Any] | None
) -> tuple[list[Any], Floats, bool]:
    """The labels to show, their counts, and whether their micro average is the accuracy."""
    if isinstance(pair, IndicatorPair):
        counts = pair.class_counts(wanted)
        return wanted or list(range(len(counts))), counts, False
    results = pair.evaluate()
    found = pair.labels(results)
    if wanted is not None:
        return wanted, pair.select(results, wanted), set(wanted).issuperset(found)
    if pair.names is None:
        # A label reads as True, 1 or 1.0 by its dtype, and by y_true's unless y_pred adds a class.
        sources = (
            [pair.truth] if support_of(results.counts).all() else [pair.truth, pair.prediction]
        )
        found = np.array(found, np.result_type(*map(dtype_of, sources))).tolist()
    return found, results.counts, True


def _names(shown: list[Any], target_names: ArrayLike, *, labels_given: bool) -> list[Any]:
    if target_names is None:
        return list(map(str, shown))
    check_array_like(target_names, "target_names")
    if len(target_names) != len(shown):
        mismatch = f"there are {len(shown)} classes but {len(target_names)} target_names"
        if not labels_given:
            raise ValueError(f"{mismatch}; list the classes in labels")
        warn(mismatch)
    return list(target_names)


def _as_dictionary(lines: list[_Line]) -> dict[Any, Any]:
    return {
        name: cells[0]
        if name == "accuracy"
        else dict(zip(_HEADINGS, map(float, cells), strict=True))
        for name, *cells in lines
    }


def _as_text(by_class: list[_Line], overall: list[_Line], width: int, digits: int) -> str:
    def line(name: str, *cells: object) -> str:
        return name.rjust(width) + " " + "".join([f" {cell:>9}" for cell in cells]) + "\n"

    def rounded(name: str, *cells: float, blank: int = 0) -> str:
        return line(name, *[""] * blank, *[f"{x:.{digits}f}" for x in cells[blank:3]], cells[3])

    blocks = (
        line("", *_HEADINGS),
        "".join(rounded(*cells) for cells in by_class),
        "".join(rounded(*cells, blank=2 if cells[0] == "accuracy" else 0) for cells in overall),
    )
    return "\n".join(blocks)
