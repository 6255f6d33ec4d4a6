"""A file's bytes, for Python and for Arrow.

Arrow is only ever given memory of its own. Its threads can drop a buffer after a read returns, and
one that needs the interpreter to do so aborts the process if Python is already exiting.
"""

import mmap
import os
from dataclasses import dataclass

import pyarrow as pa

from ..messages import UsageError

Bytes = bytes | mmap.mmap


@dataclass(frozen=True)
class Content:
    data: Bytes
    buffer: pa.Buffer


def load(path: str) -> Content:
    """A regular file is mapped, and a pipe is read to its end."""
    try:
        with open(path, "rb") as file:
            if os.fstat(file.fileno()).st_size == 0 or not file.seekable():
                return in_memory(file.read())
            # Going by the descriptor spares Arrow the names that it would expand or cannot encode.
            buffer = pa.memory_map(f"/dev/fd/{file.fileno()}").read_buffer()
            return Content(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), buffer)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None


def in_memory(data: bytes) -> Content:
    buffer = pa.allocate_buffer(len(data))
    memoryview(buffer).cast("B")[:] = data
    return Content(data, buffer)
