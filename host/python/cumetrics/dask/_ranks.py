"""The tasks that run on a worker. Its rank computes in a thread, which each round resumes."""

import queue
import threading
from collections.abc import Sequence
from typing import NamedTuple

from .._accumulator import Accumulator
from .._communicator import Message
from ._partitions import Job, append

# The attempt's name, and the rank.
Key = tuple[str, int]


class RankLostError(RuntimeError):
    """The worker has restarted, or Dask runs a task again whose effect is spent."""


class Pause(NamedTuple):
    """Why a rank has stopped: it has messages to send, or, without any, its result."""

    messages: int
    progress: float = 0
    result: object = None


class Rank:
    """A `Communicator`, whose messages the client has Dask carry."""

    def __init__(self, job: Job, rank: int, size: int) -> None:
        self.rank, self.size = rank, size
        self.accumulator = job.accumulator()
        # By round and position. A rank may go on before all its messages have been fetched.
        self.outbox: dict[tuple[int, int], Message] = {}
        self._rounds = 0
        self.turn = 0
        self._progress = 0.0
        self._thread = threading.Thread(target=self._compute, name="cumetrics-rank", daemon=True)
        self._inboxes: queue.SimpleQueue[Sequence[Message] | None] = queue.SimpleQueue()
        self._pauses: queue.SimpleQueue[Pause | BaseException] = queue.SimpleQueue()

    def all_gather(self, own: Message) -> Sequence[Message]:
        return self.all_to_all([own])

    def all_to_all(self, to_each: list[Message]) -> Sequence[Message]:
        self._rounds += 1
        self.outbox.update({(self._rounds, i): own for i, own in enumerate(to_each)})
        pause = Pause(len(to_each), self._progress)
        to_each.clear()
        self._pauses.put(pause)
        if (inbox := self._inboxes.get()) is None:
            raise RankLostError("the client has abandoned this attempt")
        return inbox

    def _note_progress(self, fraction: float) -> None:
        self._progress = fraction

    def _compute(self) -> None:
        try:
            result = self.accumulator._result(None, self._note_progress, self)
            self._pauses.put(Pause(0, self._progress, result if self.rank == 0 else None))
        except BaseException as error:
            self._pauses.put(error)

    def resume(self, inbox: Sequence[Message]) -> Pause:
        if inbox:
            self._inboxes.put(inbox)
        else:
            self._thread.start()
        if isinstance(pause := self._pauses.get(), BaseException):
            raise pause
        return pause

    def abandon(self) -> None:
        self._inboxes.put(None)


_RANKS: dict[Key, Rank] = {}


def _take_turn(key: Key, turn: int) -> Rank:
    if (rank := _RANKS.get(key)) is None or rank.turn != turn:
        raise RankLostError(f"rank {key[1]} has lost its state")
    rank.turn += 1
    return rank


def begin(key: Key, job: Job, size: int) -> None:
    _RANKS.setdefault(key, Rank(job, key[1], size))


def absorb(key: Key, turn: int, number: int, partition: Accumulator, _after: None) -> None:
    append(_take_turn(key, turn).accumulator, number, partition)


def resume(key: Key, turn: int, *inbox: Message) -> Pause:
    return _take_turn(key, turn).resume(inbox)


def take(key: Key, round_: int, position: int) -> Message:
    """Hands a message over to Dask, which frees it once it has been read."""
    if key not in _RANKS or (message := _RANKS[key].outbox.pop((round_, position), None)) is None:
        raise RankLostError(f"rank {key[1]} has lost a message")
    return message


def end(attempt: str) -> None:
    for key in list(_RANKS):
        if key[0] == attempt and (rank := _RANKS.pop(key, None)):
            rank.abandon()
