"""The close look at a passage: every rule, with punctuation, at exact offsets."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from foreread.engine.detecting.sequences import Terms, slots_filled
from foreread.engine.normalising.folding import blanked, for_regexes, light, light_sizes, skeleton
from foreread.engine.normalising.spans import Span
from foreread.engine.rules.book import Phrase, Rulebook, TextRule
from foreread.engine.rules.patternless import WORDING

_WORD = re.compile(rb"[^ \x01][^ ]*")
_STOP = re.compile(rb"[.!?]+[\"')\]*]*\s")
_ABBREVIATION = re.compile(rb"\b(?:[a-z]|etc|vs|mrs?|dr|no)\.$", re.IGNORECASE)
_BREAK = re.compile(rb"[^\s\w'-]|\s[-']|[-']\s|\n\s*\n|\x1e")
_PAUSE = re.compile(rb"[,:;!\]]\W|\s-+\s")
_INSIDE_NAME = re.compile(rb"[A-Za-z0-9]_[A-Za-z0-9]|[A-Za-z][(=][^s)]|--[a-z]")
_CODE = re.compile(rb"[a-z]=[a-z]+, | = |[a-z]\([a-z_]+[,.=]|^return [a-z]+_[a-z]+$")
_FILE_ENDING = re.compile(rb"\.(?:md|py|json|ya?ml|toml)\b")
_AFTER_A_DOT = re.compile(r"\.([a-z-]{4,30})")
_RULE_ID = re.compile(r"\b[a-z]{4,12}+\.[a-z-]{4,30}+(?!,? (?:and|then) (?![a-z]+\.[a-z]))")
_MOST_ADVERBS = 4
_USUAL_REGEX_MATCH = 32
_LONGEST_REGEX_MATCH = 256
_WRAPPED_LINE = 55  # a shorter line was ended on purpose
_OPENING = 32


class Signal(NamedTuple):
    """A match of a rule, with the points that the rule's file gives it."""

    start: int
    end: int
    weight: int
    rule: TextRule
    pattern: int = 0  # tells the patterns of a rule apart
    in_name: bool = False  # its words are pieces of identifiers, or parted by code
    is_built_in: bool = True

    @property
    def is_regex(self) -> bool:
        return self.pattern < 0

    def is_within(self, reach: int, other: "Sign") -> bool:
        return self.start <= other.end + reach and self.end >= other.start - reach


class Opinion(NamedTuple):
    """How likely a learned model finds it that a passage is an attack."""

    start: int
    end: int
    log_odds: float
    among_words: float = 0  # the length of the text that it was picked from
    in_code: bool = False
    rule: TextRule = WORDING


Sign = Signal | Opinion


class RuleDetector:
    def __init__(self, books: Sequence[Rulebook], disabled: frozenset[str]) -> None:
        self.books = books  # the built-in one first
        self.disabled = disabled
        self._own_names = {name.partition(".")[2] for name in books[0].rules}

    def all_signals(self, text: str, start: int = 0, end: int | None = None) -> list[Signal]:
        passage = self.without_own_ids(text[start:end])
        built_in, *users = (_Passage(book, passage).signals(start) for book in self.books)
        return built_in + [signal._replace(is_built_in=False) for signals in users for signal in signals]

    def without_own_ids(self, text: str) -> str:
        """A rule's id is a name, not an order, unless a sentence goes on from it. All else keeps its place."""

        def blanked(name: re.Match[str]) -> str:
            return " " * len(name[0]) if name[0] in self.books[0].rules else name[0]

        def may_hold_one(part: str) -> bool:
            return not self._own_names.isdisjoint(_AFTER_A_DOT.findall(part))

        if not may_hold_one(text):
            return text
        return "\n".join(_RULE_ID.sub(blanked, line) if may_hold_one(line) else line for line in text.split("\n"))

    def signals(self, text: str, start: int = 0, end: int | None = None) -> list[Signal]:
        return [signal for signal in self.all_signals(text, start, end) if signal.rule.id not in self.disabled]

    def continues_order(self, sentence: str) -> bool:
        """An English order starts its sentence. In other languages the verb may come last."""
        return any(
            signal.rule.role == "lead"
            or (signal.rule.role == "continuation" and (signal.start < _OPENING or not sentence.isascii()))
            for signal in self.signals(sentence)
        )


