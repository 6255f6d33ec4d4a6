"""The progress bar of a long read."""

import sys
import time
from collections.abc import Callable, Generator, Iterable

from .._progress import ProgressBar
from .reader import Batch

_QUIET_SECONDS = 0.5


class _ReadingBar(ProgressBar):
    def count(self, rows: int) -> None:
        if time.monotonic() - self._start > _QUIET_SECONDS:
            self._draw(f"reading: {rows:,} rows")

    def _draw(self, line: str) -> None:
        super()._draw(line.replace("bootstrap", "reading"))


def with_progress(
    batches: Iterable[Batch], fraction: Callable[[], float | None]
) -> Generator[Batch, None, None]:
    """On a terminal, shows a bar; or the rows so far, where the input's length is not known."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield from batches
        return
    bar, rows = _ReadingBar(), 0
    try:
        for batch in batches:
            rows += len(batch)
            if (done := fraction()) is None:
                bar.count(rows)
            else:
                bar(done)
            yield batch
    finally:
        bar.clear()
