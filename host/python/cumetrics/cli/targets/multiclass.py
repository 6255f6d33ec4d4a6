"""One of many classes, and which column of scores belongs to which."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import cumetrics as cm

from ..messages import UsageError, listed, quoted, say
from ..reader import Batch, Categories, Column, folded, is_missing, lookalikes
from .labels import BOOLEANS, Label, label_value
from .stems import stems
from .targets import Targets, score_matrix


class MulticlassTargets(Targets):
    def __init__(
        self,
        label: Column,
        outputs: Sequence[Column],
        headings: list[str] | None,
        classes: list[str] | None,
        ignore: str | None,
    ) -> None:
        super().__init__(label, outputs)
        self._hard = [column for column in outputs if not column.numeric]
        self._given, self._ignore = classes, None if ignore is None else ignore.strip()
        #: The ways to name the classes of the outputs. Predicted labels need none.
        self._candidates = [classes] if classes else []
        if not classes and not self._hard:
            self._candidates = [*stems(headings or []), [*map(str, range(len(outputs)))]]
            self._candidates = [*filter(None, self._candidates)]
        #: The first spelling of each label so far, and whether true ones were words or numbers.
        self._found: dict[Label, str] = {}
        self._true_kinds: set[bool] = set()
        self._classes: list[str] | None = None

    def survey(self, batch: Batch) -> bool:
        if self._classes:
            return True
        for column in (self.label, *self._hard):
            for name in batch.categories(column).names:
                if not is_missing(name):
                    self._found.setdefault(label_value(name), name)
        if self._candidates:
            fitting = (names for names in self._candidates if not self._strays(names))
            return len({tuple(map(label_value, names)) for names in fitting}) < 2
        return not self._other_cases_of_ignore()

    def conclude(self) -> None:
        if not self._candidates and (pair := lookalikes(self._known())):
            say(
                f"{quoted(pair[0])} and {quoted(pair[1])} are taken as different classes; "
                "where only their letter case differs, --classes makes them one"
            )

    def options(self) -> dict[str, Any]:
        self._classes = min(self._candidates, key=lambda c: len(self._strays(c)), default=None)
        known = self._known()
        self._as_text = any(
            isinstance(label_value(name), str) or name.casefold() in BOOLEANS for name in known
        )
        ignore = self._ignore and _finder(known)(self._ignore)
        return {
            "classes": self._classes and [*map(self._value, self._classes)],
            "ignore": None if ignore is None else self._value(ignore),
        }

    def arrays(self, batch: Batch) -> tuple[Any, list[Any]]:
        known = self._known()
        find = _finder(known)
        truth, *predicted = (self._labels(batch, c, find) for c in (self.label, *self._hard))
        self._true_kinds |= _kinds(truth)
        for column, labels in zip(self._hard, predicted, strict=True):
            self._check_predicted(batch, column, labels, truth)
        # An unused word makes the labels text from the start, in case words follow the numbers.
        spare = [] if self._classes or self._as_text else [""]
        y_true, *coded = (
            cm.Coded(each.codes, [*map(self._value, each.names), *spare])
            for each in (truth, *predicted)
        )
        return y_true, coded or [score_matrix(batch, self.outputs)]

    def _value(self, name: str) -> Label:
        return name if self._as_text else label_value(name)

    def _strays(self, classes: list[str]) -> list[str]:
        find, is_ignored = _finder(classes), _finder([self._ignore] if self._ignore else [])
        return [n for n in self._found.values() if find(n) is None and not is_ignored(n)]

    def _other_cases_of_ignore(self) -> list[str]:
        """The labels that --ignore means, unless its own spelling turns up as well."""
        if self._ignore is None or label_value(self._ignore) in self._found:
            return []
        return [name for name in self._found.values() if folded(name) == folded(self._ignore)]

    def _known(self) -> list[str]:
        """One spelling of each class, and of the ignored label."""
        if self._ignore is None:
            return self._classes or list(self._found.values())
        if self._classes:
            return self._classes + [self._ignore] * (_finder(self._classes)(self._ignore) is None)
        same = {self._found.get(label_value(self._ignore)), *self._other_cases_of_ignore()}
        return [self._ignore, *(name for name in self._found.values() if name not in same)]

    def _labels(
        self, batch: Batch, column: Column, find: Callable[[str], str | None]
    ) -> Categories:
        text = batch.categories(column)
        strays = [name for name in text.names if find(name) is None and not is_missing(name)]
        if not strays:
            return text.renamed(find)
        place = batch.describe(text.first_row(strays), column)
        if self._given:
            raise UsageError(
                f"{place}: this label is not among --classes, which are {listed(self._given)}"
            )
        raise UsageError(
            f"{place}: no column of --score is for this label. Give one column a class, named for "
            f"its label, or in order where the labels are 0 to {len(self.outputs) - 1}; or list "
            "the columns' labels with --classes"
        )

    def _check_predicted(
        self, batch: Batch, column: Column, labels: Categories, truth: Categories
    ) -> None:
        """Refuses scores given in the wrong place, and class numbers where the labels are words."""
        values = {name: label_value(name) for name in set(labels.names) - set(truth.names)}
        if fractions := [name for name, value in values.items() if isinstance(value, float)]:
            raise UsageError(
                f"{batch.describe(labels.first_row(fractions), column)}: this is not a label; "
                "for scores or probabilities use --score, with one column a class"
            )
        if labels.names and self._true_kinds and self._true_kinds.isdisjoint(_kinds(labels)):
            raise UsageError(
                f"{batch.describe(labels.first_row(values), column)}: the true labels are "
                f"{listed(truth.names)}; write the predicted ones the same way"
            )


def _kinds(labels: Categories) -> set[bool]:
    return {isinstance(label_value(name), str) for name in labels.names}


def _finder(classes: Iterable[str]) -> Callable[[str], str | None]:
    """Finds the class that a label spells: 1.0 is 1, and Cat is cat unless both are classes."""
    exact = {label_value(name): name for name in classes}
    loose: dict[str, str | None] = {}
    for name in exact.values():
        loose[folded(name)] = None if folded(name) in loose else name
    return lambda text: exact.get(label_value(text), loose.get(folded(text)))
