"""The client's part of the collective: it schedules the rounds, and sees none of their data."""

import asyncio
import contextlib
import uuid
import weakref
from collections.abc import Callable
from typing import Any

import dask

from .._core import BackendError
from . import _ranks
from ._partitions import Job

_ATTEMPTS = 5
_POLL_SECONDS = 0.25

Progress = Callable[[float], object] | None


class Attempt:
    """One run, with a rank on each worker that there is now."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self._name = uuid.uuid4().hex
        while not (workers := client.nthreads()):
            client.wait_for_workers(1)
        self._workers = sorted(workers)
        self._ranks = range(len(workers))
        self._turns = [0] * len(workers)
        self._rounds = 0
        self._futures: weakref.WeakSet[Any] = weakref.WeakSet()

    def _submit(self, task: Callable[..., Any], rank: int, *arguments: Any) -> Any:
        # Ahead of the partitions that are still to be read, so that those read are freed.
        future = self._client.submit(
            task,
            (self._name, rank),
            *arguments,
            workers=[self._workers[rank]],
            pure=False,
            priority=1,
        )
        self._futures.add(future)
        return future

    def _take_turn(self, task: Callable[..., Any], rank: int, *arguments: Any) -> Any:
        self._turns[rank] += 1
        return self._submit(task, rank, self._turns[rank] - 1, *arguments)

    def _results(self, futures: list[Any]) -> list[Any]:
        """Gives up on a lost worker, for whose pinned tasks Dask would wait for ever."""
        return list(self._client.sync(self._watched, futures))

    async def _watched(self, futures: list[Any]) -> Any:
        results = asyncio.ensure_future(self._client.gather(futures, asynchronous=True))
        # If it is left behind, it fails once the futures are released, and asyncio would log that.
        results.add_done_callback(lambda own: own.cancelled() or own.exception())
        while not (await asyncio.wait([results], timeout=_POLL_SECONDS))[0]:
            if lost := set(self._workers) - set(await self._client.scheduler.ncores()):
                raise _ranks.RankLostError(f"the worker {min(lost)} is gone")
        return results.result()

    def _load(self, job: Job, partitions: list[Any]) -> list[Any]:
        """Each rank absorbs one block of neighbouring partitions, in order."""
        last = [self._submit(_ranks.begin, rank, job, len(self._ranks)) for rank in self._ranks]
        self._results(last)
        # One graph for all: `compute` would expand the frame's graph once for each partition.
        graph = dask.delayed(list)(partitions).__dask_graph__()
        keys = [own.key for own in partitions]
        for number, partition in enumerate(self._client.get(graph, keys, sync=False)):
            self._futures.add(partition)
            rank = number * len(self._ranks) // len(partitions)
            last[rank] = self._take_turn(_ranks.absorb, rank, number, partition, last[rank])
        return last

    def _round(self, pauses: list[_ranks.Pause]) -> list[Any]:
        """A rank's lone message is for every rank."""
        self._rounds += 1
        outboxes = [
            [self._submit(_ranks.take, rank, self._rounds, i) for i in range(pause.messages)]
            for rank, pause in enumerate(pauses)
        ]
        return [
            self._take_turn(_ranks.resume, rank, *(own[rank % len(own)] for own in outboxes))
            for rank in self._ranks
        ]

    def run(self, job: Job, partitions: list[Any], progress: Progress) -> Any:
        try:
            self._results(self._load(job, partitions))
            steps = [self._take_turn(_ranks.resume, rank) for rank in self._ranks]
            while True:
                pauses = self._results(steps)
                if progress and pauses[0].progress:
                    progress(pauses[0].progress)
                if not pauses[0].messages:
                    return pauses[0].result
                steps = self._round(pauses)
        finally:
            # A traceback would keep them, and so their data on the workers.
            for future in list(self._futures):
                future.release()
            with contextlib.suppress(OSError):
                self._client.run(_ranks.end, self._name, on_error="ignore")


def evaluate_on(client: Any, job: Job, partitions: list[Any], progress: Progress) -> Any:
    """Starts again, on the workers that remain, whenever one is lost."""
    for _ in range(_ATTEMPTS):
        try:
            return Attempt(client).run(job, partitions, progress)
        except _ranks.RankLostError as error:
            reason = str(error)
    raise BackendError(
        f"each of {_ATTEMPTS} attempts lost a worker, perhaps for lack of memory; in the last, "
        f"{reason}"
    )
