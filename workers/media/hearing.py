"""Hears a piece of speech a window at a time, and tries harder where the model is unsure."""

import re
import zlib
from collections.abc import Generator, Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from foreread.workers.contract import Judge, Suspicion
from foreread.workers.media.doubts import Doubt, doubt_in
from foreread.workers.media.voices import FRAMES_PER_SECOND, Piece, samples_of, spoken_frames
from foreread.workers.media.whisper import LEAST_CONFIDENCE, Guess, Whisper, Window, Word

# Confidence is the mean logarithm of the words' odds. Clear speech gets about -0.1, and nonsense -1 or less.
_DOUBTFUL, _POOR = -0.25, -0.7
_POOR_AT_BEST = -0.6  # the best of several tries looks better than it is
_WORDS_JUDGED_TOGETHER = 12
_PASSED_OVER = 4  # a stretch that the model passed over weighs as so many words
_SURE_OF_THE_LANGUAGE, _LIKELY_ENGLISH, _LIKELY, _WORTH_A_TRY = 0.9, 0.7, 0.15, 0.02
_LANGUAGE_DOUBT = 0.3  # what words lose in confidence if their language has no odds at all
_STUCK_RATIO = 2.4  # text that packs this well is one phrase over and over
_LOOP = re.compile(r"(.{8,40}?)\1{4}")  # the same, after a sound beginning
# All in frames
_SECOND = round(FRAMES_PER_SECOND)
_LONGEST_WINDOW, _SHORTEST_REST = 28 * _SECOND, 4 * _SECOND
_SHORT_WINDOW = range(9 * _SECOND, 19 * _SECOND)
_WHOLE_WINDOW = range(21 * _SECOND, _LONGEST_WINDOW)  # padded in full, all cost the same
_PAUSE = 12
_LONGEST_WORD, _PER_LETTER = 40, 2  # of speech; a word that takes longer stands for some that were passed over
_REHEARD_WITHOUT_PAUSE = 45
_NO_PAUSE = 0.35  # odds of speech


class Stretch(NamedTuple):
    words: list[Word]
    start: int
    end: int
    is_poor: bool
    doubt: Doubt | None = None  # its words are no threat, but what was said may be


class Hearing:
    def __init__(self, whisper: Whisper, piece: Piece, language: str | None, judge: Judge) -> None:
        self._whisper = whisper
        self._piece = piece
        self._given = language
        self._usual = language or "en"  # of the last window that came out well
        self._judge = cache(judge)  # a guess is asked about before and after a second hearing
        self._readings: list[list[Guess]] = []  # of the window at hand, and of its parts

    def stretches(self) -> Iterator[Stretch | None]:
        """None stands for a step of work."""
        start = 0
        while start < len(self._piece):
            whole = self._usual != "en" or not self._whisper.may_shorten
            end, is_pause = _window_from(self._piece, start, _WHOLE_WINDOW if whole else _SHORT_WINDOW)
            window = self._window(start, end, whole=whole)
            yield None
            if not whole and self._languages(window).get("en", 0) < _LIKELY_ENGLISH:
                window = self._window(start, end, whole=True)
                yield None
            words = yield from self._reading(window, start, end)
            if not window.is_whole and doubt_in(window.guesses, self._judge).is_worth_hearing_again:
                window = self._window(start, end, whole=True)
                yield None
                words = max((yield from self._reading(window, start, end)), words, key=_confidence)
            if _confidence(words) >= _POOR:
                self._usual = words[0].language
            if not is_pause:  # its last word may be half of one
                halfway, cut = (start + end) // 2, end - _REHEARD_WITHOUT_PAUSE
                end = max((word.start for word in words if word.confidence and halfway < word.start < cut), default=end)
                words = [word for word in words if word.start < end]
            yield from self._settled(words, start, end, window)
            start = end

    def _window(self, start: int, end: int, *, whole: bool) -> Window:
        return Window(self._whisper, samples_of(self._piece[start:end]), start, whole=whole)

    def _languages(self, window: Window) -> dict[str, float]:
        return {self._given: 1.0} if self._given else window.languages

    def _reading(self, window: Window, start: int, end: int) -> Generator[None, None, list[Word]]:
        """In the likeliest language and, while that is in doubt, in others: an accent is easily taken for one."""
        odds = self._languages(window)
        likeliest = next(iter(odds))
        others = [each for each in list(odds)[1:3] if odds[each] > _LIKELY]
        others += (
            [self._usual] if odds.get(self._usual, 0) > _WORTH_A_TRY and odds[likeliest] < _SURE_OF_THE_LANGUAGE else []
        )
        words: list[Word] = []
        for language in dict.fromkeys([likeliest, *others]):
            other = self._checked(window.words(language, doubt=_LANGUAGE_DOUBT * (1 - odds[language])), start, end)
            words = _better(words, other) if words else other
            yield None
            if _confidence(words) >= _DOUBTFUL:
                break
        if not (window.seems_blank and _confidence(words) < _POOR):
            self._readings += window.guesses
        return words

    def _settled(self, words: list[Word], start: int, end: int, window: Window) -> Iterator[Stretch | None]:
        stretches: list[Stretch] = []
        for stretch in _judged(words, start, end, _POOR):
            if not stretch.is_poor:
                stretches.append(stretch)
            elif window.is_whole and (stretch.start, stretch.end) == (start, end):  # another try would be the same
                stretches.append(_unless_invented(stretch, window))
            else:
                stretches += yield from self._heard_again(stretch)
        heard = [word for stretch in stretches for word in stretch.words]
        doubt, self._readings = doubt_in(self._readings, self._judge), []
        if doubt.stands(is_unclear=_confidence(heard) < _DOUBTFUL) and self._judge(text_of(heard)) < Suspicion.THREAT:
            stretches = [Stretch(heard, start, end, True, doubt)]
        yield from stretches

    def _heard_again(self, poor: Stretch) -> Generator[None, None, list[Stretch]]:
        """Alone, since it may be in a language of its own, and padded in full, as the model was trained."""
        first, start, end = poor.words, poor.start, poor.end
        if not spoken_frames(self._piece[start:end]):
            return []
        window = self._window(start, end, whole=True)
        yield None
        words = yield from self._reading(window, start, end)
        if first and first[0].language == words[0].language:  # a second try is then as often worse as better
            words = max(first, words, key=_confidence)
        return [_unless_invented(stretch, window) for stretch in _judged(words, start, end, _POOR_AT_BEST)]

    def _checked(self, words: list[Word], start: int, end: int) -> list[Word]:
        """The model is sure of itself even where it passes over speech or gets stuck, so those places are marked."""
        if _is_stuck(text_of(words)):
            words = []
        rest = Word("", words[-1].end if words else start, end, None, words[-1].language if words else self._usual)
        checked: list[Word] = []
        for word in [*words, rest]:
            own = word.end - _PER_LETTER * len(word.text)  # the model counts what it passed over to the next word
            if spoken_frames(self._piece[word.start : max(own, 0)]) > _LONGEST_WORD or not words:
                checked += word._replace(text="", end=own, confidence=LEAST_CONFIDENCE), word._replace(start=own)
            else:
                checked.append(word)
        return checked[:-1]


