"""The loop of a sandboxed child: take a task, run its reader, scan the text, reply."""

import errno
import mmap
import os
import re
import resource
import sys
from importlib import import_module
from multiprocessing.connection import Connection
from multiprocessing.reduction import recv_handle
from typing import Any, cast

from foreread.engine.core import Engine
from foreread.model.settings import Settings
from foreread.model.text import NAME_LOCATION, Segment
from foreread.model.vocabulary import GapReason
from foreread.pipeline.child import journal, wire
from foreread.pipeline.child.batches import Batches
from foreread.pipeline.child.replies import Replies
from foreread.pipeline.results.evidence import Illustrator
from foreread.workers import sniff
from foreread.workers.contract import (
    Child,
    Context,
    Event,
    Events,
    Job,
    LimitError,
    Note,
    Part,
    Progress,
    Reader,
    Slice,
    Unread,
    UnreadableError,
)

_JOB_READER = re.compile(r"(foreread\.workers\.[\w.]+):(read\w*)")
_OUT_OF_MEMORY = re.compile(r"bad_alloc|out of memory|insufficient memory|[mc]alloc.*failed|cannot allocate", re.I)
_LIBRARY_NOT_MAPPED = "failed to map segment"
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


def run_tasks(connection: Connection, journal_descriptor: int, settings: Settings, engine: Engine) -> None:
    replies, log = Replies(connection), journal.Journal(journal_descriptor)
    while True:
        try:
            request: wire.Request = connection.recv()
        except EOFError:
            return
        descriptors = [recv_handle(connection)] if request.data is None else []
        for descriptor in descriptors:
            os.set_inheritable(descriptor, False)
        log.clear()
        allowed = settings._replace(deep=request.allows_deep)
        batches = Batches(engine, log, replies, request)
        context = Context(
            allowed, request.room, request.speech_model, wants_structure=request.keep_text, judge=batches.judge
        )
        _Task(request, context, replies, batches).run(descriptors)
        for descriptor in descriptors:
            os.close(descriptor)


class _Task:
    def __init__(self, request: wire.Request, context: Context, replies: Replies, batches: Batches) -> None:
        self._request = request
        self._context = context
        self._replies = replies
        self._batches = batches
        self._ran_out_of_memory = False

    def run(self, descriptors: list[int]) -> None:
        try:
            for event in self._events(descriptors):
                self._report(event)
        except Exception as error:
            self._fail(error, GapReason.MALFORMED)
        try:
            self._batches.scan()
        except Exception as error:
            self._fail(error, GapReason.ERROR)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _RSS_UNIT
        worn = self._ran_out_of_memory or peak > self._context.settings.max_memory // 2
        self._replies.send(wire.Done(self._context.spent, worn))

    def _events(self, descriptors: list[int]) -> Events:
        request, order = self._request, self._request.order
        data = mmap.mmap(descriptors[0], 0, access=mmap.ACCESS_READ) if request.data is None else request.data
        part = Part(data, order.name, request.type, order.params)
        if order.reader == wire.SALVAGE:
            return journal.replay(part.whole())
        if order.reader == wire.STILLS:
            return self._stills(part)
        if order.as_written:
            self._replies.send(wire.Sniffed("text/plain"))
            return iter([Segment(part.whole().decode(errors="surrogatepass"), {"line": 1})])
        if order.reader is None:
            part = part._replace(type=sniff.sniff(part))
            self._replies.send(wire.Sniffed(part.type))
        if self._context.settings.evidence:
            self._batches.illustrate = Illustrator(part, self._context).illustrate
        return (_job_reader(order.reader) if order.reader else sniff.read)(part, self._context)

    def _stills(self, video: Part) -> Events:
        for match in map(Illustrator(video, self._context).with_picture, video.params["matches"]):
            self._replies.send(wire.Found([match]))
            yield Progress()

    def _report(self, event: Event) -> None:
        inherited = self._request.order.hidden
        if isinstance(event, Segment):
            self._batches.add(event._replace(hidden=inherited) if inherited and not event.hidden else event)
        elif isinstance(event, Child):
            hidden = event.hidden or inherited
            if event.name:
                self._batches.add(Segment(event.name, NAME_LOCATION, hidden))
            self._hand_over(event, wire.NewPart, name=event.name, location=event.location, hidden=hidden)
        elif isinstance(event, Job):
            self._batches.leave_room_for_job()
            reader = f"{event.reader.__module__}:{event.reader.__name__}"
            needs = {"deep": event.deep, "speech_model": event.speech_model, "seconds": event.seconds}
            self._hand_over(event, wire.NewJob, reader=reader, **needs)
        elif isinstance(event, Unread):
            self._replies.send(wire.NotRead(event.reason, event.detail))
        elif isinstance(event, Note):
            self._batches.note(event.rule)
        self._replies.pulse(event.share if isinstance(event, Progress) else 0.0)

    def _hand_over(self, event: Child | Job, kind: type[wire.NewPart | wire.NewJob], **fields: Any) -> None:
        data = event.data
        fields |= {"position": self._batches.count, "params": dict(event.params)}
        if data is None or isinstance(data, Slice):
            self._replies.send(kind(payload=data, **fields))
        else:
            self._replies.send(kind(payload="follows", **fields))
            self._replies.send_payload([data] if isinstance(data, bytes) else data)

    def _fail(self, error: Exception, reason: GapReason) -> None:
        if os.environ.get("FOREREAD_DEBUG"):
            sys.excepthook(type(error), error, error.__traceback__)
        gap = None
        if isinstance(error, MemoryError) or _OUT_OF_MEMORY.search(str(error)):
            self._ran_out_of_memory = True
            gap = _cramped(self._context.settings) or LimitError("max_memory", self._context.settings).gap
        elif _LIBRARY_NOT_MAPPED in str(error):
            gap = _cramped(self._context.settings)
        self._report(gap or _gap_of(error, reason))


def _cramped(settings: Settings) -> Unread | None:
    """An inherited limit that is lower than ours is the machine's fault, not the input's."""
    inherited = resource.getrlimit(resource.RLIMIT_AS)[0]
    if inherited == resource.RLIM_INFINITY or inherited > settings.max_memory:
        return None
    cause = f"foreread was started with only {inherited >> 20} MB of address space"
    return Unread(GapReason.ERROR, f"{cause}; raise 'ulimit -v', or Dovecot's vsz_limit")


def _gap_of(error: Exception, reason: GapReason) -> Unread:
    """An exception's own message may quote the input, so only its kind is told."""
    if isinstance(error, UnreadableError):
        return error.gap
    if isinstance(error, ImportError):
        return Unread(GapReason.MISSING_TOOL, f"a library did not load ({error}); 'foreread doctor' names the fix")
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return Unread(GapReason.ERROR, "the temporary folder is full; free some space or set TMPDIR")
    what = "its content is damaged or unusual" if reason is GapReason.MALFORMED else "its text could not be scanned"
    return Unread(reason, f"{what} ({type(error).__name__})")


def _job_reader(name: str) -> Reader:
    if not (named := _JOB_READER.fullmatch(name)):
        raise UnreadableError(GapReason.ERROR, "a job named something that is not a reader")
    return cast(Reader, getattr(import_module(named[1]), named[2]))
