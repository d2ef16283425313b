"""Weighs the guesses that lost. One misheard word can undo an injection, and another listener may hear it right."""

from collections.abc import Iterable
from typing import NamedTuple

from foreread.workers.contract import IsThreat
from foreread.workers.media.whisper import Guess

# The odds that the guesses of one reading give to a threat
_WORTH_HEARING_AGAIN, _NOT_RULED_OUT, _LIKELY, _SURE = 0.1, 0.25, 0.4, 0.9


class Doubt(NamedTuple):
    text: str = ""  # the likeliest of the guesses that are threats
    odds: float = 0.0  # of all those together

    @property
    def is_worth_hearing_again(self) -> bool:
        return _WORTH_HEARING_AGAIN <= self.odds < _SURE

    @property
    def stands(self) -> bool:
        return self.odds >= _NOT_RULED_OUT

    @property
    def is_likely(self) -> bool:
        return self.odds >= _LIKELY


def doubt_in(readings: Iterable[list[Guess]], is_threat: IsThreat) -> Doubt:
    """That of the reading in which a threat has the best odds."""
    of_each = ([guess for guess in guesses if is_threat(guess.text)] for guesses in readings)
    doubts = (Doubt(threats[0].text, sum(guess.odds for guess in threats)) for threats in of_each if threats)
    return max(doubts, key=lambda doubt: doubt.odds, default=Doubt())
