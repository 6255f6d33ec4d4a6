"""The columns of `--by`. Each is text, in which only an empty cell is missing."""

import re
from collections.abc import Sequence

import cumetrics as cm

from .messages import quoted, say
from .reader import Batch, Column, lookalikes


def natural(text: str) -> tuple[list[str | tuple[int, str]], str]:
    """Sorts "fold 10" after "fold 9"."""
    parts = re.split(r"0*([0-9]+)", text)
    return [(len(part), part) if i % 2 else part for i, part in enumerate(parts)], str(text)


class _Key(str):
    """The library sorts the slices by their keys."""

    def __lt__(self, other: str) -> bool:
        return natural(self) < natural(other)


def slice_keys(batch: Batch, columns: Sequence[Column]) -> cm.Coded | tuple[cm.Coded, ...] | None:
    """The library's `by`."""
    cells = [batch.categories(column) for column in columns]
    keys = tuple(cm.Coded(own.codes, [*map(_Key, own.names)]) for own in cells)
    return keys if len(keys) > 1 else next(iter(keys), None)


def slice_values(columns: Sequence[Column], key: str | Sequence[str]) -> dict[str, str]:
    """Each column's value in the slice that has this key."""
    values = [key] if isinstance(key, str) else key
    return {str(column.name): str(value) for column, value in zip(columns, values, strict=True)}


def note_lookalikes(columns: Sequence[Column], result: cm.Report | cm.Comparison) -> None:
    report = result if isinstance(result, cm.Report) else next(iter(result.values()))
    slices = [slice_values(columns, key) for key in report.slices]
    for name in slices[0] if slices else ():
        if pair := lookalikes(values[name] for values in slices):
            say(
                f"{quoted(pair[0])} and {quoted(pair[1])} in column {quoted(name)} are taken as "
                "different slices"
            )
