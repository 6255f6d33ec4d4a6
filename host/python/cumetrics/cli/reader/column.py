"""What is asked of a file."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Column:
    """A column that a flag asks for."""

    flag: str
    #: A name or a position from 1. None stands for the file's only column.
    name: str | None
    #: Numbers, rather than labels or ids.
    numeric: bool
    #: Where no name is given: `squeezed` names that mark the header, should the file have one.
    usual: frozenset[str] = frozenset()

    @property
    def is_key(self) -> bool:
        """Whether the values are all different, so that codes for them would be wasted."""
        return self.flag == "--key"

    @property
    def is_class(self) -> bool:
        """Whether the values are true or predicted labels, among which 01 is 1."""
        return not self.numeric and self.flag in ("--label", "--prediction")

    def position(self, width: int) -> int | None:
        """The index that the column stands for, if it is given without the help of a header."""
        if self.name is None:
            return 0 if width == 1 else None
        if re.fullmatch("[0-9]{1,9}", self.name) and 1 <= int(self.name) <= width:
            return int(self.name) - 1
        return None


def folded(name: str) -> str:
    """A name without its letter case, stray spaces and choice of Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", name).split()).casefold()


def lookalikes(names: Iterable[str]) -> tuple[str, str] | None:
    """Two names that differ only in letter case, form or a last full stop."""
    first: dict[str, str] = {}
    for name in names:
        if (other := first.setdefault(folded(name).rstrip("."), name)) != name:
            return name, other
    return None


def squeezed(name: str) -> str:
    """The letters and digits alone, so that y_true, yTrue and "Y true" agree."""
    return re.sub(r"[\W_]", "", folded(name))
