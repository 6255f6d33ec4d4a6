"""Files of any format, end to end."""

import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
import pyarrow as pa

from ..messages import UsageError
from .arrays import from_numpy, has_wide_values
from .batch import Batch
from .column import Column
from .source import Source, TextOptions
from .streams import Stream

#: Also after comments or the bracket of an array, so that the refusal speaks of JSON.
_JSON = re.compile(r'\ufeff?(?:(?:#|//|```)[^\n]*\n)*\s*(?:\[\s*)?\{\s*"')


class Dataset:
    """Opens the first file at once and each other in its turn. They close with `resources`."""

    def __init__(
        self,
        paths: Sequence[str],
        sought: Sequence[Column],
        options: TextOptions,
        resources: ExitStack,
    ) -> None:
        """`sought` are columns that the first file should have; they help to find its header."""
        self.paths, self._options = list(paths), options
        self._open_file = resources.enter_context(ExitStack())
        self.first = self._current = self._open(paths[0], sought)
        #: What messages call the files.
        self.name = self.first.path if len(paths) == 1 else f"the {len(paths):,} files"
        #: How many files have been read to their end.
        self.finished = 0
        self._wide: dict[Column, np.dtype[Any]] = {}

    def batches(self, columns: Sequence[Column]) -> Iterator[Batch]:
        for path in self.paths:
            if self.finished:
                self._open_file.close()
                self._current = self._open(path, columns)
            index = {column: self._current.find(column) for column in columns}
            with _refusing_damage(self._current.path):
                yield from map(self._keeping_wide_integers, self._current.batches(index))
            self.finished += 1

    def fraction_read(self) -> float | None:
        """Counts the files as equally long."""
        own = self._current.fraction_read()
        return None if own is None else min((self.finished + own) / len(self.paths), 1)

    def _keeping_wide_integers(self, batch: Batch) -> Batch:
        """Once a column has integers that a float64 would round, its batches take their type."""
        for column in (column for column in batch.columns if column.numeric):
            if column not in self._wide and not pa.types.is_integer(batch.columns[column].type):
                continue
            values = batch.numbers(column)
            if column not in self._wide and has_wide_values(values):
                self._wide[column] = values.dtype
            if self._wide.get(column, values.dtype) != values.dtype:
                with np.errstate(invalid="ignore"):
                    integers = values.astype(self._wide[column])
                if (changed := integers.astype(np.float64) != values.astype(np.float64)).any():
                    raise UsageError(
                        f"{batch.describe(int(changed.argmax()), column)}: this cannot share a "
                        "column with integers beyond 2^53, which it would round"
                    )
                batch.columns[column] = pa.chunked_array([from_numpy(integers)])
        return batch

    def _open(self, path: str, columns: Sequence[Column]) -> Source:
        with _refusing_damage(path):
            return _recognised(Stream(path, self._open_file), columns, self._options)


def limit_threads(threads: int) -> None:
    pa.set_cpu_count(min(threads, pa.cpu_count()))


def _recognised(stream: Stream, columns: Sequence[Column], options: TextOptions) -> Source:
    """Goes by the content, not the name. Each format's module is imported only when needed."""
    head = stream.head
    if head.startswith(b"PAR1") and b"\0" in head:
        from .parquet import ParquetFile

        return ParquetFile(stream, options)
    if head.startswith((b"ARROW1\0", b"\xff\xff\xff\xff")):
        from .ipc import ArrowFile

        return ArrowFile(stream, options)
    if head.startswith((b"\x93NUMPY", b"PK\x03\x04", b"PK\x05\x06")):
        from .numpy_files import NumpyFile

        return NumpyFile(stream, options)
    if _JSON.match(head.decode(options.encoding or "utf-8", "replace")):
        from .json_lines import JsonLinesFile

        return JsonLinesFile(stream, options)
    from .delimited import DelimitedFile

    return DelimitedFile(stream, columns, options)


@contextmanager
def _refusing_damage(path: str) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except UnicodeError as error:
        raise UsageError(f"{path}: {error}; check --encoding") from None
    except (pa.ArrowException, OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or f"the file is damaged or cut short: {error}"
        raise UsageError(f"{path}: {cause}") from None
