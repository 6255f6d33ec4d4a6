"""How numbers are written: decimal marks, thousands separators and missing values."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from .column import Column

#: Read as missing in a column of numbers or labels, in any letter case.
MISSING = ("", "NA", "N/A", "#N/A", "NaN", "NULL", "None", "<NA>")

MARK_NAMES = {".": "point", ",": "comma"}
OTHER_MARK = {".": ",", ",": "."}
#: Numbers such as 1,234, whose one mark could be of either kind.
AMBIGUOUS = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}%?$"

_MISSING = frozenset(word.casefold() for word in MISSING)
_NUMERIC = re.compile(
    r"[-+\u2212]?(?:[.,]?\d[\d.,\xa0\u202f]*(?:e[-+]?\d+)?%?|inf(?:inity)?|nan)", re.I
)


@dataclass(frozen=True, order=True)
class Notation:
    decimal: str
    #: The other mark may separate thousands.
    grouped: bool = False


@dataclass(frozen=True)
class Marks:
    """What is known of one file's decimal marks."""

    #: The mark that --decimal names.
    stated: str | None
    #: Semicolons between the cells put the meaning of 1.234 in doubt.
    semicolons: bool = False
    #: How each column's earlier batches were read, which binds the later ones.
    shown: dict[Column, Notation] = field(default_factory=dict)


def is_missing(cell: str) -> bool:
    return cell.casefold() in _MISSING


def looks_numeric(cell: str) -> bool:
    """Whether the cell is a number in some notation."""
    return _NUMERIC.fullmatch(cell) is not None


def plain_pattern(decimal: str) -> str:
    """Numbers that hold this decimal mark and no thousands separator."""
    return rf"^[-+]?\d*[{decimal}]\d+([eE][-+]?\d+)?%?$"


def grouped_pattern(decimal: str) -> str:
    """Numbers with thousands separators, under this decimal mark."""
    return rf"^[-+]?[1-9]\d{{0,2}}([{OTHER_MARK[decimal]}]\d{{3}})+([{decimal}]\d+)?%?$"


def proven_marks(cells: Sequence[str]) -> Iterable[str]:
    """The marks that some cell uses as a decimal mark beyond doubt."""
    for mark in MARK_NAMES:
        plain, ambiguous = re.compile(plain_pattern(mark)), re.compile(AMBIGUOUS)
        if any(plain.match(cell) and not ambiguous.match(cell) for cell in cells):
            yield mark
