"""Finding and timing the fastest peers on one input."""

import sys
from dataclasses import replace

from harness.scale import Scale
from harness.timing import Timing, best_time

from .families import Family
from .inputs import Data, Spec
from .libraries import RECIPE, Rival

#: Peers are first tried on at most this many rows, times any replicates.
_TRIAL_ROWS = 1_000_000
#: Those within this factor of the best then run on the whole input.
_CONTENDING = 2.0


def _timings(rivals: list[Rival], data: Data, scale: Scale) -> dict[str, Timing]:
    timings = {}
    for rival in rivals:
        try:
            timings[rival.name] = best_time(rival.prepare(data), scale)
        except ImportError:
            print(f"{rival.name} is not installed", file=sys.stderr)
    return dict(sorted(timings.items(), key=lambda item: item[1].seconds))


def peer_timings(family: Family, spec: Spec, data: Data, scale: Scale) -> dict[str, Timing]:
    """The fastest first. On a large input, those that a trial finds far behind are left out."""
    rivals = [rival for rival in family.rivals if rival.takes_weights or not spec.weighted]
    trial_rows = _TRIAL_ROWS // (100 if family.replicates else 1)
    if spec.rows <= trial_rows // 10:
        return _timings(rivals, data, scale)
    sample = family.make(replace(spec, rows=min(spec.rows, trial_rows)))
    trial = _timings(rivals, sample, Scale(scale.seconds / 10))
    limit = _CONTENDING * next(iter(trial.values())).seconds
    chosen = {RECIPE, *(name for name, timing in trial.items() if timing.seconds <= limit)}
    return _timings([rival for rival in rivals if rival.name in chosen], data, scale)
