"""Columns of many classes or labels, and which column of scores belongs to which."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

import cumetrics as cm

from .labels import Label, label_value
from .messages import UsageError, listed, quoted, say
from .reader import Categories, Column, Dataset, folded, is_missing

_BOOLEAN_WORDS = ("true", "false")


def _finder(classes: Iterable[str]) -> Callable[[str], str | None]:
    """Finds the class that a label spells: 1.0 is 1, and Cat is cat unless both are classes."""
    exact = {label_value(name): name for name in classes}
    loose: dict[str, str | None] = {}
    for name in exact.values():
        loose[folded(name)] = None if folded(name) in loose else name
    return lambda text: exact.get(label_value(text), loose.get(folded(text)))


def _shared_length(names: Iterable[str]) -> int:
    """How many letters they all begin with."""
    shared = (len(set(map(str.lower, letters))) == 1 for letters in zip(*names, strict=False))
    return [*shared, False].index(False)


def _stems(names: Sequence[str]) -> Iterator[list[str]]:
    """The names, and then what is left of them without a prefix or suffix that they all share."""
    prefix, suffix = _shared_length(names), _shared_length(name[::-1] for name in names)
    for start in range(prefix + 1):
        for end in range(suffix + 1):
            yield [name[start : len(name) - end] for name in names]


def _headings(data: Dataset, columns: Sequence[Column]) -> list[str] | None:
    headings = [heading for column in columns if (heading := data.heading(column))]
    return headings if len(headings) == len(columns) else None


def _score_classes(
    data: Dataset, column: Column, truth: Categories, scores: Sequence[Column], ignore: str | None
) -> list[str]:
    """The class of each column of scores: by its name, or else 0 to k - 1."""
    is_ignored = _finder([] if ignore is None else [ignore])
    labels = [name for name in truth.names if not (is_missing(name) or is_ignored(name))]
    headings = _headings(data, scores)
    candidates = [*(_stems(headings) if headings else ()), [*map(str, range(len(scores)))]]

    def strays(classes: list[str]) -> list[str]:
        find = _finder(classes)
        return [name for name in labels if find(name) is None]

    best = min(candidates, key=lambda classes: len(strays(classes)))
    if unmatched := strays(best):
        raise UsageError(
            f"{data.describe(_first_row(truth, unmatched), column)}: no column of --score is for "
            "this label. Give one column a class, named for its label, or in order where the "
            f"labels are 0 to {len(scores) - 1}; or list the columns' labels with --classes"
        )
    return best


def _first_row(column: Categories, names: Iterable[str]) -> int:
    wanted = set(names)
    codes = [code for code, name in enumerate(column.names) if name in wanted]
    return int(np.isin(column.codes, codes).argmax())


def _found_classes(columns: Sequence[Categories]) -> list[str]:
    """One spelling of each label that occurs."""
    names = [name for column in columns for name in column.names if not is_missing(name)]
    classes = list({label_value(name): name for name in reversed(names)}.values())
    first: dict[str, str] = {}
    for name in classes:
        if (other := first.setdefault(folded(name), name)) != name:
            say(
                f"{quoted(name)} and {quoted(other)} are taken as different classes; "
                "to make them one, list the classes with --classes"
            )
            break
    return classes


def read_multiclass(
    data: Dataset,
    column: Column,
    outputs: Sequence[Column],
    classes: list[str] | None,
    ignore: str | None,
) -> tuple[cm.Coded, list[Any], dict[str, Any]]:
    """The true labels, each model's predictions, and the options that name classes."""
    hard = not outputs[0].numeric
    sources = [column, *(outputs if hard else ())]
    texts = [data.categories(source) for source in sources]
    ignore = None if ignore is None else ignore.strip()
    if not hard and classes is None:
        classes = _score_classes(data, column, texts[0], outputs, ignore)
    known = classes or _found_classes(texts)
    if ignore is not None and _finder(known)(ignore) is None:
        known = [*known, ignore]
    find = _finder(known)

    values: dict[str | None, Label] = {name: label_value(name) for name in known}
    if any(isinstance(values[name], str) or name.casefold() in _BOOLEAN_WORDS for name in known):
        values = {name: name for name in known}
    coded: list[cm.Coded] = []
    for source, text in zip(sources, texts, strict=True):
        if strays := [name for name in text.names if find(name) is None and not is_missing(name)]:
            raise UsageError(
                f"{data.describe(_first_row(text, strays), source)}: this label is not among "
                f"--classes, which are {listed(classes or [])}"
            )
        labels = text.renamed(find)
        if coded:
            _check_predicted(data, source, labels, texts[0].renamed(find))
        coded.append(cm.Coded(labels.codes, [values[name] for name in labels.names]))
    options = {
        "classes": [values[name] for name in classes] if classes else None,
        "ignore": None if ignore is None else values[find(ignore)],
    }
    return coded[0], coded[1:] or [score_matrix(data, outputs)], options


