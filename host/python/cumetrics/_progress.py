"""The progress bar of a long bootstrap."""

import sys
import time

_QUIET_SECONDS = 0.5
_WIDTH = 30


class ProgressBar:
    """Draws on standard error, once the work has taken long enough to be worth it."""

    def __init__(self) -> None:
        self._start = time.monotonic()
        self._drawn = 0

    def __call__(self, fraction: float) -> None:
        elapsed = time.monotonic() - self._start
        if elapsed < _QUIET_SECONDS or fraction == 0:
            return
        bar = ("#" * int(fraction * _WIDTH)).ljust(_WIDTH, "-")
        self._draw(f"bootstrap [{bar}] {fraction:4.0%}, {elapsed / fraction - elapsed:.0f} s left")

    def clear(self) -> None:
        if self._drawn:
            self._draw("")

    def _draw(self, line: str) -> None:
        print(line.ljust(self._drawn), end="\r", file=sys.stderr, flush=True)
        self._drawn = len(line)
