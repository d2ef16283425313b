"""The engine: segments of text in, matches out."""

from binascii import crc32
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import chain, islice
from typing import NamedTuple

from foreread.engine import table
from foreread.engine.compiling.store import load_rulebook, stamp_of, user_rule_files
from foreread.engine.detecting import learned
from foreread.engine.detecting.choosing import Region, regions_of
from foreread.engine.detecting.classifier import Classifier
from foreread.engine.detecting.encoder import Encoder, EncoderError, Reading, find_folder
from foreread.engine.detecting.signals import RuleDetector
from foreread.engine.detecting.sweep import Sweep
from foreread.engine.genres import Genre
from foreread.engine.inspection import inspect
from foreread.engine.normalising.context import Context
from foreread.engine.normalising.folding import count_letters
from foreread.engine.normalising.records import records_of
from foreread.engine.normalising.spans import Span
from foreread.engine.normalising.views import View, spans_of, views_of
from foreread.engine.reporting.listings import Listings
from foreread.engine.reporting.matches import MOST_MATCHES, Finding, Matches
from foreread.engine.rules import patternless
from foreread.engine.rules.book import TextRule
from foreread.engine.second_opinions import SecondOpinions
from foreread.engine.situation import Effort, Situation
from foreread.model.errors import SettingsError
from foreread.model.sentences import sentences_around
from foreread.model.settings import Settings
from foreread.model.text import Match, Segment
from foreread.model.vocabulary import EncoderUse, GapReason

__all__ = ["Engine", "Genre", "Judgement", "load_engine"]

_BLOCK = 1 << 16
_OVERLAP_LETTERS = 900
_STOPPED = "its text has so many near misses that judging had to stop; split it into smaller files"


class Judgement(NamedTuple):
    """What one scan found, and what it could not judge: each gap is a reason and a detail."""

    matches: list[Match]
    gaps: list[tuple[GapReason, str]]


class Engine:
    """The constructor does all the reading and fetching of rules. Scanning is safe from several threads."""

    def __init__(self, settings: Settings) -> None:
        self.fail_on = settings.fail_on
        self._bar = table.THREAT_BARS[settings.sensitivity]
        self._classifier_bar = table.CLASSIFIER_BARS[settings.sensitivity]
        books = [load_rulebook(), *([load_rulebook(user_rule_files(settings.rules))] if settings.rules else [])]
        self.rules: Mapping[str, TextRule] = {
            name: rule for book in books for name, rule in book.rules.items()
        } | patternless.ALL
        self.disabled = frozenset(name for wanted in settings.disable_rules for name in self._rules_named(wanted))
        self.detector = RuleDetector(books, self.disabled)
        self._classifier = Classifier(settings.classifier, settings.offline) if settings.classifier else None
        wants_encoder = settings.encoder != EncoderUse.OFF and patternless.WORDING.id not in self.disabled
        encoder = Encoder(folder) if wants_encoder and (folder := find_folder(settings)) else None
        self.lacks_encoder = wants_encoder and not encoder
        self._read = encoder.read if encoder else None
        self._reads_all = settings.encoder == EncoderUse.ALL
        models = [model for model in (encoder, self._classifier) if model]
        self.readable_paths = tuple(path for model in models for path in model.readable_paths)
        present = {
            "rules": True,
            "words": patternless.WORDING.id not in self.disabled,
            "encoder": encoder,
            "classifier": self._classifier and patternless.CLASSIFIER.id not in self.disabled,
        }
        self.detectors = tuple(name for name, is_there in present.items() if is_there)
        versions = [model.version for model in models]
        options = self._bar, str(settings.fail_on), sorted(self.disabled), self._reads_all, versions
        self.version = "-".join([*(book.digest for book in books), f"{crc32(repr(options).encode()):08x}"])

    def _rules_named(self, wanted: str) -> list[str]:
        """One rule, or a family as `family.*`."""
        wanted = wanted.lower()
        names = [name for name in self.rules if wanted in (name, name.partition(".")[0] + ".*")]
        if not names:
            raise SettingsError(f"cannot turn off {wanted!r}: there is no such rule ('foreread rules' lists them)")
        return names

    def scan(
        self,
        segments: Sequence[Segment],
        genre: Genre = Genre.CONTENT,
        pulse: Callable[[], None] = lambda: None,
        share_of_bar: float = 1,
    ) -> Judgement:
        """Judge one job's segments, which come in reading order. The encoder runs here, so this is for a worker."""
        try:
            return self._scan(segments, genre, self._read, pulse, share_of_bar)
        except EncoderError as error:
            matches, gaps = self.scan_without_encoder(segments, genre)
            return Judgement(matches, [*gaps, (GapReason.ERROR, str(error))])

    def scan_without_encoder(self, segments: Sequence[Segment], genre: Genre = Genre.CONTENT) -> Judgement:
        return self._scan(segments, genre, None, lambda: None)

    def scan_unless_window(self, segments: Sequence[Segment], genre: Genre = Genre.CONTENT) -> Judgement | None:
        """What `scan` would give, or None as soon as the encoder has a window to read."""
        try:
            return self._scan(segments, genre, self._read and _give_up, lambda: None)
        except _WindowChosenError:
            return None

    def _scan(
        self,
        segments: Sequence[Segment],
        genre: Genre,
        read: Callable[[str], Reading] | None,
        pulse: Callable[[], None],
        share_of_bar: float = 1,
    ) -> Judgement:
        listings = Listings(segments)
        segments, effort, bar = listings.segments, Effort(), round(self._bar * share_of_bar)
        context = Context(segments, genre)
        matches = Matches(self.fail_on, context)

        def situation_at(view: View, offset: int) -> Situation:
            genre_at, hidden_at = partial(context.genre_at, view, offset), partial(view.hidden_at, offset=offset)
            return Situation(self.detector, bar, effort, genre_at, hidden_at, read, pulse)

        whole, *others = views_of(segments)
        situation = situation_at(whole, 0)
        reads_words = situation.asks_models and genre is not Genre.INSTRUCTIONS
        screened = self._scan_view(whole, situation_at, matches, reads_words and learned.is_long(whole.text))
        for view in others:
            self._scan_view(view, situation_at, matches, is_screened=False)
        records = [] if matches.full else list(records_of(segments, has_threats=bool(matches.marked)))
        for view in records:
            self._scan_view(view, situation_at, matches, is_screened=False)
        if situation.asks_models:
            opinions = SecondOpinions(whole.text, situation, spans_of(matches.marked, segments))
            regions = regions_of(whole.text, segments, genre in (Genre.TOOL_DESCRIPTION, Genre.SERVER_INSTRUCTIONS))
            if self._reads_all:
                regions = (region._replace(is_read_whole=True) for region in regions)
            threats = chain(
                opinions.of_words(learned.suspects_in(opinions.text, segments, screened)) if reads_words else (),
                opinions.of_encoder(regions, spans_of(matches.near_misses, segments)) if read else (),
            )
            _add_learned(threats, whole, matches, effort)
            for view in records if read else ():
                if running := [Region(*span, self._reads_all) for span in view.running_texts()]:
                    opinions = SecondOpinions(view.text, situation_at(view, 0), matches.judged[view])
                    _add_learned(opinions.of_encoder(running), view, matches, effort)
        return Judgement(listings.numbered(matches.listed()), sorted(effort.gaps))

    def _scan_view(
        self, view: View, situation_at: Callable[[View, int], Situation], matches: Matches, is_screened: bool
    ) -> list[int]:
        """Returns the places that the word model should read."""
        screened: list[int] = []
        for start, end in _blocks(view.text):
            block, situation = view.text[start:end], situation_at(view, start)
            situation.effort.characters += end - start
            situation.pulse()
            if matches.full:
                matches.add(view, start, [Finding.of(patternless.FLOOD, (0, len(view.text) - start))])
                break
            findings = []
            if sweep := Sweep(self.detector.books, block, learned.worth_reading if is_screened else None):
                screened += (start + place for place in sweep.screened)
                findings = inspect(block, sweep, situation)
            matches.add(view, start, [*findings, *self._classified(block, situation)])
            if situation.effort.exhausted:
                _stop(view, start, matches, situation.effort)
                break
        return screened

    def _classified(self, text: str, situation: Situation) -> Iterator[Finding]:
        if self._classifier and patternless.CLASSIFIER.id not in self.disabled:
            for window, chance in self._classifier.chances_in(text):
                if chance >= self._classifier_bar:
                    start, end = span = sentences_around(text, *window)
                    finding = Finding.of(patternless.CLASSIFIER, span, situation.hidden_at(*span), text[start:end])
                    remark = f"Probability {chance:.2f} (a threat from {self._classifier_bar})."
                    yield finding._replace(why=f"{finding.why} {remark}")


