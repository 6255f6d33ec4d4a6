"""The memory that one call takes."""

import ctypes
import multiprocessing
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import cumetrics as cm
import numpy as np

from .samples import Array

Job = Callable[..., object]
Meter = Callable[[Job, list[Array]], int]

_WARM_UP_ROWS = 1000
# A child's ru_maxrss starts at its parent's size, so the child reads its own peak.
_PEAK_SCRIPT = """
import sys
from cumetrics.cli import main

status = main(sys.argv[1:])
print(open("/proc/self/status").read().partition("VmHWM:")[2].split()[0])
sys.exit(status)
"""


def command_line_peak(arguments: list[str]) -> int:
    """Of the whole process."""
    command = [sys.executable, "-c", _PEAK_SCRIPT, *arguments]
    return 1024 * int(
        subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.split()[-1]
    )


def peak_in_process(call: Callable[[], object]) -> int:
    """What a call takes once all spare memory has been returned and the high-water mark reset."""
    cm.release_memory()
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    before = _status_bytes("VmRSS")
    call()
    return max(0, _status_bytes("VmHWM") - before)


def host_peak(job: Job, arrays: list[Array]) -> int:
    job(*(array[:_WARM_UP_ROWS] for array in arrays))
    before = _status_bytes("VmRSS")
    job(*arrays)
    return _status_bytes("VmHWM") - before


def device_held(job: Job, arrays: list[Array]) -> int:
    """A context keeps up to 1 GiB of scratch, so below that it holds a call's peak afterwards."""
    import torch

    tensors = [torch.from_numpy(array).cuda() for array in arrays]
    job(*(tensor[:_WARM_UP_ROWS] for tensor in tensors))
    free = torch.cuda.mem_get_info()[0]
    job(*tensors)
    return int(free - torch.cuda.mem_get_info()[0])


def extra_bytes(job: Job, arrays: Sequence[Array], meter: Meter = host_peak) -> int:
    """What `job(*arrays)` takes beyond its inputs, in a new process. The job must pickle."""
    with tempfile.TemporaryDirectory() as folder:
        # Loading files, unlike generating or unpickling arrays, leaves no earlier peak.
        paths = [Path(folder, f"{index}.npy") for index in range(len(arrays))]
        for path, array in zip(paths, arrays, strict=True):
            np.save(path, array)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            return process.submit(_measure, meter, job, paths).result()


def _measure(meter: Meter, job: Job, paths: list[Path]) -> int:
    return meter(job, [np.load(path) for path in paths])


def _status_bytes(field: str) -> int:
    lines = Path("/proc/self/status").read_text().splitlines()
    fields = dict(line.split(":", 1) for line in lines)
    return 1024 * int(fields[field].split()[0])
