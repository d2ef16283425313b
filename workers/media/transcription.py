"""Turns a piece of speech into timed sentences, and says where it could not be made out."""

from collections.abc import Sequence

import numpy as np

from foreread.model.text import Location, Segment, clock
from foreread.model.vocabulary import GapReason, Hidden
from foreread.workers.contract import Context, Events, Job, Part, Progress, Unread, UnreadableError
from foreread.workers.media import whisper
from foreread.workers.media.cues import Paragraphs
from foreread.workers.media.hearing import Hearing
from foreread.workers.media.voices import FRAMES_PER_SECOND, RECORD, Piece, spoken_frames

_CLEARLY_SPEECH = round(FRAMES_PER_SECOND)  # frames: about three words


def read(part: Part, context: Context) -> Events:
    settings, piece = context.settings, np.frombuffer(part.whole(), RECORD)
    if context.speech_model is None:
        raise UnreadableError(GapReason.MISSING_TOOL, "no speech model; run `foreread doctor --fetch-model`")
    model = whisper.load(context.speech_model, settings.device)
    if not model.is_multilingual and settings.language not in (None, "en"):
        raise UnreadableError(
            GapReason.MISSING_TOOL, "the speech model knows only English; choose another with --model"
        )
    track, share = part.params["track"], 0.0
    paragraphs = Paragraphs(piece, track)
    rivals: list[Segment] = []
    place: Location = {"track": track}
    for stretch in Hearing(model, piece, settings.language).stretches():
        if stretch:
            sound, share = piece[stretch.start : stretch.end], stretch.end / len(piece)
            place = {**place, "language": stretch.words[-1].language} if stretch.words else place
            is_lost = stretch.is_poor and spoken_frames(sound[~sound["is_heard_apart"]]) >= _CLEARLY_SPEECH
            if is_lost and settings.fallback_model and not part.params.get("is_last_try"):
                rivals += _rivals(["".join(word.text for word in stretch.words)], sound, place)
                yield from paragraphs.finish()
                params = {**part.params, "is_last_try": True}
                yield Job(read, sound.tobytes(), params, deep=True, speech_model="fallback_model")
                continue
            yield from paragraphs.add(stretch.words)
            rivals += _rivals(stretch.rivals, sound, place)
            if is_lost:
                yield _illegible(sound, track, settings.language)
        yield Progress(share)
    yield from paragraphs.finish()
    yield from rivals


def _rivals(texts: Sequence[str], sound: Piece, place: Location) -> list[Segment]:
    """Other readings of unclear speech are scanned, and stay out of transcripts and cleaned text."""
    start, end = _times_of(sound) if texts else (0, 0)
    return [Segment(text, {**place, "seconds": start, "end_seconds": end}, Hidden.ALTERNATIVE) for text in texts]


def _times_of(sound: Piece) -> list[float]:
    return [round(int(number) / FRAMES_PER_SECOND, 2) for number in sound["number"][[0, -1]]]


def _illegible(sound: Piece, track: int, language: str | None) -> Unread:
    start, end = _times_of(sound)
    where = f"speech from {clock(start)} to {clock(end + 1)} of track {track}"
    fix = "try a larger --fallback-model" if language else "try --language, or a larger --fallback-model"
    return Unread(GapReason.ILLEGIBLE, f"{where} could not be made out; {fix}")
