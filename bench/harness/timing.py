"""Timing a call, and setting it beside its peers."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from .scale import Scale
from .table import Row, duration

Call = Callable[[], Any]


@dataclass(frozen=True)
class Timing:
    seconds: float
    answer: Any


@dataclass(frozen=True)
class Peer:
    """Another way to get an answer.

    Attributes:
        prepare: Does the imports and conversions, which are not timed, and returns the call.
        at_least: The target for its time over ours.
        tolerance: The absolute difference allowed; None if it computes something else.
    """

    name: str
    prepare: Callable[[], Call]
    at_least: float | None = None
    tolerance: float | None = 1e-9


def best_time(call: Call, scale: Scale) -> Timing:
    # OpenMP and oneTBB workers spin for a while after a call, and would slow the next library.
    time.sleep(0.2 * scale.seconds)
    times: list[float] = []
    total = 0.0
    while not times or total < scale.seconds * (3 if len(times) < 5 else 1):
        answer = None  # Freeing the last answer is not part of the next call.
        start = time.perf_counter()
        answer = call()
        times.append(time.perf_counter() - start)
        total += times[-1]
    return Timing(min(times), answer)


def race(case: str, ours: Timing, peers: Iterable[Peer], scale: Scale) -> Iterator[Row]:
    """A row for each peer. Answers are numbers, arrays, or sequences of them."""
    for peer in peers:
        try:
            call = peer.prepare()
        except ImportError:
            yield Row(case, duration(ours.seconds), peer.name, "not installed")
            continue
        theirs = best_time(call, scale)
        ratio = theirs.seconds / ours.seconds
        yield Row(
            case,
            duration(ours.seconds),
            peer.name,
            duration(theirs.seconds),
            ratio=f"{ratio:.1f}x",
            target=f"at least {peer.at_least}x",
            met=None if peer.at_least is None else ratio >= peer.at_least,
            agrees=None if peer.tolerance is None else _agree(ours, theirs, peer.tolerance),
        )


def cost(case: str, ours: Timing, base_name: str, base: Timing, at_most: float | None) -> Row:
    """A row for what one of our calls costs in units of another."""
    ratio = ours.seconds / base.seconds
    return Row(
        case,
        duration(ours.seconds),
        base_name,
        duration(base.seconds),
        ratio=f"costs {ratio:.2f}x",
        target=f"at most {at_most}x",
        met=None if at_most is None else ratio <= at_most,
    )


def _agree(ours: Timing, theirs: Timing, tolerance: float) -> bool:
    a, b = (np.asarray(timing.answer, dtype=np.float64) for timing in (ours, theirs))
    return a.shape == b.shape and bool(np.allclose(a, b, rtol=0, atol=tolerance))
