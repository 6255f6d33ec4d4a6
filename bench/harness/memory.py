"""The memory that one call takes, measured in a process that has done nothing else."""

import multiprocessing
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from .samples import Array

Job = Callable[..., object]
Meter = Callable[[Job, list[Array]], int]

_WARM_UP_ROWS = 1000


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
    """What `job(*arrays)` takes beyond its inputs. The job must be picklable."""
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
