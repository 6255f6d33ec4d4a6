"""The progress bar of a long read."""

from collections.abc import Callable, Generator, Iterable

from .._progress import ProgressBar, on_terminal
from .reader import Batch


def with_progress(
    batches: Iterable[Batch], fraction: Callable[[], float | None]
) -> Generator[Batch, None, None]:
    """On a terminal, shows a bar; or the rows so far, where the input's length is not known."""
    if not on_terminal():
        yield from batches
        return
    bar, rows = ProgressBar("reading"), 0
    try:
        for batch in batches:
            rows += len(batch)
            if (done := fraction()) is None:
                bar.show(f"{rows:,} rows")
            else:
                bar(done)
            yield batch
    finally:
        bar.clear()
