"""The progress bar of a long bootstrap or read."""

import sys
import time

_QUIET_SECONDS = 0.5
_WIDTH = 30


def on_terminal() -> bool:
    return bool(sys.stderr and sys.stderr.isatty())


class ProgressBar:
    """Draws on standard error, once the work has taken long enough to be worth it."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._start = time.monotonic()
        self._drawn = 0

    def __call__(self, fraction: float) -> None:
        if fraction == 0:
            return
        left = self._elapsed() * (1 / fraction - 1)
        bar = ("#" * int(fraction * _WIDTH)).ljust(_WIDTH, "-")
        self.show(f"[{bar}] {fraction:4.0%}, {left:.0f} s left")

    def show(self, state: str) -> None:
        """For work whose length is not known."""
        if self._elapsed() >= _QUIET_SECONDS:
            self._draw(f"{self._title} {state}")

    def clear(self) -> None:
        if self._drawn:
            self._draw("")

    def _elapsed(self) -> float:
        return time.monotonic() - self._start

    def _draw(self, line: str) -> None:
        print(line.ljust(self._drawn), end="\r", file=sys.stderr, flush=True)
        self._drawn = len(line)
