"""What connects the processes that compute one report together."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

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
        """Sends one message to each rank, this one too, and returns one from each."""
