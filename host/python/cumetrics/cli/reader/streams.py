"""A file's bytes: from a path or standard input, and decompressed.

Arrow's threads are only ever given memory and files of its own. They can drop one after a read
returns, and a thread that needs the interpreter to do so aborts the process if Python is exiting.
"""

import io
import os
import shutil
import sys
import tempfile
from contextlib import ExitStack
from typing import IO, Any

import numpy as np
import pyarrow as pa

STANDARD_INPUT = "-"

_CODECS = {b"\x1f\x8b": "gzip", b"\x28\xb5\x2f\xfd": "zstd", b"\x50\x2a\x4d\x18": "zstd"}
_HEAD_BYTES = 4096


class _Rewound(io.RawIOBase):
    """A stream that cannot seek, with the bytes that were taken from its start put back."""

    def __init__(self, head: bytes, rest: Any) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._head.readinto(buffer) or int(self._rest.readinto(buffer))


class Stream:
    """An open file, which lasts as long as `resources`."""

    def __init__(self, path: str, resources: ExitStack) -> None:
        self._resources = resources
        piped = path == STANDARD_INPUT
        self.name = "standard input" if piped else path
        self._raw = sys.stdin.buffer if piped else resources.enter_context(open(path, "rb"))  # noqa: SIM115
        self._size = 0 if piped else os.fstat(self._raw.fileno()).st_size
        self._start(self._raw, seekable=self._size > 0 and self._raw.seekable())
        for magic, codec in _CODECS.items():
            if self.head.startswith(magic):
                compressed = pa.PythonFile(self.file, mode="r")
                self._start(pa.CompressedInputStream(compressed, codec), seekable=False)
                break

    def _start(self, file: Any, seekable: bool) -> None:
        #: The first bytes, which tell the format.
        self.head: bytes = file.read(_HEAD_BYTES)
        if seekable:
            file.seek(0)
        self.file: IO[bytes] = file if seekable else io.BufferedReader(_Rewound(self.head, file))

    def fraction_read(self) -> float | None:
        return self._raw.tell() / self._size if self._size and self._raw.seekable() else None

    def on_disk(self) -> IO[bytes]:
        """The content in a file that can seek."""
        return self.file if self.file.seekable() else self.spooled(self.file)

    def for_arrow(self) -> pa.NativeFile:
        # Going by the descriptor spares Arrow the names that it would expand or cannot encode.
        return self._resources.enter_context(pa.OSFile(f"/dev/fd/{self.on_disk().fileno()}"))

    def spooled(self, content: IO[bytes]) -> IO[bytes]:
        """A temporary copy, which has no name and so cannot be left behind."""
        copy = self._resources.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        shutil.copyfileobj(content, copy, 1 << 20)
        copy.seek(0)
        return copy


def arrow_buffer(data: bytes) -> pa.Buffer:
    buffer = pa.allocate_buffer(len(data))
    np.copyto(np.frombuffer(buffer, np.uint8), np.frombuffer(data, np.uint8))
    return buffer
