"""Times every metric family through each interface, beside the fastest peer, in one table."""

import argparse
import sys
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path

from grid import interfaces, results
from grid.contest import peer_timings
from grid.families import FAMILIES
from grid.inputs import SHAPES, Spec
from grid.results import AVX2, COMMAND, CPP, LARGE, ONE_THREAD, PYTHON, Result
from harness.peers import one_read
from harness.scale import Scale
from harness.timing import best_time

_SCALE = Scale(0.25)
_VARIED = ("ROC AUC", "F1", "Log loss", "MSE")
_SCALING = ("ROC AUC", "Bootstrap AUC")


def plan(name: str) -> Iterator[tuple[Spec, list[str]]]:
    """Every family at three sizes; some also along each other axis, one at a time."""
    large = LARGE // 10 if FAMILIES[name].replicates else LARGE
    yield Spec(10**3), [PYTHON, CPP]
    yield Spec(10**5), [PYTHON]
    more = [ONE_THREAD] * (name in _SCALING) + [AVX2] * (name in _SCALING or name in _VARIED)
    yield Spec(large), [PYTHON, CPP, COMMAND, *more]
    if name in _VARIED:
        yield Spec(10**8), [PYTHON]
        yield Spec(large, weighted=True), [PYTHON]
        for dtype in ("float16", "bfloat16", "float64") if name != "Log loss" else ("float64",):
            yield Spec(large, dtype=dtype), [PYTHON]
    if name == "ROC AUC":
        yield from ((Spec(large, positive=share), [PYTHON]) for share in (0.03, 0.0001))
        yield from ((Spec(large, shape=shape), [PYTHON]) for shape in list(SHAPES)[1:])


def measure(name: str, spec: Spec, through: list[str], folder: Path) -> Iterator[Result]:
    family = FAMILIES[name]
    data = family.make(spec)
    peers = peer_timings(family, spec, data, _SCALE)
    read = best_time(one_read(*data.arrays().values()).prepare(), _SCALE).seconds
    for interface in through:
        if interface == COMMAND:
            path, peer = folder / "rows.parquet", next(iter(peers))
            interfaces.write_parquet(data, path)
            ours = interfaces.through_command_line(family, data, _SCALE, path)
            script = {peer: interfaces.script_time(path, _SCALE, name, peer)}
            yield Result(
                name, spec, interface, ours, script, interfaces.script_time(path, _SCALE).seconds
            )
            continue
        if interface in (CPP, AVX2):
            ours = interfaces.through_cpp(family, data, _SCALE, folder, interface == AVX2)
        else:
            ours = interfaces.through_python(
                family, data, _SCALE, 1 if interface == ONE_THREAD else None
            )
        yield Result(name, spec, interface, ours, peers, read)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*", metavar="FAMILY", help=", ".join(FAMILIES))
    parser.add_argument("--rows", type=float, default=1e8, help="leave out larger inputs")
    parser.add_argument("--chart", type=Path, help="where to draw the chart")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.families if name not in FAMILIES]:
        parser.error(f"there is no family {unknown[0]!r}; choose from {', '.join(FAMILIES)}")

    warnings.simplefilter("ignore")
    print(results.heading())
    done: list[Result] = []
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.families or FAMILIES:
            for spec, through in plan(name):
                for result in (
                    measure(name, spec, through, Path(folder))
                    if spec.rows <= arguments.rows
                    else ()
                ):
                    print(results.line(result, done), flush=True)
                    done.append(result)
    if arguments.chart:
        results.draw_chart(done, arguments.chart)
    return 0 if all(result.agrees for result in done) else 1


if __name__ == "__main__":
    sys.exit(main())
