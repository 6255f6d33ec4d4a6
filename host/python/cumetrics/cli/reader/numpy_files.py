"""NumPy's .npy and .npz files. Pickled objects are never loaded."""

import math
import os
import tokenize
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import IO, Any

import numpy as np
import pyarrow as pa
from numpy.lib import format as npy
from numpy.typing import NDArray

from ..messages import UsageError, quoted
from .arrays import from_numpy
from .columnar import ColumnarFile, Fields
from .notation import Marks
from .source import TextOptions
from .streams import Stream


class _Stored:
    """One array on disk. It is mapped anew for each batch, so that its pages do not stay."""

    def __init__(self, title: str, head: IO[bytes], content: Callable[[], IO[bytes]]) -> None:
        self.title, self._content = title, content
        old = npy.read_magic(head) == (1, 0)
        read_header = npy.read_array_header_1_0 if old else npy.read_array_header_2_0
        self.shape, self._fortran, self.dtype = read_header(head)
        self._offset = head.tell()

    def fields(self, name: str) -> list[tuple[str, str | None, int | None]]:
        """Each one's name, its key in a structured array, and its number of columns."""
        if self.dtype.names:
            return [(key, key, _columns(self.dtype[key].shape)) for key in self.dtype.names]
        return [(name, None, _columns(self.shape[1:]))]

    def check(self) -> None:
        if self.dtype.hasobject:
            raise UsageError(
                f"{self.title} holds pickled Python objects, which are not safe to load; "
                "save it as numbers or text, as with array.astype(str)"
            )
        if not 1 <= len(self.shape) <= (1 if self.dtype.names else 2) or 0 in self.shape[1:]:
            raise UsageError(f"{self.title} has the shape {self.shape}; it must be n or n x k")
        size = self._offset + math.prod(self.shape) * self.dtype.itemsize
        if (actual := os.fstat(self._file.fileno()).st_size) != size:
            cause = "is cut short" if actual < size else "has more data after its first array"
            raise UsageError(f"{self.title} {cause}")

    def rows(self, start: int, count: int, key: str | None) -> NDArray[Any]:
        order: Any = "F" if self._fortran else "C"
        whole = np.memmap(self._file, self.dtype, "r", self._offset, self.shape, order)
        values = (whole if key is None else whole[key])[start : start + count]
        return np.array(values, values.dtype.newbyteorder("="), order="C")

    @cached_property
    def _file(self) -> IO[bytes]:
        return self._content()


class NumpyFile(ColumnarFile):
    """A plain .npy has no header. The columns of an .npz are named for its arrays."""

    def __init__(self, stream: Stream, options: TextOptions) -> None:
        file, path = stream.on_disk(), stream.name
        with _refusing_damage(path):
            if stream.head.startswith(b"PK"):
                arrays = dict(_members(stream, zipfile.ZipFile(file)))
            else:
                arrays = {"": _Stored(f"{path}: the array", file, lambda: file)}
        if not arrays:
            raise UsageError(
                f"{path}: this zip archive holds no NumPy arrays; unpack it, or if it is a "
                "spreadsheet, save it as CSV"
            )
        found = [(array, *own) for name, array in arrays.items() for own in array.fields(name)]
        self._stored = [(array, key) for array, _, key, _ in found]
        self._rows = 1
        fields = [(name, size) for _, name, _, size in found]
        super().__init__(path, fields, Marks(options.decimal), named=bool(fields[0][0]))
        if self.header is None:
            self.matrices = {"": [str(i + 1) for i in range(self.width)]} if fields[0][1] else {}

    def read(self, fields: list[int], text: set[int], rows: int) -> Iterator[Fields]:
        chosen = {field: self._stored[field] for field in fields}
        first = chosen[fields[0]][0]
        with _refusing_damage(self.path):
            for array, _ in chosen.values():
                array.check()
                if array.shape[0] != first.shape[0]:
                    raise UsageError(
                        f"{array.title} has {array.shape[0]:,} rows, but "
                        f"{quoted(self.fields[fields[0]][0])} has {first.shape[0]:,}"
                    )
        self._rows = first.shape[0]
        for start in range(0, self._rows, rows):
            yield {
                field: _to_arrow(array.title, array.rows(start, rows, key), self.fields[field][1])
                for field, (array, key) in chosen.items()
            }

    def fraction_read(self) -> float | None:
        return self.rows_read / max(self._rows, 1)


def _columns(shape: tuple[int, ...]) -> int | None:
    return shape[0] if len(shape) == 1 and shape[0] > 1 else None


def _members(stream: Stream, archive: zipfile.ZipFile) -> Iterator[tuple[str, _Stored]]:
    def unpacked(member: str) -> IO[bytes]:
        with archive.open(member) as content:
            return stream.spooled(content)

    for member in archive.namelist():
        if (name := member.removesuffix(".npy")) != member:
            with archive.open(member) as head:
                title = f"{stream.name}: the array {quoted(name)}"
                yield name, _Stored(title, head, partial(unpacked, member))


def _to_arrow(title: str, values: NDArray[Any], size: int | None) -> pa.ChunkedArray:
    if values.size != len(values) * (size or 1):
        raise UsageError(f"{title} has the shape {values.shape[1:]} in each row")
    if values.dtype.kind in "US":
        flat = pa.array(values.reshape(-1)).cast(pa.string())
    elif values.dtype.kind in "biuf" and values.dtype.itemsize <= 8:
        flat = from_numpy(values.reshape(-1))
    elif values.dtype.kind == "M":
        flat = pa.array(values.reshape(-1).astype(str))
    else:
        raise UsageError(f"{title} holds {values.dtype}; save it as float64, integers or text")
    return pa.chunked_array([pa.FixedSizeListArray.from_arrays(flat, size) if size else flat])


@contextmanager
def _refusing_damage(path: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, RuntimeError, tokenize.TokenError, zipfile.BadZipFile) as error:
        raise UsageError(f"{path}: cannot read it as NumPy arrays: {error}") from None