def _check_predicted(data: Dataset, column: Column, labels: Categories, truth: Categories) -> None:
    """Refuses scores given in the wrong place, and class numbers where the labels are words."""
    values = {name: label_value(name) for name in set(labels.names) - set(truth.names)}
    if fractions := [name for name, value in values.items() if isinstance(value, float)]:
        raise UsageError(
            f"{data.describe(_first_row(labels, fractions), column)}: this is not a label; "
            "for scores or probabilities use --score, with one column a class"
        )
    kinds = [{isinstance(label_value(n), str) for n in each.names} for each in (labels, truth)]
    if all(kinds) and kinds[0].isdisjoint(kinds[1]):
        raise UsageError(
            f"{data.describe(_first_row(labels, values), column)}: the true labels are "
            f"{listed(truth.names)}; write the predicted ones the same way"
        )


def score_matrix(data: Dataset, columns: Sequence[Column]) -> NDArray[Any]:
    return np.array([data.numbers(column) for column in columns]).T


def _indicators(data: Dataset, columns: Sequence[Column]) -> NDArray[Any]:
    """1 where a row has the column's label, 0 where not, and NaN where the cell is missing."""
    found = []
    for column in columns:
        cells = data.categories(column).renamed(lambda name: None if is_missing(name) else name)
        values = {name: label_value(name) for name in cells.names}
        allowed = (0, 1) if 0 in values.values() else (-1, 1)
        if strays := [name for name, value in values.items() if value not in allowed]:
            raise UsageError(
                f"{data.describe(_first_row(cells, strays), column)}: a column of {column.flag} "
                "holds 0/1, -1/1 or true/false"
                + ("; for scores or probabilities use --score" * (column.flag == "--prediction"))
            )
        found.append(cells.spread([int(value == 1) for value in values.values()]))
    return np.array(found).T


def _in_label_order(
    data: Dataset, labels: Sequence[Column], outputs: Sequence[Column]
) -> Sequence[Column]:
    """Pairs y_cat with p_cat wherever it stands; columns whose names do not pair stay in order."""
    wanted, headings = _headings(data, labels), _headings(data, outputs)
    if wanted and headings:
        orders = {frozenset(map(folded, stems)): stems for stems in _stems(wanted)}
        for stems in _stems(headings):
            by_stem = dict(zip(map(folded, stems), outputs, strict=True))
            if len(by_stem) == len(outputs) and (order := orders.get(frozenset(by_stem))):
                return [by_stem[folded(stem)] for stem in order]
    return outputs


def read_multilabel(
    data: Dataset, labels: Sequence[Column], outputs: Sequence[Column]
) -> tuple[NDArray[Any], list[Any], dict[str, Any]]:
    """The true labels, the one model's predictions, and the option that names the labels."""
    outputs = _in_label_order(data, labels, outputs)
    read = score_matrix if outputs[0].numeric else _indicators
    names = _headings(data, labels) or [str(column.name) for column in labels]
    return _indicators(data, labels), [read(data, outputs)], {"classes": names}