def _window_from(piece: Piece, start: int, usual: range) -> tuple[int, bool]:
    """Its end, and whether that is in a pause."""
    if len(piece) - start <= min(usual.stop + _SHORTEST_REST, _LONGEST_WINDOW):
        return len(piece), True
    weights = np.hanning(2 * _PAUSE) / np.hanning(2 * _PAUSE).sum()
    for lengths in (usual, range(_SHORT_WINDOW.start, _LONGEST_WINDOW)):
        first = start + lengths.start
        speech_around = np.convolve(piece["odds"][first : start + lengths.stop], weights, "valid")
        end = first + _PAUSE + int(speech_around.argmin())
        if speech_around.min() < _NO_PAUSE and end < len(piece) - 2 * _PAUSE:
            return end, True
    end = min(start + _LONGEST_WINDOW, len(piece))
    return end, end == len(piece)


def text_of(words: list[Word]) -> str:
    return "".join(word.text for word in words).strip()


def _is_stuck(text: str) -> bool:
    return len(text.encode()) > _STUCK_RATIO * len(zlib.compress(text.encode())) or bool(_LOOP.search(text))


def _confidence(words: list[Word]) -> float:
    weighed = [(word.confidence, 1 if word.text else _PASSED_OVER) for word in words if word.confidence is not None]
    confidences, weights = zip(*weighed or [(LEAST_CONFIDENCE, 1)], strict=True)
    return float(np.average(confidences, weights=weights))


def _unless_invented(stretch: Stretch, window: Window) -> Stretch:
    return stretch._replace(words=[]) if stretch.is_poor and window.seems_blank else stretch


def _better(likelier: list[Word], other: list[Word]) -> list[Word]:
    """What the likelier passed over is heard again anyway. Nonsense comes easiest in English, so that never wins."""
    bar = _confidence([word for word in likelier if word.text])
    return other if _confidence(other) > (max(bar, _POOR) if other[0].language == "en" else bar) else likelier


def _judged(words: list[Word], start: int, end: int, bar: float) -> Iterator[Stretch]:
    """The window in stretches, each poor or not."""
    first = 0
    for index, word in enumerate(words):
        if not word.text:
            yield from _by_confidence(words[first:index], start, word.start, bar)
            yield Stretch([], word.start, word.end, is_poor=True)
            first, start = index + 1, word.end
    yield from _by_confidence(words[first:], start, end, bar)


def _by_confidence(words: list[Word], start: int, end: int, bar: float) -> Iterator[Stretch]:
    """A few good words between poor ones count with those."""
    spoken = [index for index, word in enumerate(words) if word.confidence is not None]
    count = _WORDS_JUDGED_TOGETHER
    spans: list[list[int]] = []  # of places in `spoken`
    for first in range(max(len(spoken) - count, 0) + 1 if spoken else 0):
        if _confidence([words[index] for index in spoken[first : first + count]]) < bar:
            if not spans or first - spans[-1][1] > count // 2:
                spans.append([first if first > count // 2 else 0, 0])
            spans[-1][1] = first + count
    places = [place for span in spans for place in span if not place or place < len(spoken) - count // 2]
    inner = [spoken[place] if place else 0 for place in places]
    for number, (first, last) in enumerate(pairwise([0, *inner, len(words)])):
        if first < last:
            since, until = words[first].start if first else start, words[last].start if last < len(words) else end
            yield Stretch(words[first:last], since, until, is_poor=number % 2 == 1)
