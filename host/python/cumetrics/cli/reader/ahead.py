"""Work on later items while the caller uses an earlier one."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice, repeat, takewhile
from typing import TypeVar

import pyarrow as pa

Item = TypeVar("Item")
Result = TypeVar("Result")


def mapped_ahead(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int | None = None
) -> Iterator[Result]:
    """The results in order. Items are drawn on the caller's thread, where Ctrl-C arrives."""
    threads = threads or pa.cpu_count()
    if pa.cpu_count() == 1:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > threads + (threads > 1):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def read_ahead(items: Iterator[Item]) -> Iterator[Item]:
    """For items that are never long in coming, unlike those of a pipe."""
    for found in takewhile(bool, mapped_ahead(lambda _: [*islice(items, 1)], repeat(None), 1)):
        yield found[0]
