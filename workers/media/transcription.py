"""Turns a piece of speech into timed sentences, and says where it could not be made out."""

from collections.abc import Iterator

import numpy as np

from foreread.model.text import Location, Segment, clock
from foreread.model.vocabulary import GapReason, Hidden
from foreread.workers.contract import Context, Events, Job, Part, Progress, Unread, UnreadableError
from foreread.workers.media import whisper
from foreread.workers.media.cues import Paragraphs
from foreread.workers.media.hearing import Hearing, text_of
from foreread.workers.media.voices import FRAMES_PER_SECOND, RECORD, Piece, spoken_frames

_CLEARLY_SPEECH = round(FRAMES_PER_SECOND)  # frames: about three words
_SYLLABLE = 5  # frames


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
    for stretch in Hearing(model, piece, settings.language, context.judge).stretches():
        if stretch:
            sound, share, doubt = piece[stretch.start : stretch.end], stretch.end / len(piece), stretch.doubt
            place = {**place, "language": stretch.words[-1].language} if stretch.words else place
            rivals += [_rival(doubt.text, sound, place)] if doubt and doubt.is_likely else []
            own_speech = spoken_frames(sound[~(sound["is_heard_apart"] | sound["is_margin"])])
            is_lost = doubt or (stretch.is_poor and own_speech >= _CLEARLY_SPEECH)
            if is_lost and settings.fallback_model and not part.params.get("is_last_try"):
                rivals.append(_rival(text_of(stretch.words), sound, place))
                yield from paragraphs.finish()
                params = {**part.params, "is_last_try": True}
                yield Job(read, sound.tobytes(), params, deep=True, speech_model="fallback_model")
                continue
            own = list(_outside_margins(stretch.words, piece))
            # Two pieces may disagree on the word at their cut, so what is suspect across it is also scanned whole.
            if own != stretch.words and context.judge(whole := text_of(stretch.words)) > context.judge(text_of(own)):
                rivals.append(_rival(whole, sound, place))
            yield from paragraphs.add(own)
            if is_lost:
                yield _illegible(sound, track, settings.language)
        yield Progress(share)
    yield from paragraphs.finish()
    yield from rivals


def _outside_margins(words: list[whisper.Word], piece: Piece) -> Iterator[whisper.Word]:
    """A word is placed by its last syllable, since the model counts a pause to the word after it."""
    is_margin = None
    for word in words:
        if word.confidence is not None or is_margin is None:
            frame = max((word.start + word.end) // 2, word.end - _SYLLABLE)
            is_margin = piece["is_margin"][min(frame, len(piece) - 1)]
        if not is_margin:
            yield word


def _rival(text: str, sound: Piece, place: Location) -> Segment:
    """Another reading of unclear speech is scanned, and stays out of transcripts and cleaned text."""
    start, end = _times_of(sound)
    return Segment(text, {**place, "seconds": start, "end_seconds": end}, Hidden.ALTERNATIVE)


def _times_of(sound: Piece) -> list[float]:
    return [round(int(number) / FRAMES_PER_SECOND, 2) for number in sound["number"][[0, -1]]]


def _illegible(sound: Piece, track: int, language: str | None) -> Unread:
    start, end = _times_of(sound)
    where = f"speech from {clock(start)} to {clock(end + 1)} of track {track}"
    fix = "try a larger --fallback-model" if language else "try --language, or a larger --fallback-model"
    return Unread(GapReason.ILLEGIBLE, f"{where} could not be made out; {fix}")
