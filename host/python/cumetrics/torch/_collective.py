"""An accumulator's collective over a torch.distributed process group."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
import torch.distributed as dist

from .._accumulator import Accumulator
from .._communicator import Message
from .._core import InputError
from .._intervals import Bootstrap, DeLong
from .._run import Progress


class ProcessGroup:
    """A `Communicator`. On the host, messages are sent and received in place."""

    def __init__(self, group: Any) -> None:
        self._group = group
        self.rank: int = dist.get_rank(group)
        self.size: int = dist.get_world_size(group)
        if self.rank < 0:
            raise InputError("this process is not a member of group")
        self._device = torch.device("cpu")
        if "cpu:" not in dist.get_backend_config(group):
            bound = getattr(group, "bound_device_id", None)
            self._device = bound or torch.device("cuda", torch.cuda.current_device())

    def all_gather(self, own: Message) -> list[Message]:
        to_each = [own] * self.size
        lengths = self._lengths(to_each)
        others = [rank for rank in range(self.size) if rank != self.rank]
        received = self._transfer(
            dict.fromkeys(others, self._tensor(own)), {rank: lengths[rank] for rank in others}
        )
        return [received.get(rank, own) for rank in range(self.size)]

    def all_to_all(self, to_each: list[Message]) -> list[Message]:
        """One message leaves and is freed for each that arrives."""
        lengths = self._lengths(to_each)
        received = {self.rank: to_each[self.rank]}
        for distance in range(1, self.size):
            to, source = (self.rank + distance) % self.size, (self.rank - distance) % self.size
            received |= self._transfer({to: self._tensor(to_each[to])}, {source: lengths[source]})
            to_each[to] = np.empty(0, np.uint8)
        return [received[rank] for rank in range(self.size)]

    def _tensor(self, message: Message) -> torch.Tensor:
        return torch.from_numpy(message).to(self._device)

    def _lengths(self, to_each: list[Message]) -> list[int]:
        """Of the message that each rank has for this one."""
        own = torch.tensor([*map(len, to_each)], dtype=torch.int64, device=self._device)
        theirs = torch.empty_like(own)
        dist.all_to_all_single(theirs, own, group=self._group)
        return list(theirs.tolist())

    def _transfer(
        self, outgoing: Mapping[int, torch.Tensor], lengths: Mapping[int, int]
    ) -> dict[int, Message]:
        incoming = {
            rank: torch.empty(length, dtype=torch.uint8, device=self._device)
            for rank, length in lengths.items()
        }
        operations = [
            dist.P2POp(operation, tensor, dist.get_global_rank(self._group, rank), self._group)
            for operation, tensors in ((dist.irecv, incoming), (dist.isend, outgoing))
            for rank, tensor in tensors.items()
            if len(tensor) > 0
        ]
        for request in dist.batch_isend_irecv(operations) if operations else ():
            request.wait()
        return {rank: tensor.cpu().numpy() for rank, tensor in incoming.items()}


def is_distributed() -> bool:
    return bool(dist.is_available() and dist.is_initialized())


def communicator_of(group: Any) -> ProcessGroup | None:
    if group is None and not is_distributed():
        return None
    return ProcessGroup(dist.group.WORLD if group is None else group)


def compute(
    acc: Accumulator,
    group: Any = None,
    *,
    ci: Bootstrap | DeLong | None = None,
    progress: Progress = None,
) -> Any:
    """`acc.compute()` for the rows of all ranks, in the order of the ranks.

    Every rank of the group calls it, with or without rows, and each gets the same result or an
    exception. With NCCL, messages pass through the current GPU. Outside torch.distributed it is
    `acc.compute()` itself.
    """
    return acc._warned(acc._result(ci, progress, communicator_of(group)))
