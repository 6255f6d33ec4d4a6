"""The columns of --group and --cluster."""

import re
from typing import Any

from numpy.typing import NDArray

import cumetrics as cm

from .messages import UsageError
from .reader import Batch, Column, is_missing

#: 007 and +7 are other ids than 7.
_INTEGER = re.compile(r"(0|-?[1-9]\d{0,18})(?:\.0)?")
#: Where the numbers start that stand for text in a column that began with integers.
_FIRST_STAND_IN = 1 - 2**53


class Ids:
    """Integer ids stay integers, so that a text file resamples as its Parquet copy does."""

    def __init__(self, column: Column) -> None:
        self._column = column
        #: The first batch decides.
        self._as_text: bool | None = None
        self._stand_ins: dict[str, int] = {}

    def of(self, batch: Batch) -> NDArray[Any] | cm.Coded:
        column = self._column
        if not self._as_text:
            plain = batch.numbers(column) if batch.holds_numbers(column) else batch.integers(column)
            if plain is not None:
                self._as_text = False
                return plain
        text = batch.categories(column)
        if self._as_text is None:
            integers = [_integer(name) for name in text.names if not is_missing(name)]
            gaps = len(integers) < len(text.names) or text.codes.min() < 0
            # A gap is a NaN, and floats would round wide integers.
            self._as_text = any(n is None or (gaps and abs(n) >= 2**53) for n in integers)
        if self._as_text:
            return cm.Coded(text.codes, text.names)
        ids = text.renamed(lambda name: None if is_missing(name) else name)
        numbers = [self._number(name) for name in ids.names]
        if ids.codes.min() < 0 and any(abs(number) >= 2**53 for number in numbers):
            raise UsageError(
                f"{batch.describe(int(ids.codes.argmin()), column)}: a column of integers beyond "
                "2^53 cannot have missing values; remove the row"
            )
        return ids.spread(numbers)

    def _number(self, name: str) -> int:
        if (integer := _integer(name)) is not None:
            return integer
        return self._stand_ins.setdefault(name, _FIRST_STAND_IN + len(self._stand_ins))


def _integer(name: str) -> int | None:
    match = _INTEGER.fullmatch(name)
    return int(match[1]) if match and -(2**63) <= int(match[1]) < 2**63 else None
