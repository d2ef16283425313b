"""Text that a child has read but not yet scanned, kept where its death does not lose it.

The engine is fastest on many segments at once, so a child holds them back. It also copies them to
memory that it shares with its worker. If it dies, the worker hands those bytes, unparsed, to a new child.
"""

import json
import mmap
import os
import struct
import tempfile
from collections.abc import Iterable, Iterator

import msgspec

from foreread.model.text import Segment
from foreread.pipeline.child.wire import as_builtin

SIZE = 1 << 20
_USED = struct.Struct("=I")
_encode = msgspec.json.Encoder(enc_hook=as_builtin).encode


def create() -> int:
    """The descriptor of a new, empty journal."""
    if not hasattr(os, "memfd_create"):
        with tempfile.TemporaryFile() as file:
            file.truncate(SIZE)
            return os.dup(file.fileno())
    import fcntl  # only where memfd_create is

    descriptor = os.memfd_create("foreread-journal", os.MFD_CLOEXEC | os.MFD_ALLOW_SEALING)
    os.ftruncate(descriptor, SIZE)
    fcntl.fcntl(descriptor, fcntl.F_ADD_SEALS, fcntl.F_SEAL_GROW | fcntl.F_SEAL_SHRINK)  # or it evades the memory limit
    return descriptor


def remains(descriptor: int) -> bytes:
    """What a dead child left."""
    content = os.pread(descriptor, SIZE, 0).ljust(_USED.size, b"\0")
    return content[_USED.size : _USED.unpack_from(content)[0]]


def of(segments: Iterable[Segment]) -> bytes:
    """What a child would have left. A lone surrogate becomes a question mark."""
    lines = (json.dumps(msgspec.to_builtins(each, enc_hook=as_builtin), ensure_ascii=False) for each in segments)
    return "\n".join(lines).encode(errors="replace")


def replay(content: bytes) -> Iterator[Segment]:
    return iter(msgspec.json.Decoder(Segment).decode_lines(content))


class Journal:
    def __init__(self, descriptor: int) -> None:
        self._memory = mmap.mmap(descriptor, SIZE)
        self.clear()

    def clear(self) -> None:
        self._used = _USED.size
        _USED.pack_into(self._memory, 0, self._used)

    def keep(self, segment: Segment) -> bool:
        """False if there is no room: the segment must then be scanned at once."""
        if len(segment.text) > SIZE:
            return False
        try:
            record = _encode(segment) + b"\n"
        except UnicodeEncodeError:
            return False
        end = self._used + len(record)
        if end > SIZE:
            return False
        self._memory[self._used : end] = record
        self._used = end
        _USED.pack_into(self._memory, 0, end)
        return True
