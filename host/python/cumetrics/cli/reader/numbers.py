"""Turns columns of text into numbers, for files that Arrow cannot convert as it reads."""

from collections.abc import Mapping
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..messages import UsageError
from .arrays import has_wide_values, to_numpy
from .batch import Describe
from .column import Column
from .notation import (
    AMBIGUOUS,
    MARK_NAMES,
    MISSING,
    OTHER_MARK,
    Marks,
    Notation,
    grouped_pattern,
    looks_numeric,
    plain_pattern,
)

_MISSING = f"(?i)^({'|'.join(MISSING)})$"


def parse_numbers(
    texts: Mapping[Column, pa.ChunkedArray], describe: Describe, marks: Marks
) -> dict[Column, pa.ChunkedArray]:
    """A column that does not show its decimal mark takes that of the others."""
    texts = {column: _cleaned(text) for column, text in texts.items()}
    if marks.stated:
        stated = Notation(marks.stated, grouped=True)
        return {column: _parse(describe, column, text, stated) for column, text in texts.items()}

    in_doubt = marks.semicolons or any(_matches(text, ",").any() for text in texts.values())
    for column, text in texts.items() if in_doubt else ():
        if own := _shown_notation(text):
            earlier = marks.shown.setdefault(column, own)
            marks.shown[column] = max(earlier, own) if earlier.decimal == own.decimal else earlier
    others = set(marks.shown.values())
    numbers = {}
    for column, text in texts.items():
        if in_doubt and column not in marks.shown and len({n.decimal for n in others}) != 1:
            doubtful = _matches(text, AMBIGUOUS)
            if doubtful.any():
                raise UsageError(
                    f"{describe(int(doubtful.argmax()), column)}: this could hold a decimal "
                    "mark or a thousands separator; name the decimal mark with --decimal point or "
                    "--decimal comma"
                )
        notation = marks.shown.get(column) or max(others, default=Notation("."))
        numbers[column] = _parse(describe, column, text, notation)
        if column not in marks.shown and _matches(text, "[.,]").any():
            marks.shown[column] = notation
    return numbers


def _matches(text: pa.ChunkedArray, pattern: str) -> NDArray[np.bool_]:
    return to_numpy(pc.match_substring_regex(text, pattern))


def _cleaned(text: pa.ChunkedArray) -> pa.ChunkedArray:
    """Without stray spaces, typeset minus signs, or spaces between thousands."""
    text = pc.replace_substring(pc.utf8_trim_whitespace(text), "\u2212", "-")
    spaced = pc.match_substring_regex(text, r"^[-+]?[1-9]\d{0,2}(\pZ\d{3})+([.,]\d+)?$")
    if not to_numpy(spaced).any():
        return text
    return pc.if_else(spaced, pc.replace_substring_regex(text, r"\pZ", ""), text)


def _shown_notation(text: pa.ChunkedArray) -> Notation | None:
    """The notation of most of the cells that leave no doubt, if there are any."""
    clear = ~_matches(text, AMBIGUOUS)
    grouped = {mark: _matches(text, grouped_pattern(mark)) & clear for mark in MARK_NAMES}
    votes = {
        mark: int((grouped[mark] | (_matches(text, plain_pattern(mark)) & clear)).sum())
        for mark in MARK_NAMES
    }
    mark = max(votes, key=lambda mark: votes[mark])
    return Notation(mark, bool(grouped[mark].any())) if votes[mark] else None


def _parse(
    describe: Describe, column: Column, text: pa.ChunkedArray, notation: Notation
) -> pa.ChunkedArray:
    decimal = notation.decimal
    missing = _matches(text, _MISSING)
    valid = missing | _matches(
        text, rf"(?i)^[-+]?((\d+[{decimal}]?\d*|[{decimal}]\d+)(e[-+]?\d+|\pZ?%)?|inf(inity)?|nan)$"
    )
    if notation.grouped:
        valid |= _matches(text, grouped_pattern(decimal))
    if not valid.all():
        row = int(valid.argmin())
        raise UsageError(f"{describe(row, column)}: {_cause(text[row].as_py(), notation)}")

    text = pc.replace_substring(pc.replace_substring(text, OTHER_MARK[decimal], ""), ",", ".")
    # Shifting the exponent rounds a percentage once; dividing by 100 would round it twice.
    text = pc.replace_substring_regex(text, r"\pZ?%", "e-2")
    if missing.any():
        text = pc.replace_substring_regex(text, _MISSING, "nan")
    floats = text.cast(pa.float64())
    if has_wide_values(to_numpy(floats)) and (missing | _matches(text, r"^[-+]?\d+$")).all():
        if missing.any():
            raise UsageError(
                f"{describe(int(missing.argmax()), column)}: a column of integers beyond "
                "2^53 cannot have missing values; remove the row"
            )
        for integers in (pa.int64(), pa.uint64()):
            with suppress(pa.ArrowInvalid):
                return pc.utf8_ltrim(text, "+").cast(integers)
    return floats


def _cause(cell: str, notation: Notation) -> str:
    other = OTHER_MARK[notation.decimal]
    if not looks_numeric(cell) or other not in cell:
        return "this is not a number"
    name = MARK_NAMES[notation.decimal]
    cause = f"this is not a number where the decimal mark is a {name}"
    if notation.grouped:
        return cause
    return f"{cause}; if its {MARK_NAMES[other]} separates thousands, pass --decimal {name}"
