"""What passes between a trusted worker and its sandboxed child.

A request goes down as a pickle. Nothing that comes up is ever unpickled: each reply is JSON that must
fit one of the types here. A reply whose payload "follows" is followed by its bytes in frames, and an empty one.
"""

import json
from collections.abc import Mapping
from enum import IntEnum
from typing import Any, Literal, NamedTuple

import msgspec

from foreread.engine.core import Genre
from foreread.model.text import Location, Match, Segment
from foreread.model.vocabulary import GapReason, Hidden
from foreread.pipeline.results.tree import Stretch
from foreread.workers.contract import Slice, SpeechModel

MAX_DATA_FRAME = 1 << 20
SALVAGE = "salvage"  # in place of a reader: the data is a journal, such as that of a child that died
STILLS = "stills"  # likewise: the data is a video, and the params have the matches that are to show their frames


class Kind(IntEnum):
    """Of child. Each has a sandbox to suit its work."""

    FAST = 0
    DEEP = 1
    GPU = 2


class Order(NamedTuple):
    """What is asked: to sniff and read a part or, with a `reader`, to do a job on one."""

    name: str
    reader: str | None = None
    params: Mapping[str, Any] = {}
    hidden: Hidden | None = None
    genre: Genre = Genre.CONTENT
    as_written: bool = False  # it is a string, to be judged with no reader
    deep: bool = False
    speech_model: SpeechModel | None = None
    nesting: int = 0  # parts above it
    depth: int = 0  # parts and jobs above it


class Request(NamedTuple):
    """With no `data`, a descriptor of the bytes comes after it."""

    order: Order
    data: bytes | None
    type: str
    allows_deep: bool
    keep_text: bool
    room: Mapping[str, float]
    speech_model: str | None


class _Reply(msgspec.Struct, tag=True):
    pass


class Alive(_Reply):
    share: float = 0.0  # of the task's seconds of a recording, so far


class Sniffed(_Reply):
    media_type: str


class Found(_Reply):
    matches: list[Match]


class Text(_Reply):
    segments: list[Segment]


class Edges(_Reply):
    stretch: Stretch


class NotRead(_Reply):
    reason: GapReason
    detail: str


class Handover(_Reply):
    """More to read, in the place before segment `position`. With no payload, it is the same bytes again."""

    position: int
    payload: Slice | Literal["follows"] | None
    params: dict[str, Any]


class NewPart(Handover):
    name: str
    location: Location
    hidden: Hidden | None


class NewJob(Handover):
    reader: str
    deep: bool
    speech_model: SpeechModel | None
    seconds: float


class Done(_Reply):
    spent: dict[str, float]
    worn: bool  # it has used so much memory that a new child should take its place


Reply = Alive | Sniffed | Found | Text | Edges | NotRead | NewPart | NewJob | Done


def as_builtin(value: Any) -> Any:
    """For a read-only mapping, a library's own kind of string, and NumPy's numbers."""
    if isinstance(value, Mapping | str):
        return str(value) if isinstance(value, str) else dict(value)
    return value.tolist()


def encode(record: object) -> bytes:
    """Through Python's own JSON, which carries the lone surrogates of damaged text and names."""
    return json.dumps(msgspec.to_builtins(record, enc_hook=as_builtin)).encode()


def decode(frame: bytes, kind: Any = Reply) -> Any:
    """Raises ValueError or RecursionError for anything that is not of that kind."""
    return msgspec.convert(_DECODER.decode(frame.decode()), kind)


_DECODER = json.JSONDecoder(parse_constant=lambda name: 0)
