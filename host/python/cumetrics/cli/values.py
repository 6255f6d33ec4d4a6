"""Parsers for the values of flags."""

import csv
import math
from argparse import ArgumentTypeError
from collections.abc import Callable
from contextlib import suppress

from .messages import quoted


def names(text: str) -> list[str]:
    """A list with commas between the names; double quotes protect a comma within one."""
    found = [name.strip() for row in csv.reader([text], skipinitialspace=True) for name in row]
    if not found or not all(found):
        raise ArgumentTypeError(f"a name is missing in {quoted(text)}")
    return found


def word_for(marks: dict[str, str]) -> Callable[[str], str]:
    """Accepts a mark itself as well as the word for it."""
    words = {mark: word for word, mark in marks.items()} | {"\\t": "tab"}
    return lambda text: words.get(text, text)


def number(text: str) -> int | float:
    """An integer stays one, so that it is exact against integer scores beyond 2^53."""
    with suppress(ValueError):
        if abs(int(text)) < 2**64:
            return int(text)
    with suppress(ValueError):
        if not math.isnan(float(text)):
            return float(text)
    raise ArgumentTypeError(f"{quoted(text)} is not a number")


def level(text: str) -> float:
    if not 0 < number(text) < 1:
        raise ArgumentTypeError(f"{text} is not between 0 and 1; for 95% write 0.95")
    return float(text)


def integer(least: int, limit: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        with suppress(ValueError):
            if least <= int(text) < limit:
                return int(text)
        raise ArgumentTypeError(
            f"{quoted(text)} is not a whole number from {least} to 2^{limit.bit_length() - 1} - 1"
        )

    return parse


def picture(path: str) -> str:
    if not path.lower().endswith((".png", ".svg", ".pdf")):
        raise ArgumentTypeError(f"{quoted(path)} must end in .png, .svg or .pdf")
    return path


def encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ArgumentTypeError(f"{quoted(name)} is not a known encoding") from None
    return name
