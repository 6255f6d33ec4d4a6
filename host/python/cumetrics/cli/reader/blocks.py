"""Text in blocks of whole lines, so that memory does not grow with the file."""

import io
import re
from collections.abc import Callable, Iterator
from itertools import chain, repeat
from typing import IO, NamedTuple

import numpy as np

from ..messages import UsageError

#: Thirty times a row of 10,000 class scores, or a few novels in one cell.
LONGEST_LINE = 8 << 20
BLOCK_BYTES = 2 << 20
#: The first block, from which a file's layout is worked out, is this many times as long. It is no
#: longer than LONGEST_LINE, so that only a line that spans blocks can be too long.
_FIRST_BLOCKS = 4

_SCAN_BYTES = 1 << 18
_LINE_END = re.compile(rb"[\r\n]|\Z")


class Block(NamedTuple):
    #: UTF-8.
    data: bytes
    #: The number of its first line in the file, from 1.
    line: int
    #: Its lines, blank ones included.
    lines: int


def blocks(path: str, file: IO[bytes], encoding: str | None, quotes: bool) -> Iterator[Block]:
    """With `quotes`, a cell in double quotes that holds line breaks stays in one block."""
    read = _reader(file, encoding)
    rest, line, unfinished = b"", 1, 0
    for size in chain([_FIRST_BLOCKS * BLOCK_BYTES], repeat(BLOCK_BYTES)):
        chunk = read(size)
        first_end = _LINE_END.search(chunk)
        if first_end and unfinished + first_end.start() > LONGEST_LINE:
            raise UsageError(
                f"{path}, line {line + len(rest.splitlines()) - bool(unfinished)}: the line is "
                f"longer than the limit of {LONGEST_LINE >> 20} MiB"
            )
        data = rest + chunk
        # A buffered read comes back short only at the end of the file.
        if len(chunk) < size:
            yield Block(data, line, count_lines(data))
            return
        # A last CR may be half of a CRLF.
        end = _line_start(data, len(data) - data.endswith(b"\r"))
        unfinished = len(data) - end
        if quotes:
            # A quote that stays open beyond the limit is a stray one, or part of a cell's text.
            end = _before_open_quote(data, end) or (end if len(data) > LONGEST_LINE else 0)
        data, rest = data[:end], data[end:]
        block = Block(data, line, count_lines(data))
        if line == 1 and block.lines == 1:
            # A header waits for its first row, which the layout needs.
            rest = data + rest
        elif data:
            line += block.lines
            yield block


def count_lines(data: bytes) -> int:
    breaks = _count(data, b"\n") or _count(data, b"\r")
    return breaks + (data[-1:] not in b"\r\n")


def _reader(file: IO[bytes], encoding: str | None) -> Callable[[int], bytes]:
    if encoding is None:
        return file.read
    text = io.TextIOWrapper(file, encoding, newline="")
    return lambda size: text.read(size).encode()


def _count(data: bytes, byte: bytes) -> int:
    """Several times as fast as `bytes.count`, where the byte is frequent."""
    text = np.frombuffer(data, np.uint8)
    pieces = (text[i : i + _SCAN_BYTES] for i in range(0, len(text), _SCAN_BYTES))
    return sum(int(np.count_nonzero(piece == ord(byte))) for piece in pieces)


def _line_start(data: bytes, position: int) -> int:
    after_feed = data.rfind(b"\n", 0, position) + 1
    return data.rfind(b"\r", after_feed, position) + 1 or after_feed


def _before_open_quote(data: bytes, end: int) -> int:
    """The last start of a line, up to `end`, with an even number of quotes before it."""
    odd = b'"' in data and (_count(data, b'"') - data.count(b'"', end)) % 2
    while odd:
        start = _line_start(data, data.rfind(b'"', 0, end))
        odd, end = odd ^ data.count(b'"', start, end) % 2, start
    return end
