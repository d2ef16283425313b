"""Feeds one task's segments to the engine, many at a time."""

from collections.abc import Callable
from hashlib import blake2b
from itertools import pairwise

from foreread.engine import table
from foreread.engine.core import Engine
from foreread.model.structure import without_links
from foreread.model.text import Match, Segment
from foreread.pipeline.child import wire
from foreread.pipeline.child.journal import Journal
from foreread.pipeline.child.replies import Replies
from foreread.pipeline.results.evidence import located
from foreread.pipeline.results.seams import stretch_of
from foreread.workers.contract import Suspicion

_MOST_LINK_SIZE = 1 << 24  # each role repeats its target, so one long link around many words could fill memory


class Batches:
    def __init__(self, engine: Engine, journal: Journal, replies: Replies, request: wire.Request) -> None:
        self.count = 0  # segments so far
        self.illustrate: Callable[[Match], Match] | None = None  # set when findings are to carry evidence
        self._engine = engine
        self._journal = journal
        self._replies = replies
        self._request = request
        self._link_size = 0
        self._waiting: list[Segment] = []
        self._jobs_at: set[int] = set()  # places among the waiting segments
        self._has_seams = request.order.reader is not None

    def add(self, segment: Segment) -> None:
        if segment.structure:
            self._link_size += sum(len(span.role.link) for span in segment.structure)
            if self._link_size > _MOST_LINK_SIZE:
                segment = segment._replace(structure=without_links(segment.structure, lambda _: True))
        self._waiting.append(segment)
        self.count += 1
        if not self._journal.keep(segment):
            self._has_seams = True
            self.scan()
            self._journal.clear()

    def note(self, name: str) -> None:
        """A finding on the part as a whole."""
        if name not in self._engine.disabled:
            rule, fingerprint = self._engine.rules[name], blake2b(name.encode(), digest_size=8).hexdigest()
            match = Match(name, rule.severity, rule.confidence, rule.why, 0, 0, 0, None, "", fingerprint, ())
            self._replies.send(wire.Found([match]))

    def judge(self, text: str) -> Suspicion:
        """What could not be judged counts as a threat."""

        def reaches(share_of_bar: float) -> bool:
            genre, pulse = self._request.order.genre, self._replies.pulse
            matches, gaps = self._engine.scan([Segment(text)], genre, pulse, share_of_bar)
            return bool(gaps) or any(match.severity.reaches(self._engine.fail_on) for match in matches)

        if not reaches(table.SUSPECT_SHARE):
            return Suspicion.NONE
        return Suspicion.THREAT if reaches(1) else Suspicion.SUSPECT

    def leave_room_for_job(self) -> None:
        self._has_seams = True
        self._jobs_at.add(len(self._waiting))

    def scan(self) -> None:
        segments, first = self._waiting, self.count - len(self._waiting)
        if not segments:
            return
        judgement = self._engine.scan(segments, self._request.order.genre, self._replies.pulse)
        for reason, detail in judgement.gaps:
            self._replies.send(wire.NotRead(reason, detail))
        if matches := located(judgement.matches, segments, self.illustrate is not None):
            # First, so that text never arrives without its cuts.
            self._replies.send(wire.Found([self._in_task(match, first) for match in matches]))
        if self._request.keep_text:
            self._replies.send(wire.Text(segments))
        if self._has_seams:
            for start, end in pairwise(sorted({0, *self._jobs_at, len(segments)})):
                self._replies.send(wire.Edges(stretch_of(segments[start:end], first + start)))
        self._waiting, self._jobs_at = [], set()

    def _in_task(self, match: Match, first: int) -> Match:
        """The match, with segments that count from the task's first."""
        cuts = tuple(cut._replace(segment=first + cut.segment) for cut in match.cuts if self._request.keep_text)
        match = match._replace(segment=first + match.segment, cuts=cuts)
        return self.illustrate(match) if self.illustrate else match
