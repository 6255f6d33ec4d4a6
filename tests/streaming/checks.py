"""Comparing whole results, and running ranks as threads."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import cumetrics as cm
import pytest

TIMEOUT = 150


def _leaves(value, path=()):
    if isinstance(value, dict | list | tuple):
        for key, own in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(own, (*path, key))
    elif path[-1] != "backend":
        yield path, value


def assert_same(result, expected):
    """Every value, interval, count and setting."""
    leaves, wanted = (dict(_leaves(own.to_dict())) for own in (result, expected))
    assert leaves.keys() == wanted.keys(), leaves.keys() ^ wanted.keys()
    for path, value in wanted.items():
        if isinstance(value, float):
            value = pytest.approx(value, rel=1e-11, abs=1e-11, nan_ok=True)
        assert leaves[path] == value, (path, leaves[path], value)


def filled(task, *batches, **options):
    acc = cm.Accumulator(task, **options)
    for batch in batches:
        acc.update(*batch)
    return acc


class ThreadRank:
    def __init__(self, rank, board, barrier):
        self.rank, self.size = rank, len(board)
        self._board, self._barrier = board, barrier

    def all_gather(self, own):
        self._board[self.rank] = own
        self._barrier.wait()
        everyones = list(self._board)
        self._barrier.wait()
        return everyones

    def all_to_all(self, to_each):
        return [messages[self.rank] for messages in self.all_gather(to_each)]


def together(accumulators, *cis):
    """Each rank's result or exception."""
    size = len(accumulators)
    board, barrier = [None] * size, threading.Barrier(size, timeout=30)
    with ThreadPoolExecutor(size) as pool:
        futures = [
            pool.submit(acc.compute, ci=ci, communicator=ThreadRank(rank, board, barrier))
            for rank, (acc, ci) in enumerate(zip(accumulators, cis or [None] * size, strict=True))
        ]
    return [future.exception() or future.result() for future in futures]


def run_python(*arguments):
    """Its standard output. A launcher that runs out of time is asked to stop its own children."""
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1"}
    with subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            output, errors = process.communicate(timeout=TIMEOUT)
        except subprocess.TimeoutExpired:
            process.terminate()
            raise
    assert process.returncode == 0, errors
    return output


def torchrun(processes, *arguments):
    rendezvous = ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    return run_python(
        "-m", "torch.distributed.run", f"--nproc-per-node={processes}", *rendezvous, *arguments
    )
