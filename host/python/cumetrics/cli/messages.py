"""What the command line says on standard error."""

import sys
from collections.abc import Sequence

_LONGEST_VALUE = 80
_LONGEST_LIST = 30


class UsageError(Exception):
    """Bad flags or bad input. The message is shown as it is, and the exit status is 2."""


def quoted(value: object) -> str:
    text = str(value)
    return f'"{text}"' if len(text) <= _LONGEST_VALUE else f'"{text[:_LONGEST_VALUE]}..."'


def listed(values: Sequence[object]) -> str:
    shown = ", ".join(quoted(value) for value in values[:_LONGEST_LIST])
    more = len(values) - _LONGEST_LIST
    return f"{shown} and {more:,} more" if more > 0 else shown


def printable(text: str) -> str:
    """With control characters escaped, so that no file can drive the terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def say(message: str) -> None:
    print(f"cumetrics: {printable(message)}", file=sys.stderr)
