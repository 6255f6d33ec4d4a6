"""Our own call through Python, C++ and the command line."""

import json
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import cumetrics as cm
import numpy as np
from harness.memory import command_line_peak, peak_in_process
from harness.scale import Scale
from harness.timing import Timing, best_time

from .families import Family
from .inputs import Data

TIMER = Path(__file__).parents[2] / "build/release/bench/cumetrics_time"


class Measured(NamedTuple):
    timing: Timing
    peak_bytes: int


def through_python(
    family: Family, data: Data, scale: Scale, threads: int | None = None
) -> Measured:
    options = {name: own for name, own in data.arrays().items() if name in ("weights", "group")}
    evaluate = partial(
        getattr(cm, family.task),
        data.native(data.truth),
        data.native(data.predicted),
        metrics=[family.metric],
        ci=cm.Bootstrap(family.replicates) if family.replicates else None,
        threads=threads,
        progress=False,
        **options,
    )

    def call() -> float:
        report: cm.Report = evaluate()
        return report.interval(family.metric)[0] if family.replicates else report[family.metric]

    peak = peak_in_process(call)
    return Measured(best_time(call, scale), peak)


def through_cpp(
    family: Family, data: Data, scale: Scale, folder: Path, avx2: bool = False
) -> Measured:
    arguments = [family.task, family.metric, family.replicates, scale.seconds, int(avx2)]
    for name, array in data.arrays().items():
        array.tofile(folder / name)
        dtype = "bfloat16" if data.bfloat16 and array.dtype == np.uint16 else array.dtype.name
        arguments += [folder / name, dtype, array.size // len(array)]
    seconds, answer, peak = _output(TIMER, *arguments).split()
    return Measured(Timing(float(seconds), float(answer)), int(peak))


def _columns(data: Data) -> Iterator[tuple[str, np.ndarray]]:
    for name, array in data.arrays().items():
        if array.ndim == 1:
            yield name, array
        else:
            yield from ((f"{name}{j}", own) for j, own in enumerate(np.ascontiguousarray(array.T)))


def write_parquet(data: Data, path: Path) -> None:
    import pyarrow.parquet

    pyarrow.parquet.write_table(pyarrow.table(dict(_columns(data))), path, use_dictionary=False)


def through_command_line(family: Family, data: Data, scale: Scale, path: Path) -> Measured:
    def named(prefix: str) -> str:
        return ",".join(name for name, _ in _columns(data) if name.startswith(prefix))

    flag = "--prediction" if data.predicted.dtype.kind == "i" else "--score"
    arguments = [family.task, str(path), "--label", named("truth"), flag, named("predicted")]
    arguments += ["--metrics", family.metric, "--json"]
    arguments += ["--group", "group"] if data.group is not None else []
    arguments += ["--bootstrap", str(family.replicates)] if family.replicates else []

    def call() -> float:
        result = json.loads(_output(sys.executable, "-m", "cumetrics", *arguments))["results"][0]
        return float(result["metrics"][family.metric]["low" if family.replicates else "value"])

    return Measured(best_time(call, scale), command_line_peak(arguments))


def script_time(path: Path, scale: Scale, *family_and_rival: str) -> Timing:
    """A process that reads the file with PyArrow, and then calls a peer if one is named."""
    command = (sys.executable, "-m", "grid.script", path, *family_and_rival)
    return best_time(lambda: float(_output(*command)), scale)


def _output(*command: object) -> bytes:
    folder = Path(__file__).parents[1]
    return subprocess.run(
        [*map(str, command)], check=True, stdout=subprocess.PIPE, cwd=folder
    ).stdout
