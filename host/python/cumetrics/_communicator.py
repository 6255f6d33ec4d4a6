"""What connects the processes that compute one report together."""

import dataclasses
import pickle
from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ._core import InputError
from ._intervals import Bootstrap
from ._vocabulary import Vocabulary

Message = NDArray[np.uint8]


class Communicator(Protocol):
    """Every rank makes the same calls in the same order. Messages differ in length.

    `cumetrics.torch` and `cumetrics.dask` each have one; mpi4py's `allgather` and `alltoall` fit.
    """

    @property
    def rank(self) -> int:
        """From 0. The rows of lower ranks come first."""

    @property
    def size(self) -> int: ...

    def all_gather(self, own: Message, /) -> Sequence[Message]:
        """Every rank's message, in order."""

    def all_to_all(self, to_each: list[Message], /) -> Sequence[Message]:
        """Sends one message to each rank, this one too, and returns one from each.

        It may empty the list as it goes, which frees the messages that have left.
        """


def gather_objects(communicator: Communicator, own: object) -> list[Any]:
    """Every rank's object, in order. If one does not pickle, every rank raises."""
    try:
        sent = pickle.dumps((own, None))
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        sent = pickle.dumps((None, str(error)))
    messages = communicator.all_gather(np.frombuffer(bytearray(sent), np.uint8))
    received = [pickle.loads(message.data) for message in messages]
    for rank, (_, problem) in enumerate(received):
        if problem is not None:
            raise InputError(f"rank {rank}: its labels or keys cannot be sent: {problem}")
    return [value for value, _ in received]


def common_vocabulary(communicator: Communicator, own: Vocabulary, ci: object) -> Vocabulary:
    """All the ranks' names. What Python checks afterwards fails on every rank or on none."""
    has_clusters = False
    if isinstance(ci, Bootstrap):
        has_clusters, ci = ci.cluster is not None, dataclasses.replace(ci, cluster=None)
    cards = gather_objects(communicator, (repr(ci), has_clusters, own))
    joined = Vocabulary()
    for rank, (its_ci, its_clusters, vocabulary) in enumerate(cards):
        try:
            if its_ci != cards[0][0]:
                raise InputError(f"ci is {its_ci}, and on rank 0 it is {cards[0][0]}")
            if its_clusters:
                raise InputError("over several ranks, cluster must come with each batch")
            joined.add(vocabulary)
        except InputError as error:
            raise InputError(f"rank {rank}: {error}") from None
    return joined
