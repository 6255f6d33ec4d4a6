"""Numbers for an accumulator's text labels and keys, alike in every batch and every process."""

import datetime
import hashlib
import numbers
import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._core import InputError
from ._labels import Coded, in_order, with_nan

# Ids have 16 digits, and a float64 holds them.
_FIRST_ID = 2**51
_AN_ID = re.compile(r"(?<![\d.])\d{16}(?![\d.])")

_ISO_KINDS: dict[str, Any] = {
    "datetime": datetime.datetime,
    "date": datetime.date,
    "time": datetime.time,
}


def is_number(name: object) -> bool:
    return isinstance(name, numbers.Real)


def _text(name: Any) -> str:
    """The same for names that are equal."""
    if isinstance(name, tuple):
        return repr(tuple(map(_text, name)))
    if is_number(name):
        return repr(int(name) if float(name).is_integer() else float(name))
    return repr(str(name)) if isinstance(name, str) else f"<{name}>"


def to_json(name: Any) -> Any:
    if isinstance(name, tuple):
        return list(map(to_json, name))
    if isinstance(name, str | int | float):
        return name
    if isinstance(name, bytes):
        return {"bytes": name.hex()}
    for kind, its_type in _ISO_KINDS.items():
        if isinstance(name, its_type):
            return {kind: name.isoformat()}
    raise InputError(
        f"a checkpoint cannot hold the label or key {name!r}, a {type(name).__name__}; "
        "use text, or pickle the accumulator"
    )


def from_json(stored: Any) -> Any:
    if isinstance(stored, list):
        return tuple(map(from_json, stored))
    if not isinstance(stored, dict):
        return stored
    ((kind, text),) = stored.items()
    return bytes.fromhex(text) if kind == "bytes" else _ISO_KINDS[kind].fromisoformat(text)


class Names:
    """A number stands for itself, and any other name has a hash as its id."""

    def __init__(self, by_id: Mapping[int, Any] | None = None) -> None:
        self.by_id: dict[int, Any] = {}
        self._ids: dict[Any, int] = {}
        self.update(by_id or {})

    def update(self, by_id: Mapping[int, Any]) -> None:
        for number, name in by_id.items():
            self._add(number, name)

    def __len__(self) -> int:
        return len(self.by_id)

    def keep_first(self, count: int) -> None:
        while len(self.by_id) > count:
            del self._ids[self.by_id.popitem()[1]]

    def _add(self, number: int, name: Any) -> int:
        if self.by_id.setdefault(number, name) != name:
            raise InputError(f"{name!r} and {self.by_id[number]!r} have the same hash; rename one")
        self._ids[name] = number
        return number

    def id_of(self, name: Any) -> Any:
        if isinstance(name, bool):
            return self._add(int(name), name)
        if name is None or is_number(name):
            return name
        if name in self._ids:
            return self._ids[name]
        digest = hashlib.blake2b(_text(name).encode(errors="surrogatepass"), digest_size=8).digest()
        return self._add(_FIRST_ID + int.from_bytes(digest, "little") % _FIRST_ID, name)

    def encode(self, values: Coded) -> NDArray[Any]:
        """Each row's id, or NaN where it is missing."""
        table = np.array([*map(self.id_of, values.names), 0])
        return with_nan(values.codes, table.take(values.codes, mode="clip"))

    def name_of(self, number: Any) -> Any:
        return self.by_id.get(number, number)

    def ordered(self, ids: Iterable[Any] | None = None) -> list[Any]:
        """The ids, by default all of them, in the order of their names."""
        by_name = {self.name_of(number): number for number in (self.by_id if ids is None else ids)}
        return [by_name[name] for name in in_order(by_name)]

    def restore(self, text: str, quote: str = "") -> str:
        """Puts the names back into a message or a metric's name."""

        def name(match: re.Match[str]) -> str:
            number = int(match[0])
            return f"{quote}{self.by_id[number]}{quote}" if number in self.by_id else match[0]

        return _AN_ID.sub(name, text) if self.by_id else text
