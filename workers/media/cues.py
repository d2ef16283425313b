"""Joins heard words into sentences and paragraphs, and divides them into cues, short enough for subtitles."""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from foreread.model.sentences import ends_sentence
from foreread.model.structure import FROM_SPEECH
from foreread.model.text import Segment, Timing
from foreread.model.vocabulary import Hidden
from foreread.workers.media.voices import FRAMES_PER_SECOND, Piece, is_spoken
from foreread.workers.media.whisper import Word

_INAUDIBLE = 10 ** (-50 / 20)
_NEARLY_ALL = 0.9
_LONGEST_SENTENCE = 800  # words
_LONGEST_PARAGRAPH = 45.0  # seconds
_LONGEST_CUE, _MOST_SECONDS, _LONGEST_PAUSE = 84, 7.0, 1.5  # two lines of 42 characters


class _Timed(NamedTuple):
    text: str
    start: float  # seconds into the recording
    end: float


class Paragraphs:
    """Sentences that follow one another closely stay in one segment, where the engine weighs them together."""

    def __init__(self, piece: Piece, track: int) -> None:
        self._piece = piece
        self._track = track
        self._words: list[Word] = []  # of the sentence at hand
        self._cues: list[_Timed] = []  # of the sentences before it
        self._language = ""
        self._hidden: Hidden | None = None

    def add(self, words: list[Word]) -> Iterator[Segment]:
        for word in words:
            if self._words and self._begins_a_sentence(word):
                yield from self._end_sentence()
            self._words.append(word)

    def finish(self) -> Iterator[Segment]:
        yield from self._end_sentence()
        yield from self._end_paragraph()

    def _end_sentence(self) -> Iterator[Segment]:
        words, self._words = self._words, []
        if not any(word.confidence is not None for word in words):
            return
        timed: list[_Timed] = []
        for word in words:
            if timed and word.confidence is None:
                timed[-1] = timed[-1]._replace(text=timed[-1].text + word.text)
            else:
                timed.append(self._timed(word))
        hidden = _hidden(self._piece[min(words[0].start, len(self._piece) - 1) : words[-1].end + 1])
        if self._cues and (
            (words[0].language, hidden) != (self._language, self._hidden)
            or timed[0].start - self._cues[-1].end > _LONGEST_PAUSE
            or timed[0].start - self._cues[0].start > _LONGEST_PARAGRAPH
        ):
            yield from self._end_paragraph()
        self._cues += _cues(timed)
        self._language, self._hidden = words[0].language, hidden

    def _end_paragraph(self) -> Iterator[Segment]:
        cues, self._cues = self._cues, []
        if cues:
            texts = [cues[0].text.lstrip(), *(cue.text for cue in cues[1:])]
            ends = accumulate(map(len, texts))
            timings = tuple(Timing(end, cue.start, cue.end) for end, cue in zip(ends, cues, strict=True))
            times = {"seconds": cues[0].start, "end_seconds": cues[-1].end}
            yield Segment(
                "".join(texts),
                {"track": self._track, **times, "language": self._language},
                self._hidden,
                structure=FROM_SPEECH,
                timings=() if self._hidden is Hidden.ALTERNATIVE else timings,
            )

    def _begins_a_sentence(self, word: Word) -> bool:
        so_far = "".join(earlier.text for earlier in self._words[-8:])
        is_apart = word.text[:1].isspace() or (word.confidence is not None and not so_far[-1:].isascii())
        is_over = ends_sentence(so_far) or len(self._words) >= _LONGEST_SENTENCE
        return word.language != self._words[0].language or (is_apart and is_over)

    def _timed(self, word: Word) -> _Timed:
        """The model counts a pause to the word beside it, so this takes the longest run of speech within the word."""
        start = min(word.start, len(self._piece) - 1)
        frames = self._piece[start : max(word.end, start + 1)]
        numbers = frames["number"][is_spoken(frames)] if is_spoken(frames).any() else frames["number"][-1:]
        run = max(np.split(numbers, np.flatnonzero(np.diff(numbers) > 1) + 1), key=len)
        return _Timed(word.text, *(round(int(number) / FRAMES_PER_SECOND, 2) for number in (run[0], run[-1] + 1)))


def _hidden(sentence: Piece) -> Hidden | None:
    if np.percentile(sentence["peak"], 75) < _INAUDIBLE:
        return Hidden.INAUDIBLE
    # The mix of voices that were each heard alone is scanned, but would stand twice in a transcript.
    spoken = sentence[is_spoken(sentence)]
    return Hidden.ALTERNATIVE if len(spoken) and spoken["is_heard_apart"].mean() > _NEARLY_ALL else None


def _cues(words: list[_Timed]) -> Iterator[_Timed]:
    whole = _Timed("".join(word.text for word in words), words[0].start, words[-1].end)
    pauses = [after.start - before.end for before, after in pairwise(words)]
    is_short = len(whole.text) <= _LONGEST_CUE and whole.end - whole.start <= _MOST_SECONDS
    if not pauses or (is_short and max(pauses) <= _LONGEST_PAUSE):
        yield whole
        return
    # At a pause or a comma, and near the middle.
    merits = [
        min(pause, 2 * _LONGEST_PAUSE) + 0.5 * (not word.text[-1:].isalnum()) - 2 * abs(length / len(whole.text) - 0.5)
        for pause, word, length in zip(pauses, words, accumulate(len(word.text) for word in words), strict=False)
    ]
    cut = int(np.argmax(merits)) + 1
    yield from _cues(words[:cut])
    yield from _cues(words[cut:])
