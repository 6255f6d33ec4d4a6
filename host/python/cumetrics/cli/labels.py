"""Columns of labels and ids, in the forms that the library takes."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

import cumetrics as cm

from .messages import UsageError, listed, quoted
from .reader import Categories, Column, Dataset, folded, is_missing

Label = int | float | str

_BOOLEANS = {"true": 1, "false": 0}
_INTEGER = re.compile(r"([-+]?\d{1,20})(?:[.,]0*)?")
_FLOAT = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?", re.I)
#: 007 and +7 are other ids than 7.
_INTEGER_ID = re.compile(r"(0|-?[1-9]\d{0,17})(?:\.0)?")


@dataclass(frozen=True)
class Labels:
    y_true: NDArray[Any] | cm.Coded
    positive: Label | None
    ignore: Label | None
    #: For each column of predicted labels: 1 where it is positive, 0 where not, NaN if missing.
    predicted: list[NDArray[Any]]


def read_labels(
    data: Dataset,
    column: Column,
    predictions: Sequence[Column],
    positive: str | None,
    ignore: str | None,
) -> Labels:
    flags = [None if flag is None else label_value(flag.strip()) for flag in (positive, ignore)]
    if (
        data.holds_numbers(column)
        and not predictions
        and not any(isinstance(f, str) for f in flags)
    ):
        return Labels(data.numbers(column), flags[0], flags[1], [])

    columns = [data.categories(each) for each in (column, *predictions)]
    spell = _spelling([name for each in columns for name in each.names], positive, ignore)
    truth, *predicted = (each.renamed(spell) for each in columns)
    positive, ignore = (
        flag if flag is None else spell(flag.strip()) for flag in (positive, ignore)
    )
    if positive is not None and positive == ignore:
        raise UsageError(f"--positive and --ignore are both {quoted(positive)}")
    classes = [name for name in truth.names if name != ignore]
    if len(classes) > 2:
        raise UsageError(_too_many_labels(data, column, truth, ignore))
    standard = set(classes) <= {"0", "1"} or set(classes) <= {"-1", "1"}
    # A lone 0 or 1 is a file of one class, but a lone word unlike --positive may be a misspelling.
    if positive is not None and positive not in classes and (len(classes) == 2 or not standard):
        raise UsageError(
            f"--positive is {quoted(positive)}, but the labels in column {quoted(column.name)} "
            f"are {listed(classes)}"
        )
    if positive is None and standard:
        positive = "1"
    if positive is None:
        raise UsageError(
            f"the labels in column {quoted(column.name)} are {listed(classes)}; "
            "say which is positive with --positive"
        )

    scores = []
    for source, labels in zip(predictions, predicted, strict=True):
        _check_predicted(data, source, labels, truth, {*classes, positive}, ignore)
        scores.append(labels.spread([int(name == positive) for name in labels.names]))

    values = {
        name: label_value(name) for name in (*truth.names, positive, ignore) if name is not None
    }
    numbers = {
        name: value
        for name, value in values.items()
        if not isinstance(value, str) and abs(value) < 2**53
    }
    if len(numbers) < len(values):
        return Labels(cm.Coded(truth.codes, truth.names), positive, ignore, scores)
    y_true = truth.spread([numbers[name] for name in truth.names])
    return Labels(y_true, numbers[positive], None if ignore is None else numbers[ignore], scores)


def read_ids(data: Dataset, column: Column) -> NDArray[Any] | cm.Coded:
    """Integer ids stay integers, so that a text file resamples as its Parquet copy does."""
    if data.holds_numbers(column):
        return data.numbers(column)
    ids = data.categories(column)
    if not all(_INTEGER_ID.fullmatch(name) or is_missing(name) for name in ids.names):
        return cm.Coded(ids.codes, ids.names)
    ids = ids.renamed(lambda name: None if is_missing(name) else name.removesuffix(".0"))
    numbers = [int(name) for name in ids.names]
    if ids.codes.min() < 0 and any(abs(number) >= 2**53 for number in numbers):
        return cm.Coded(ids.codes, ids.names)
    return ids.spread(numbers)


def label_value(text: str) -> Label:
    """A number or a boolean as a number, and anything else as it is."""
    if text.casefold() in _BOOLEANS:
        return _BOOLEANS[text.casefold()]
    number = text.replace("\u2212", "-")
    if integer := _INTEGER.fullmatch(number):
        return int(integer[1])
    if _FLOAT.fullmatch(number):
        return int(float(number)) if float(number).is_integer() else float(number)
    return text


def _spelling(
    names: list[str], positive: str | None, ignore: str | None
) -> Callable[[str], str | None]:
    """One spelling for each label, so that 1, 1.0 and TRUE agree, and None for a missing one.

    A word such as NA is a label if a flag names it. Letter case counts only where it is all that
    tells two classes apart.
    """
    flags = [flag.strip() for flag in (positive, ignore) if flag is not None]
    labels = [str(label_value(name)) for name in names if name in flags or not is_missing(name)]
    classes = set(labels) - {None if ignore is None else str(label_value(ignore.strip()))}
    by_case = len(classes) == 2 and len({folded(name) for name in classes}) == 1
    first = {folded(name): name for name in reversed(labels)}

    def spell(text: str) -> str | None:
        if is_missing(text) and text not in flags:
            return None
        name = str(label_value(text))
        return name if by_case else first.get(folded(name), name)

    return spell


def _too_many_labels(data: Dataset, column: Column, truth: Categories, ignore: str | None) -> str:
    counts = np.bincount(truth.codes + 1, minlength=len(truth.names) + 1)[1:]
    codes = [code for code in np.argsort(-counts, kind="stable") if truth.names[code] != ignore]
    place = data.describe(int((truth.codes == codes[2]).argmax()), column)
    found = listed([truth.names[code] for code in codes])
    advice = "; to leave a label's rows out, pass --ignore" if ignore is None else ""
    return f"{place}: there should be two labels, but there are {len(codes):,}: {found}{advice}"


def _check_predicted(
    data: Dataset,
    column: Column,
    predicted: Categories,
    truth: Categories,
    classes: set[str],
    ignore: str | None,
) -> None:
    """Refuses a prediction of neither class, except on a row that is ignored."""
    strangers = [code for code, name in enumerate(predicted.names) if name not in classes]
    if len(classes) == 1 and strangers:
        # Every true label is positive, so the first other prediction names the negative class.
        classes = classes | {predicted.names[strangers.pop(0)]}
    if not strangers:
        return
    wrong = np.isin(predicted.codes, strangers)
    if ignore in truth.names:
        wrong &= truth.codes != truth.names.index(ignore)
    if wrong.any():
        raise UsageError(
            f"{data.describe(int(wrong.argmax()), column)}: a predicted label must be one of "
            f"{listed(sorted(classes))}; for scores or probabilities use --score"
        )
