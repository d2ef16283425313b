"""What a person needs to judge a finding: its place, the text around it, and a picture of where it hides."""

import base64
from collections.abc import Sequence

from foreread.engine.detecting.secrets import mask_secrets
from foreread.engine.reporting.cleaning import revealed
from foreread.model.text import Evidence, Match, Segment
from foreread.model.vocabulary import Hidden
from foreread.workers.contract import Context, Part
from foreread.workers.formats import is_recording

_AROUND = 240
_LONGEST_PASSAGE = 1200
_LONGEST_SECRET = 8000
PICTURES_PER_TASK = 8


def located(matches: Sequence[Match], segments: Sequence[Segment], with_evidence: bool) -> list[Match]:
    """The matches come in reading order, so a segment's lines are counted only once."""
    placed = []
    counted: dict[int, tuple[int, int]] = {}  # by segment: up to where, and the line there
    for match in matches:
        segment = segments[match.segment]
        location = segment.location
        if isinstance(line := location.get("line"), int):
            position, line = counted.get(match.segment, (0, line))
            line += segment.text.count("\n", position, match.start)
            counted[match.segment] = match.start, line
            location = {**location, "line": line}
        if timings := [timing for timing in segment.timings if timing.end > match.start]:
            last = next((timing for timing in timings if timing.end >= match.end), timings[-1])
            location = {**location, "seconds": timings[0].seconds, "end_seconds": last.end_seconds}
        placed.append(match._replace(location=location, evidence=_evidence(match, segments) if with_evidence else None))
    return placed


def _evidence(match: Match, segments: Sequence[Segment]) -> Evidence:
    text = segments[match.segment].text
    end = min(match.end, match.start + _LONGEST_PASSAGE)
    above, below = segments[max(0, match.segment - 2) : match.segment], segments[match.segment + 1 : match.segment + 3]
    earlier = "".join(segment.text[-_LONGEST_SECRET:] + "\n" for segment in above if not segment.hidden)
    later = "".join("\n" + segment.text[:_LONGEST_SECRET] for segment in below if not segment.hidden)
    pieces = (
        (earlier + text[max(0, match.start - _LONGEST_SECRET) : match.start])[-_LONGEST_SECRET:],
        text[match.start : end],
        (text[end : end + _LONGEST_SECRET] + later)[:_LONGEST_SECRET],
    )
    before, passage, after = map(mask_secrets, pieces)
    if before + passage + after != mask_secrets("".join(pieces)):  # a secret lies across a border
        return Evidence("", match.excerpt, "")
    if match.hidden is Hidden.INVISIBLE_CHARACTERS or not passage.strip():
        passage = mask_secrets(" ".join(revealed(pieces[1]))) or match.excerpt
    return Evidence(before[-_AROUND:], passage, after[:_AROUND])


class Illustrator:
    """Runs in the sandbox, since drawing a page parses it."""

    def __init__(self, part: Part, context: Context) -> None:
        self._part = part
        self._context = context
        self._left = PICTURES_PER_TASK

    def illustrate(self, match: Match) -> Match:
        place = match.location
        # Speech is heard apart from its recording, so there is no picture at hand.
        is_in_a_video = is_recording(self._part.type) and "seconds" in place and "end_seconds" not in place
        return self.with_picture(match) if is_in_a_video or (match.hidden and "box" in place) else match

    def with_picture(self, match: Match) -> Match:
        if not (self._left and match.evidence):
            return match
        self._left -= 1
        try:
            from foreread.workers.preview import preview

            picture = preview(self._part, self._context, match.location, match.excerpt)
        except Exception:  # the finding stands without a picture
            return match
        return match._replace(evidence=match.evidence._replace(picture=base64.b64encode(picture).decode()))
