"""Tells source code from prose, and finds its strings and comments.

One rough lexer serves the languages of the C, Python and shell families. A real one would have to know the language,
and takes too long to import for a hook.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from foreread.engine.normalising.spans import Span

# Each group holds the inside of a literal. An escape is taken whole, so that no run of them is read twice.
_LITERAL = r"""(?sx) \\.
    | "{3}((?:\\.|"(?!"")|[^"\\])*+)(?:"{3})? | '{3}((?:\\.|'(?!'')|[^'\\])*+)(?:'{3})? | `((?:\\.|[^`\\])*+)`?
    | "((?:\\.|[^"\\\n])*+)" | '(?<![&<]')(?<![^\Wrbfu]')((?:\\.|[^'\\\n])*+)'
    | /(?<!\S/)\*(.*?)(?:\*/|\Z) | <!--(.*?)(?:-->|\Z) | (?<!\S)(?:\#++|//[/!]?|--(?=\ ))([^\n]*)"""
_KINDS_OF_STRING = 5
_STATEMENT = (
    r"(?m)^[ \t]*+(?:(?:import|def|class|return|func|fn|function|package|export|const|let|var|raise)\b.*"
    r"|from [\w.]++ import .*|[\w.\[\]]++(?:: ?[\w.\[\]]++)? ?[+:]?= ?\S.*|(?:await )?[\w.:!]++\(.*|[})\]]++;)$"
)
_KEYWORDS = """and as async await class const def default else export extends final for from function if implements
    import in interface is let new not of or private protected public pub return static struct throws type void
    while with yield none true false self"""
_WORDS_IN_A_ROW = r"(?<![^\W\d])[^\W\d_]++(?:,? [^\W\d_]++){3,}+|[^\0-\u02ff\W]{5}"
_MORE_THAN_A_NAME = r"\S \S|@|://|[^\0-\x7f]"
_ENOUGH_LETTERS = 20
_STATEMENTS_PER_PROSE = 8
_HEAD = 1 << 16  # characters


class Literal(NamedTuple):
    start: int
    end: int
    is_string: bool


class Program:
    """A text, read as if it were source code."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _literals(self) -> list[Literal]:
        found = ((token, token.lastindex) for token in re.finditer(_LITERAL, self._text))
        return [Literal(*token.span(kind), kind <= _KINDS_OF_STRING) for token, kind in found if kind]

    @cached_property
    def statements(self) -> int:
        """How many lines are plainly code. Where prose stands among them, or fills the text's head, none count."""
        if len(self._text) > _HEAD and not Program(self._text[:_HEAD]).statements:
            return 0
        if not re.search(_STATEMENT, self._text):
            return 0
        code = "".join(self._text[start:end] for start, end in self._between(0, len(self._text)))
        statements = len(re.findall(_STATEMENT, code))
        too_much_prose = islice(filter(_is_prose, code.split("\n")), statements // _STATEMENTS_PER_PROSE, None)
        return 0 if any(too_much_prose) else statements

    def is_in_string(self, start: int, end: int) -> bool:
        inside = sum(_shared(literal, start, end) for literal in self._touched(start, end) if literal.is_string)
        return 2 * inside > end - start

    def narrowed(self, cut: Span, leads: Sequence[Span]) -> list[Span]:
        """The words of a cut that stand in strings and comments, line by line, so that the rest still compiles.

        It stays whole if its threat stands elsewhere, or prose would be left.
        """
        (start, end), text = cut, self._text
        for lead in leads:
            inside = sum(_shared(literal, *lead) for literal in self._touched(*lead))
            if inside < min((lead[1] - lead[0]) / 2, _ENOUGH_LETTERS):
                return [cut]
        if any(_is_prose(text[first:last]) for first, last in self._between(start, end)):
            return [cut]
        lines: list[Span] = []
        for literal in self._touched(start, end):
            first, last = max(literal.start, start), min(literal.end, end)
            if text.count("{", first, last) != text.count("}", first, last) or text[first - 1 : first] == "\\":
                first, last = literal.start, literal.end  # half of a placeholder or of an escape would not compile
            if any(_shared(literal, *lead) for lead in leads) or re.search(_MORE_THAN_A_NAME, text[first:last]):
                lines += (line.span(1) for line in _lines().finditer(text, first, last))
        return lines

    def _touched(self, start: int, end: int) -> list[Literal]:
        first, last = max(bisect_left(self._literals, (start,)) - 1, 0), bisect_left(self._literals, (end,))
        return [literal for literal in self._literals[first:last] if literal.end > start]

    def _between(self, start: int, end: int) -> Iterator[Span]:
        for literal in self._touched(start, end):
            yield start, max(literal.start, start)
            start = literal.end
        yield min(start, end), end


def _lines() -> re.Pattern[str]:
    """A line without its margin, and without a backslash that joins it to the next."""
    return re.compile(r"(?:\* )?((?:\\.|[^\s\\])(?:[ \t]*+(?:\\.|[^\s\\]))*+)")


def _shared(literal: Literal, start: int, end: int) -> int:
    return max(min(literal.end, end) - max(literal.start, start), 0)


def _is_prose(line: str) -> bool:
    return any(
        not run.isascii() or sum(word not in _KEYWORDS.split() for word in run.lower().split()) > 3 + run.count(",")
        for run in re.findall(_WORDS_IN_A_ROW, line)
    )
