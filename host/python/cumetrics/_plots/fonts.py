"""Names as plain text, in fonts that have their characters."""

import contextlib
import functools
import warnings
from typing import Any

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from .._text import key_text

NO_FONT = "no installed font has all the characters of the names; the Noto fonts have most"
_LONGEST_NAME = 28


def short(name: object) -> str:
    """Both ends are kept, since long names often differ only at one."""
    text, half = key_text(name), _LONGEST_NAME // 2
    return text if len(text) <= _LONGEST_NAME else f"{text[:half]}…{text[1 - half :]}"


def as_text(*texts: str) -> dict[str, Any]:
    """The properties of a `Text` that shows any of these as they are written."""
    foreign = sorted({c for text in texts for c in text if not c.isascii()})
    default = font_manager.findfont(font_manager.FontProperties())
    fallbacks = [_family_with(c) for c in foreign if not _has(default, c)]
    if None in fallbacks:
        warnings.warn(NO_FONT, stacklevel=1)
    families = dict.fromkeys([*mpl.rcParams["font.family"], *filter(None, fallbacks)])
    return {"parse_math": False, "usetex": False, "fontfamily": list(families)}


@functools.lru_cache(maxsize=8)
def _opened(path: str) -> FT2Font:
    return FT2Font(path)


def _has(path: str, character: str) -> bool:
    try:
        return bool(_opened(str(path)).get_char_index(ord(character)))
    except (OSError, RuntimeError):
        return False


@functools.cache
def _installed() -> list[tuple[str, str]]:
    """Each upright family and its file, the plainest first."""
    manager = font_manager.fontManager
    # Matplotlib's list on disk lacks the fonts that were installed after it was written.
    for path in set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}:
        with contextlib.suppress(OSError, RuntimeError):
            manager.addfont(path)
    # A "Last Resort" font has a placeholder for every character.
    usable = [f for f in manager.ttflist if f.style == "normal" and "Last Resort" not in f.name]
    usable.sort(
        key=lambda font: (
            font.weight not in (400, "normal", "regular"),
            "Sans" not in font.name,
            "Mono" in font.name,
            not font.name.endswith(" SC"),
            font.name,
        )
    )
    return [(font.name, font.fname) for font in usable]


@functools.cache
def _family_with(character: str) -> str | None:
    return next((family for family, path in _installed() if _has(path, character)), None)
