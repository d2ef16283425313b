"""Weighs the guesses that lost. One misheard word can undo an injection, and another listener may hear it right."""

from collections.abc import Iterable
from typing import NamedTuple

from foreread.workers.contract import Judge, Suspicion
from foreread.workers.media.whisper import Guess

_NOT_RULED_OUT, _LIKELY, _SURE = 0.25, 0.4, 0.9  # the odds that the guesses of one reading give to a threat


class Doubt(NamedTuple):
    odds: float = 0.0  # of all the guesses that are threats
    is_suspect: bool = False  # some guess has signs of one
    text: str = ""  # the likeliest threat

    @property
    def is_worth_hearing_again(self) -> bool:
        return self.is_suspect and self.odds < _SURE

    @property
    def is_likely(self) -> bool:
        return self.odds >= _LIKELY

    def stands(self, *, is_unclear: bool) -> bool:
        """In unclear speech the true words are often in none of the guesses."""
        return self.odds >= _NOT_RULED_OUT or (self.is_suspect and is_unclear)


def doubt_in(readings: Iterable[list[Guess]], judge: Judge) -> Doubt:
    """That of the reading in which a threat has the best odds."""
    return max((_doubt_of(guesses, judge) for guesses in readings), default=Doubt())


def _doubt_of(guesses: list[Guess], judge: Judge) -> Doubt:
    suspicions = [judge(guess.text) for guess in guesses]
    threats = [guess for guess, each in zip(guesses, suspicions, strict=True) if each is Suspicion.THREAT]
    return Doubt(sum(guess.odds for guess in threats), any(suspicions), threats[0].text if threats else "")
