"""Two classes, however their labels are spelled."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

import cumetrics as cm

from ..messages import UsageError, listed, quoted
from ..reader import Batch, Categories, Column, folded, is_missing
from .labels import label_value
from .targets import Targets


class BinaryTargets(Targets):
    def __init__(
        self, label: Column, outputs: Sequence[Column], positive: str | None, ignore: str | None
    ) -> None:
        super().__init__(label, outputs)
        self._hard = [column for column in outputs if not column.numeric]
        self._flags = [None if flag is None else flag.strip() for flag in (positive, ignore)]
        #: The spellings so far: of every label, and of the true ones.
        self._names: dict[str, None] = {}
        self._true_names: dict[str, None] = {}
        #: A negative class that so far has only been predicted, and where.
        self._guessed: tuple[str, Callable[[], str]] | None = None

    def survey(self, batch: Batch) -> bool:
        earlier, truth = list(self._true_names), batch.categories(self.label)
        self._true_names |= dict.fromkeys(truth.names)
        for column in (self.label, *self._hard):
            self._names |= dict.fromkeys(batch.categories(column).names)
        self._spell = spell = _spelling(list(self._names), *self._flags)
        given, self._ignore = (flag and spell(flag) for flag in self._flags)
        self._positive = given or "1"
        if given and given == self._ignore:
            raise UsageError(f"--positive and --ignore are both {quoted(given)}")
        self._classes = self._distinct(self._true_names)
        if len(self._classes) > 2:
            raise self._too_many(batch, truth.renamed(spell), self._distinct(earlier))
        if len({folded(name) for name in self._classes}) == 2:
            self.conclude()
            return True
        # With one class so far, a spelling in other letter case may yet prove to be the second.
        spellings = {str(label_value(n)) for n in self._true_names if spell(n) in self._classes}
        if self._flags[0] and given in self._classes:
            spellings.add(str(label_value(self._flags[0])))
        return len(spellings) < 2 and (bool(given) or self._are_standard())

    def conclude(self) -> None:
        column = f"column {quoted(self.label.name)}" if self.label.name else "the file"
        if not self._flags[0] and not self._are_standard():
            raise UsageError(
                f"the labels in {column} are {listed(self._classes)}; "
                "say which is positive with --positive"
            )
        # A lone 0 or 1 is a file of one class, but a lone word may be a misspelt --positive.
        if self._positive not in self._classes and (
            len(self._classes) == 2 or not self._are_standard()
        ):
            raise UsageError(
                f"--positive is {quoted(self._positive)}, but the labels in {column} are "
                f"{listed(self._classes)}"
            )

    def options(self) -> dict[str, Any]:
        """The flags settle whether the library gets numbers or text."""
        names = [self._positive, *([self._ignore] if self._ignore else [])]
        numbers = [number for number in map(_number, names) if number is not None]
        self._values: list[Any] = numbers if len(numbers) == len(names) else names
        return dict(zip(("positive", "ignore"), self._values, strict=False))

    def arrays(self, batch: Batch) -> tuple[Any, list[Any]]:
        truth = batch.categories(self.label).renamed(self._spell)
        scores = [batch.numbers(column) for column in self.outputs if column.numeric]
        for column in self._hard:
            predicted = batch.categories(column).renamed(self._spell)
            self._check_predicted(batch, column, predicted, truth)
            scores.append(predicted.spread([int(n == self._positive) for n in predicted.names]))
        named = dict(zip((self._positive, self._ignore), self._values, strict=False))
        if isinstance(self._values[0], str):
            return cm.Coded(truth.codes, [named.get(name, name) for name in truth.names]), scores
        negative = min({0, 1, 2} - set(self._values))
        return truth.spread([named.get(name, negative) for name in truth.names]), scores

    def _distinct(self, names: Iterable[str]) -> list[str]:
        spelled = dict.fromkeys(map(self._spell, names))
        return [name for name in spelled if name is not None and name != self._ignore]

    def _are_standard(self) -> bool:
        return set(self._classes) <= {"0", "1"} or set(self._classes) <= {"-1", "1"}

    def _too_many(self, batch: Batch, truth: Categories, earlier: list[str]) -> UsageError:
        """Blames the third label: by order of batch, and within one by falling frequency."""
        counts = np.bincount(truth.codes[truth.codes >= 0], minlength=len(truth.names))
        frequent = (truth.names[code] for code in np.argsort(-counts, kind="stable"))
        found = [name for name in dict.fromkeys([*earlier, *frequent]) if name != self._ignore]
        advice = "; to leave a label's rows out, pass --ignore" if self._ignore is None else ""
        return UsageError(
            f"{batch.describe(truth.first_row(found[2:3]), self.label)}: there should be two "
            f"labels, but there are {listed(found)}{advice}"
        )

    def _check_predicted(
        self, batch: Batch, column: Column, predicted: Categories, truth: Categories
    ) -> None:
        """Refuses a prediction of neither class, except on a row that is ignored."""
        classes = {*self._classes, self._positive}
        counted = ~truth.rows_of([self._ignore] if self._ignore else [])

        def first_stranger() -> int | None:
            wrong = predicted.rows_of(set(predicted.names) - classes) & counted
            return int(wrong.argmax()) if wrong.any() else None

        if len(classes) == 1 and not self._guessed and (row := first_stranger()) is not None:
            name = predicted.names[predicted.codes[row]]
            self._guessed = name, partial(batch.describe, row, column)
        if len(classes) == 1 and self._guessed:
            classes.add(self._guessed[0])
        if self._guessed and self._spell(self._guessed[0]) not in classes:
            place = self._guessed[1]()
        elif (row := first_stranger()) is not None:
            place = batch.describe(row, column)
        else:
            return
        raise UsageError(
            f"{place}: a predicted label must be one of {listed(sorted(classes))}; "
            "for scores or probabilities use --score"
        )


def _number(name: str) -> float | None:
    """None unless a float64 holds it."""
    value = label_value(name)
    return value if not isinstance(value, str) and abs(value) < 2**53 else None


def _spelling(
    names: list[str], positive: str | None, ignore: str | None
) -> Callable[[str], str | None]:
    """One spelling for each label, so that 1, 1.0 and TRUE agree, and None for a missing one.

    A word such as NA is a label if a flag names it. Letter case counts only where it is all that
    tells two classes apart.
    """
    flags = [flag for flag in (positive, ignore) if flag is not None]
    labels = [str(label_value(name)) for name in names if name in flags or not is_missing(name)]
    classes = set(labels) - {None if ignore is None else str(label_value(ignore))}
    by_case = len(classes) == 2 and len({folded(name) for name in classes}) == 1
    first = {folded(name): name for name in reversed(labels)}

    def spell(text: str) -> str | None:
        if is_missing(text) and text not in flags:
            return None
        name = str(label_value(text))
        return name if by_case else first.get(folded(name), name)

    return spell
