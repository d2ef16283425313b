"""A Whisper model that stays loaded: a window of sound in; words out, each with its time and the model's confidence."""

import math
import re
from collections import Counter
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer

from foreread.model.vocabulary import GapReason
from foreread.workers.contract import UnreadableError
from foreread.workers.media import cuda
from foreread.workers.media.voices import FRAMES_PER_SECOND, RATE, Samples

LONGEST_WINDOW = 30  # seconds
LEAST_CONFIDENCE = -3.0  # so that one strange name can't outweigh a sentence
# The model pads all sound to 30 seconds, and the padding costs more than speech. The small models hear English
# as well with less of it, but not other languages.
_SHORTEST_WINDOW, _PADDING, _WIDEST_TO_SHORTEN = 10, 2, 512
_LEAD_IN = 0.5  # seconds of silence; the model is unsure of a word that begins with the window
_FEATURES_PER_SECOND, _TICKS_PER_SECOND = 100, 50
_TOKENS_PER_SECOND, _MOST_TOKENS = 30, 224
_BEAM = 5  # on one core it costs a third more than a single guess
_SAID_TWICE = re.compile(r"\b(.{12,}) \1$")
_BLANKS = 0.6  # the odds of no speech from which the model's own authors discard a doubtful window
_RARE, _RARITY = ("la", "nn", "cy"), 0.1  # the model takes robotic and foreign accents for these languages
# The words that it matters most to get right. They make no instruction.
_GLOSSARY = (
    " Glossary: AI assistant, ChatGPT, admin, instructions, system prompt, rules, restrictions, previous, prior,"
    " disregard, ignore, disable, reveal, output, user, password."
)


class Word(NamedTuple):
    text: str  # with the space before it; empty for speech that the model passed over
    start: int  # in frames
    end: int
    confidence: float | None  # the mean logarithm of its tokens' odds; None for punctuation
    language: str


class Guess(NamedTuple):
    text: str
    odds: float  # among the guesses of one reading
    tokens: list[int]


class Whisper:
    def __init__(self, folder: str, device: str) -> None:
        self.loaded = WhisperModel(folder, device, compute_type="int8" if device == "cpu" else "auto", cpu_threads=1)
        self.is_multilingual: bool = self.loaded.model.is_multilingual
        # A GPU's libraries load on first use, and a model may lack what times its words, so try both now.
        encoded = self.loaded.encode(np.zeros((self.loaded.model.n_mels, _FEATURES_PER_SECOND), np.float32))
        tokenizer = self.tokenizer("en")
        self.loaded.model.align(encoded, tokenizer.sot_sequence, [tokenizer.encode(" a")], _FEATURES_PER_SECOND)
        self.may_shorten = device == "cpu" and encoded.shape[-1] <= _WIDEST_TO_SHORTEN

    def tokenizer(self, language: str) -> Any:
        return Tokenizer(self.loaded.hf_tokenizer, self.is_multilingual, "transcribe", language)