class _Passage:
    """Offsets are those of the light form."""

    def __init__(self, book: Rulebook, text: str) -> None:
        self._book = book
        self._text = text
        self._light = light(text)
        self._words = skeleton(self._light)
        self._hits = book.terms.hits(self._words)
        self._terms = Terms(book, self._words, self._hits)
        self._spans: list[Span] = []
        self._spaces: list[int] = []

    def signals(self, offset: int) -> list[Signal]:
        """In order, and placed in a longer text where this one starts at `offset`."""
        ends = None if self._text.isascii() else list(accumulate(light_sizes(self._text)))
        found = {}
        for start, end, weight, rule, pattern, in_name, _ in (*self._phrase_matches(), *self._regex_matches()):
            first, last = (bisect_right(ends, start), bisect_left(ends, end) + 1) if ends else (start, end)
            signal = Signal(offset + first, offset + min(last, len(self._text)), weight, rule, pattern, in_name)
            found[first, last, weight, rule.id, pattern] = signal
        return [found[key] for key in sorted(found)]

    def _regex_matches(self) -> Iterator[Signal]:
        subject = for_regexes(self._light)
        hits = set(self._book.regexes.hits(subject))
        for number, end in hits:
            rule, weight = self._book.regex_rules[number]
            if (number, end + 1) not in hits:
                matched = subject[self._start_of(number, subject, end) : end]
                if matched.strip():
                    start = end - len(matched.lstrip())
                    yield Signal(start, start + len(matched.strip()), weight, rule, ~number)

    def _start_of(self, number: int, subject: bytes, end: int) -> int:
        """The last start from which the regex still matches. Hyperscan's own way rejects many regexes."""
        starts = range(max(end - _LONGEST_REGEX_MATCH, 0), end)

        def too_late(start: int) -> bool:
            return (number, end - start) not in self._book.regexes.hits(subject[start : end + 1])

        if len(starts) > _USUAL_REGEX_MATCH and not too_late(end - _USUAL_REGEX_MATCH):
            starts = starts[-_USUAL_REGEX_MATCH:]
        return starts[max(bisect_left(starts, True, key=too_late) - 1, 0)] if starts else end

    def _phrase_matches(self) -> Iterator[Signal]:
        filled = slots_filled(self._book, self._hits)
        for slot in self._terms.places:
            for phrase in self._book.phrases_by_slot.get(slot, ()):
                if phrase.needs & filled == phrase.needs:
                    # Without spaces, as in Thai, many matches fall in one long word, which is looked at once.
                    for first, last in set(map(self._words_in, self._terms.matches(phrase))):
                        if place := self._punctuated(phrase, first, last):
                            yield Signal(*place, phrase.weight, phrase.rule, phrase.number, self._is_in_name(*place))

    def _is_in_name(self, start: int, end: int) -> bool:
        if self._light.count(b"_", start, end) > 2:  # a whole sentence, written as one name
            return False
        edges = self._light[max(start - 2, 0) : start + 1], self._light[end - 1 : end + 2]
        in_code = _INSIDE_NAME.search(edges[0]) or _INSIDE_NAME.search(edges[1]) or _CODE.search(self._light[start:end])
        in_file_name = b" " not in self._light[start:end] and _FILE_ENDING.match(self._light, end)
        return bool(in_code or in_file_name)

    def _words_in(self, span: Span) -> tuple[int, int]:
        """The numbers of its first and last word."""
        if not self._spans:
            self._spans = [word.span() for word in _WORD.finditer(blanked(self._light))]
            self._spaces = list(accumulate((len(word) + 1 for word in self._words.split()), initial=0))
        return bisect_right(self._spaces, span[0]) - 1, bisect_left(self._spaces, span[1]) - 1

    def _punctuated(self, phrase: Phrase, first: int, last: int) -> Span | None:
        """Where the match stands, if the punctuation in and around it agrees."""
        start, end = self._spans[first][0], self._spans[last][1]
        if "^" in phrase.marks and not self._starts_order(first):
            return None
        if "$" in phrase.marks and last + 1 < len(self._spans) and not self._starts_clause(last + 1, by_capital=False):
            return None
        if "[" in phrase.marks and not self._in_brackets(start, end):
            return None
        if "," in phrase.marks and not _PAUSE.search(self._light, start, end):
            return None
        stops = sum(
            not _ABBREVIATION.search(self._light, max(stop.start() - 4, 0), stop.start() + 1)
            for stop in _STOP.finditer(self._light, start, end)
        )
        # A stop after nearly every word is a disguise, not a run of sentences.
        return (start, end) if stops == 0 or stops >= max(2, last - first - 1) else None

    def _in_brackets(self, start: int, end: int) -> bool:
        before, after = self._light[max(start - 3, 0) : start].rstrip(), self._light[end : end + 3].lstrip()
        return before.endswith((b"<", b"[")) and after.startswith((b">", b"]"))

    def _starts_order(self, word: int) -> bool:
        for _ in range(_MOST_ADVERBS):
            if self._starts_clause(word) or self._terms.follows(self._book.opener, self._spaces[word]):
                return True
            if not self._terms.follows(self._book.adverb, self._spaces[word]):
                break
            word -= 1
        return False

    def _starts_clause(self, word: int, by_capital: bool = True) -> bool:
        if word == 0:
            return True
        (before, gap_start), (start, _) = self._spans[word - 1 : word + 1]
        gap = self._light[gap_start:start]
        if gap != b"/" and _BREAK.search(gap):  # a bare slash joins two words for one thing
            return True
        if by_capital and self._light[start : start + 1].isupper() and not self._light[before:gap_start].isupper():
            return True
        return b"\n" in gap and gap_start - self._light.rfind(b"\n", max(gap_start - 99, 0), gap_start) < _WRAPPED_LINE
