"""Prints the GPU architectures that a binary has code for. Not every toolkit has cuobjdump."""

import re
import struct
import sys
from pathlib import Path

content = Path(sys.argv[1]).read_bytes()
found = set()
for fatbin in re.finditer(b"\x50\xed\x55\xba\x01\x00\x10\x00", content):
    at = fatbin.end() + 8
    end = at + struct.unpack_from("<Q", content, fatbin.end())[0]
    while at < end:
        kind, header, size, architecture = struct.unpack_from("<H2xIQ12xI", content, at)
        found.add(f"{'ptx' if kind == 1 else 'sm'}_{architecture}")
        at += header + size
print(*sorted(found))