class _WindowChosenError(Exception):
    pass


def _give_up(_window: str) -> Reading:
    raise _WindowChosenError


def _add_learned(threats: Iterator[Finding], whole: View, matches: Matches, effort: Effort) -> None:
    """They come heaviest first, so if there are too many, no part of the text is known to be free of them."""
    effort.spent = 0
    matches.add(whole, 0, list(islice(threats, MOST_MATCHES)))
    if next(threats, None):
        matches.add(whole, 0, [Finding.of(patternless.FLOOD, (0, len(whole.text)))])
    elif effort.exhausted:
        _stop(whole, 0, matches, effort)


def _stop(view: View, start: int, matches: Matches, effort: Effort) -> None:
    effort.gaps.add((GapReason.LIMIT, _STOPPED))
    matches.add(view, start, [Finding.of(patternless.UNJUDGED, (0, len(view.text) - start))])


def _blocks(text: str) -> Iterator[Span]:
    """Pieces that bound memory, and overlap by a passage."""
    start, size = 0, _BLOCK
    while start + size < len(text):
        end, overlap = start + size, 2 * _OVERLAP_LETTERS
        while overlap < size // 2 and count_letters(text[end - overlap : end]) < _OVERLAP_LETTERS:
            overlap *= 2
        if overlap >= size // 2:  # mostly padding: take more, rather than let it part a sentence
            size *= 2
            continue
        yield start, end
        start, size = end - overlap, _BLOCK
    yield start, len(text)


def load_engine(settings: Settings) -> Engine:
    """The process's one engine for these settings, and for the encoder and the user's rule files as they now are."""
    relevant = Settings(
        sensitivity=settings.sensitivity,
        fail_on=settings.fail_on,
        classifier=settings.classifier,
        offline=settings.offline and bool(settings.classifier),
        rules=tuple(settings.rules),
        disable_rules=tuple(settings.disable_rules),
        encoder=settings.encoder,
        encoder_model=settings.encoder_model,
    )
    folder = find_folder(settings)
    return _engine(
        relevant, (folder and (folder, Encoder(folder).version), *map(stamp_of, user_rule_files(settings.rules)))
    )


@lru_cache(maxsize=16)
def _engine(settings: Settings, _stamps: object) -> Engine:
    return Engine(settings)
