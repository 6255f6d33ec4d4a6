"""Checks of the arguments that are not arrays."""

import math
import numbers
from typing import Any

import numpy as np

from ._signals import invalid

Label = float | str | bool


def check_choice(argument: str, value: object, choices: tuple[str | None, ...]) -> None:
    if not (value is None or isinstance(value, str)) or value not in choices:
        raise invalid(argument, value, "one of " + ", ".join(map(repr, choices)))


def check_flag(argument: str, value: object) -> None:
    if not isinstance(value, (bool, np.bool_)):
        raise invalid(argument, value, "True or False")


def is_real(value: object) -> bool:
    return isinstance(value, (int, float, numbers.Real))


def check_real(argument: str, value: Any, low: float, high: float = math.inf) -> None:
    if not (is_real(value) and low <= value <= high):
        span = f"at least {low}" if high == math.inf else f"from {low} to {high}"
        raise invalid(argument, value, f"a number {span}")


def check_integer(argument: str, value: Any, low: int) -> None:
    if not (isinstance(value, numbers.Integral) and int(value) >= low):
        raise invalid(argument, value, f"an integer of at least {low}")


def check_pos_label(value: object) -> None:
    if not (value is None or isinstance(value, (int, str, np.bool_, numbers.Real))):
        raise invalid("pos_label", value, "a number, a boolean or text")


def check_zero_division(value: Any, *, allow_nan: bool = True) -> None:
    if isinstance(value, str):
        if value == "warn":
            return
    elif is_real(value) and (value in (0, 1) or (allow_nan and math.isnan(value))):
        return
    raise invalid("zero_division", value, '"warn", 0, 1 or NaN' if allow_nan else '"warn", 0 or 1')
