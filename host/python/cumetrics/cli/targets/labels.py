"""What the text of a label stands for."""

import re

Label = int | float | str

BOOLEANS = {"true": 1, "false": 0}
_INTEGER = re.compile(r"([-+]?\d{1,20})(?:[.,]0*)?")
_FLOAT = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?", re.I)


def label_value(text: str) -> Label:
    """A number or a boolean as a number, and anything else as it is."""
    if text.casefold() in BOOLEANS:
        return BOOLEANS[text.casefold()]
    number = text.replace("\u2212", "-")
    if integer := _INTEGER.fullmatch(number):
        return int(integer[1])
    if _FLOAT.fullmatch(number):
        return int(float(number)) if float(number).is_integer() else float(number)
    return text
