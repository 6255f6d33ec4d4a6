"""From a data frame's partitions to accumulators."""

import contextlib
import re
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import dask

from .._accumulator import Accumulator
from .._core import InputError
from .._tasks import Task

Columns = Hashable | list[Hashable] | None


@dataclass(frozen=True)
class Job:
    """What to evaluate. `score` may map each model to its columns; `extras` are by argument."""

    task: Task
    label: Columns
    score: Columns | Mapping[str, Columns]
    extras: Mapping[str, Columns]
    options: Mapping[str, Any]

    def accumulator(self, **overrides: Any) -> Accumulator:
        return Accumulator(self.task, **{**self.options, **overrides})

    def _columns(self) -> Iterator[tuple[str, Hashable]]:
        scores = self.score.values() if isinstance(self.score, Mapping) else [self.score]
        given = [("label", self.label), *(("score", own) for own in scores), *self.extras.items()]
        for argument, own in given:
            yield from ((argument, name) for name in (own if isinstance(own, list) else [own]))

    def accumulators(self, frame: Any) -> list[Any]:
        """A delayed accumulator for each partition. Only the named columns are read."""
        for argument, name in self._columns():
            if not isinstance(name, str | int | tuple):
                raise InputError(f"{argument} must name columns, but has a {type(name).__name__}")
            if name not in frame.columns:
                raise InputError(
                    f"{argument} is {name!r}, which is not among the columns "
                    f"{list(frame.columns)[:100]}"
                )
        names = list(dict.fromkeys(name for _, name in self._columns()))
        # Tuning would join small partitions, and so change their numbers.
        with dask.config.set({"optimization.tune.active": False}):
            partitions = frame[names].to_delayed()
        accumulate = dask.delayed(self._accumulate, name="cumetrics-accumulate", pure=False)
        return [accumulate(number, rows) for number, rows in enumerate(partitions)]

    def _accumulate(self, number: int, rows: Any) -> Accumulator:
        # Dask runs a task on every core.
        accumulator = self.accumulator(threads=1)
        if isinstance(self.score, Mapping):
            scores = {model: rows[columns] for model, columns in self.score.items()}
        else:
            scores = rows[self.score]
        extras = {argument: rows[columns] for argument, columns in self.extras.items()}
        with _naming(number):
            accumulator.update(rows[self.label], scores, **extras)
        return accumulator


def append(earlier: Accumulator, number: int, partition: Accumulator) -> Accumulator:
    with _naming(number):
        return earlier.merge(partition)


@contextlib.contextmanager
def _naming(partition: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        message = re.sub(r"^batch \d+: ", "", str(error))
        raise InputError(f"partition {partition}: {message}") from None