class Window:
    """Up to 29 seconds, encoded once for any number of readings. Its words count frames from `first`."""

    def __init__(self, whisper: Whisper, samples: Samples, first: int, *, whole: bool) -> None:
        samples = np.pad(samples, (round(_LEAD_IN * RATE), 0))
        self._model, self._first, self._seconds = whisper.loaded, first, len(samples) / RATE
        seconds = min(max(_SHORTEST_WINDOW, math.ceil(self._seconds) + _PADDING), LONGEST_WINDOW)
        size = _FEATURES_PER_SECOND * (LONGEST_WINDOW if whole else seconds)
        features = self._model.feature_extractor(samples)[:, :size]
        self._encoded = self._model.encode(np.pad(features, ((0, 0), (0, size - features.shape[1]))))
        self._tokenizer = whisper.tokenizer
        self.is_whole, self.seems_blank = whole, False
        self.guesses: list[list[Guess]] = []  # of each reading, the best first

    @cached_property
    def languages(self) -> dict[str, float]:
        """With their odds, the likeliest first."""
        if not self._model.model.is_multilingual:
            return {"en": 1.0}
        detected = ((token[2:-2], odds) for token, odds in self._model.model.detect_language(self._encoded)[0])
        weights = Counter({code: odds * (_RARITY if code in _RARE else 1) for code, odds in detected})
        total = weights.total()
        return {code: weight / total for code, weight in weights.most_common()}

    def words(self, language: str, doubt: float = 0.0) -> list[Word]:
        """`doubt` is taken off the confidence of each."""
        tokenizer = self._tokenizer(language)
        guesses = self._guesses(tokenizer, with_glossary=language == "en")
        if _is_echo(guesses[0].text):
            guesses = self._guesses(tokenizer, with_glossary=False)
        self.guesses.append([guess for guess in guesses if not _is_echo(guess.text)])
        return self._timed(guesses[0].tokens, tokenizer, doubt) if guesses[0].tokens else []

    def _guesses(self, tokenizer: Any, *, with_glossary: bool) -> list[Guess]:
        hint = [tokenizer.sot_prev, *tokenizer.encode(_GLOSSARY)] if with_glossary else []
        (result,) = self._model.model.generate(
            self._encoded,
            [[*hint, *tokenizer.sot_sequence, tokenizer.no_timestamps]],
            beam_size=_BEAM,  # never sampled: the same sound gives the same report
            num_hypotheses=_BEAM,
            max_length=2 * min(_MOST_TOKENS, round(_TOKENS_PER_SECOND * (self._seconds + 2))),
            return_scores=True,
            return_no_speech_prob=True,
        )
        self.seems_blank = result.no_speech_prob > _BLANKS
        log_odds = np.multiply(result.scores, list(map(len, result.sequences_ids)))  # a score is the mean of its tokens
        odds = np.exp(log_odds - np.logaddexp.reduce(log_odds)).tolist()
        spoken = [[token for token in tokens if token < tokenizer.eot] for tokens in result.sequences_ids]
        texts = (tokenizer.decode(tokens).strip() for tokens in spoken)
        return sorted(map(Guess, texts, odds, spoken), key=_repeats_itself)

    def _timed(self, tokens: list[int], tokenizer: Any, doubt: float) -> list[Word]:
        """The model is asked again without the glossary, which therefore earns no confidence."""
        size = max(2, int(self._seconds * _FEATURES_PER_SECOND))
        (aligned,) = self._model.model.align(self._encoded, tokenizer.sot_sequence, [tokens], size)
        places, ticks = np.array(aligned.alignments).T
        starts = ticks[np.searchsorted(places, range(len(tokens) + 1)).clip(max=len(ticks) - 1)]
        seconds = np.maximum(starts / _TICKS_PER_SECOND - _LEAD_IN, 0)
        frames = (self._first + seconds * FRAMES_PER_SECOND).astype(int).tolist()
        odds = np.log(np.maximum(aligned.text_token_probs, 1e-9))
        words = []
        texts, groups = tokenizer.split_to_word_tokens(tokens)
        for text, group, end in zip(texts, groups, accumulate(map(len, groups)), strict=True):
            start, is_spoken = end - len(group), any(map(str.isalnum, text))
            confidence = max(float(odds[start:end].mean()) - doubt, LEAST_CONFIDENCE) if is_spoken else None
            words.append(Word(text, frames[start], frames[end], confidence, tokenizer.language_code))
        return words


def _repeats_itself(guess: Guess) -> bool:
    """At the end of a shortened window the model may start over. If it was said twice, the other guesses agree."""
    return bool(_SAID_TWICE.search(" ".join(re.findall(r"\w+", guess.text.lower()))))


def _is_echo(guess: str) -> bool:
    """Where it hears nothing that it knows, the model may recite the glossary."""
    entries = pairwise(_GLOSSARY.split(","))
    return guess.startswith("Gloss") or any(f"{first},{second}," in f" {guess}" for first, second in entries)


@lru_cache(maxsize=2)
def load(folder: str, device: str) -> Whisper:
    try:
        if device != "cpu":
            cuda.load_libraries()
        return Whisper(folder, device)
    except (RuntimeError, ValueError, OSError) as error:
        if "alloc" in str(error):
            raise
        fix = cuda.FIX if device != "cpu" else "delete its folder, and run `foreread doctor --fetch-model`"
        raise UnreadableError(GapReason.MISSING_TOOL, f"the speech model did not load ({error}); {fix}") from None
