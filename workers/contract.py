"""What a reader takes and yields. It knows nothing of pools, rules or output.

A reader is `def read(part: Part, context: Context) -> Events`. It yields as it goes: whatever it
has yielded is kept if it then raises, hangs or dies, and each yield counts as progress against the
time-out. An exception becomes a gap.
"""

import io
import mmap
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import IntEnum
from types import MappingProxyType
from typing import Any, BinaryIO, Literal, NamedTuple, cast

from foreread.model.settings import Settings, flag_of
from foreread.model.text import NOWHERE, Location, Segment
from foreread.model.vocabulary import GapReason, Hidden

NO_PARAMS: Mapping[str, Any] = MappingProxyType({})
PREVIEW = {"preview": True}  # the params of a thumbnail: if it is broken or blurred, nothing is lost
SpeechModel = Literal["model", "fallback_model"]  # the setting that names it


class Suspicion(IntEnum):
    NONE = 0
    SUSPECT = 1
    THREAT = 2


Judge = Callable[[str], Suspicion]


class Part(NamedTuple):
    """The bytes to read. A large file is mapped, not loaded."""

    data: bytes | mmap.mmap
    name: str = ""
    type: str = ""  # as sniffed
    params: Mapping[str, Any] = NO_PARAMS  # from the Child or Job that made this part

    def open(self) -> BinaryIO:
        """A seekable file over the data, with a position of its own."""
        if isinstance(self.data, bytes):
            return io.BytesIO(self.data)
        return cast(BinaryIO, io.BufferedReader(_MappedFile(self.data), 1 << 16))

    def whole(self) -> bytes:
        return self.data[:]


class Slice(NamedTuple):
    """A range of the part's own bytes, which then need not be copied."""

    start: int
    end: int


# An iterable is drained before the reader goes on. If it raises, what came so far is still read.
Payload = bytes | Slice | Iterable[bytes]


class Child(NamedTuple):
    """A file inside the part. The dispatcher has it sniffed and read, and its name scanned."""

    data: Payload
    name: str = ""
    location: Location = NOWHERE
    hidden: Hidden | None = None  # how this part hides it; all its text inherits that
    params: Mapping[str, Any] = NO_PARAMS  # hints: "type" and "charset" as the parent declares them


class Job(NamedTuple):
    """More work on the same part, for any free worker: some pages, a frame, a stretch of sound.

    What `reader` yields takes this job's place in the part's text. Without `--deep`, a deep job
    becomes a gap.
    """

    reader: "Reader"  # a module-level function under `workers` whose name starts with `read`
    data: Payload | None = None  # None: the same bytes as the part at hand
    params: Mapping[str, Any] = NO_PARAMS  # JSON values
    deep: bool = False
    speech_model: SpeechModel | None = None  # the dispatcher then fills in `Context.speech_model`
    seconds: float = 0.0  # of a recording, for the user's progress; a job's own jobs take theirs over from it


class Unread(NamedTuple):
    """A gap. `detail` is for people: it names the cause and the fix, and quotes no content."""

    reason: GapReason
    detail: str


class Note(NamedTuple):
    """Something odd about the part that kept nothing from being read. It becomes a finding of that rule."""

    rule: str


class Progress(NamedTuple):
    """Honest work was done, though there is nothing to show for it."""

    share: float = 0.0  # of the job's `seconds`, so far


Event = Segment | Child | Job | Unread | Note | Progress
Events = Iterator[Event]
Reader = Callable[[Part, "Context"], Events]


class UnreadableError(Exception):
    """Ends a reader with a gap."""

    def __init__(self, reason: GapReason, detail: str) -> None:
        super().__init__(detail)
        self.gap = Unread(reason, detail)


class LimitError(UnreadableError):
    """`limit` is a field of Settings, such as "max_pixels"."""

    def __init__(self, limit: str, settings: Settings) -> None:
        super().__init__(GapReason.LIMIT, describe_limit(limit, settings))
        self.limit = limit


def describe_limit(limit: str, settings: Settings) -> str:
    words = limit.removeprefix("max_").replace("_", " ")
    return f"past the limit on {words} ({getattr(settings, limit):,.0f}); raise it with {flag_of(limit)}"


class Context:
    """The user's settings, and what is left of the input's budget."""

    def __init__(
        self,
        settings: Settings,
        room: Mapping[str, float] | None = None,
        speech_model: str | None = None,
        *,
        wants_structure: bool = False,
        judge: Judge = lambda _: Suspicion.NONE,
    ) -> None:
        self.settings = settings
        self.judge = judge  # for a reader that must guess, to know which doubts matter. It reports nothing
        # Only cleaned text needs structure, except that cells are always marked: the engine reads down columns.
        # A reader's text, and its order, must be the same with and without.
        self.wants_structure = wants_structure
        self._tables = 0
        self.speech_model = speech_model  # the folder of a CTranslate2 model
        self.spent: dict[str, float] = {}
        self._room = room or {
            "max_pages": settings.max_pages,
            "max_duration": settings.max_duration,
            "max_expanded_size": settings.max_expanded_size,
            "max_expansion_ratio": settings.max_expanded_size,  # the bytes that the ratio allows
        }

    def spend(self, limit: str, amount: float) -> None:
        """Charge "max_pages" or "max_duration", once per document and before the work."""
        self.spent[limit] = self.spent.get(limit, 0) + amount
        if self.spent[limit] > self._room[limit]:
            raise LimitError(limit, self.settings)

    def expand(self, size: int) -> None:
        """Charge bytes that a reader unpacks for its own use. A Child's bytes are charged for it."""
        self.spend("max_expansion_ratio", size)
        self.spend("max_expanded_size", size)

    @property
    def room_to_expand(self) -> int:
        limits = ("max_expansion_ratio", "max_expanded_size")
        return max(0, int(min(self._room[limit] - self.spent.get(limit, 0) for limit in limits)))

    def new_table(self) -> int:
        """A number for the cells of one table."""
        self._tables += 1
        return self._tables

    def check_pixels(self, width: int, height: int) -> None:
        if width * height > self.settings.max_pixels:
            raise LimitError("max_pixels", self.settings)


class _MappedFile(io.RawIOBase):
    def __init__(self, data: mmap.mmap) -> None:
        self._data = data
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        base = {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: len(self._data)}[whence]
        self._position = max(0, base + offset)
        return self._position

    def readinto(self, buffer: Any) -> int:
        chunk = self._data[self._position : self._position + len(buffer)]
        buffer[: len(chunk)] = chunk
        self._position += len(chunk)
        return len(chunk)
