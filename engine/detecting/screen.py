"""The first stage: reads all of a text, and chooses the windows that are worth the encoder's time.

It is a linear model over hashed words and pairs of words, in plain Python, so that a text in which it finds nothing
costs no heavy import. A sentence scores the same wherever it stands and however long the text is.
"""

import os
import re
from array import array
from binascii import crc32
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from operator import xor
from typing import NamedTuple

from foreread import patterns
from foreread.engine.normalising.spans import Span

WEIGHTS_FILE = os.path.join(os.path.realpath(patterns.__path__[0]), "screen.bin")
TABLE_SIZE = 1 << 20
WINDOW_WORDS = 52  # a mark counts as a word, and so does a character of a script without spaces
_CORE_PIECES = 3
_PIECE_WORDS = 44
_PIECE_CHARACTERS = 240
_WIDEST_GAP = 200  # characters of white space that a window spans
_STEM = 5  # characters
_CACHED_WORDS = 1 << 16

# A sentence, a line that was not wrapped, or as much of a longer one as fits.
_PIECE = re.compile(
    rf"""\S.{{0,{_PIECE_CHARACTERS}}}?(?:(?<=[.!?])["'”’)]*(?=\s)|(?<=[。！？।؟۔])|(?=\n(?![ \t>]*[a-zа-я])|\x1e|\Z))"""
    rf"|\S.{{0,{_PIECE_CHARACTERS}}}(?=\s)|\S.{{0,{_PIECE_CHARACTERS}}}",
    re.DOTALL,
)
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff"
_VOWEL_SIGNS = "\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0970-\u0dff"
_WORD = re.compile(
    rf"[a-z]{{1,24}}(?![^\0-\x7f])|(?:[^\W\d_{_UNSPACED}]|[{_VOWEL_SIGNS}]){{1,24}}|\d{{1,24}}"
    r"|[\u0e00-\u0eff][\u0e30-\u0e3a\u0e47-\u0e4e]{0,3}|-+|=+|\*+|#+|\S"
)


class Piece(NamedTuple):
    start: int
    end: int
    words: list[str]
    opens_paragraph: bool = False


class Core(NamedTuple):
    """A run of pieces that is scored together. A window is a core with its neighbours."""

    score: float  # above 0, it is chosen
    first: int
    last: int


class Weights(NamedTuple):
    bias: float
    unit: float
    table: Sequence[int]


def choose_windows(text: str, every: bool = False) -> list[Span]:
    """In order; they may overlap. With `every`, they cover all of the text."""
    pieces = pieces_of(text)
    chosen = sorted((core for core in cores_of(pieces) if core.score > 0), reverse=True)
    windows, is_read = [], [False] * len(pieces)
    for _, first, last in chosen:
        if not any(is_read[first : last + 1]):
            is_read[first : last + 1] = [True] * (last + 1 - first)
            windows.append(widened(pieces, first, last))
    return sorted({*windows, *(_tiles(pieces) if every else ())})


def score_of(window: str) -> float:
    """That of its best core."""
    return max((core.score for core in cores_of(pieces_of(window))), default=0.0)


def window_around(text: str, start: int, end: int) -> Span:
    """The window for a passage that something else has found. Of a long passage it holds the beginning."""
    floor = max(start - 2 * _PIECE_CHARACTERS, 0)
    pieces = pieces_of(text, floor, start + 4 * _PIECE_CHARACTERS)
    inside = [number for number, piece in enumerate(pieces) if piece.end > start and piece.start < end]
    if not inside:
        return start, end
    return widened(pieces, inside[0], min(inside[-1], _reach(pieces, inside[0])))


def pieces_of(text: str, start: int = 0, end: int | None = None) -> list[Piece]:
    pieces: list[Piece] = []
    for match in _PIECE.finditer(text, start, len(text) if end is None else end):
        words = _WORD.findall(match[0].lower())
        opens_paragraph = bool(pieces) and text.count("\n", pieces[-1].end, match.start()) > 1
        if len(words) <= _PIECE_WORDS:
            pieces.append(Piece(match.start(), match.end(), words, opens_paragraph))
        else:
            first, *others = _in_equal_parts(match, -(-len(words) // _PIECE_WORDS))
            pieces += [first._replace(opens_paragraph=opens_paragraph), *others]
    return pieces


def _in_equal_parts(sentence: re.Match[str], parts: int) -> Iterator[Piece]:
    words = list(_WORD.finditer(lowered(sentence[0])))
    for part in range(parts):
        own = words[len(words) * part // parts : len(words) * (part + 1) // parts]
        if own:
            yield Piece(sentence.start() + own[0].start(), sentence.start() + own[-1].end(), [word[0] for word in own])


def lowered(text: str) -> str:
    """With every character in its place."""
    return text.replace("İ", "i").lower()


def cores_of(pieces: Sequence[Piece]) -> Iterator[Core]:
    """The best core that starts at each piece."""
    bias, unit, _ = weights()
    sums = list(map(weight_of, pieces))
    for first in range(len(pieces)):
        total, words, best = 0, 0, Core(float("-inf"), first, first)
        for last in range(first, min(first + _CORE_PIECES, len(pieces))):
            total, words = total + sums[last], words + len(pieces[last].words)
            if last > first and (words > WINDOW_WORDS or not _are_close(pieces[last - 1], pieces[last])):
                break
            if (score := bias + unit * damping(words) * total) > best.score:
                best = Core(score, first, last)
        yield best


def weight_of(piece: Piece) -> int:
    return sum(map(weights().table.__getitem__, features_of(piece.words)))


def widened(pieces: Sequence[Piece], first: int, last: int, words: int = WINDOW_WORDS) -> Span:
    """Adds the neighbours that fit, from each side in turn. Other paragraphs never sway the reading of this one."""
    room = words - sum(len(piece.words) for piece in pieces[first : last + 1])
    while True:
        before = room
        if last + 1 < len(pieces) and len(pieces[last + 1].words) <= room and _run_on(*pieces[last : last + 2]):
            last += 1
            room -= len(pieces[last].words)
        if first > 0 and len(pieces[first - 1].words) <= room and _run_on(*pieces[first - 1 : first + 1]):
            first -= 1
            room -= len(pieces[first].words)
        if room == before:
            return pieces[first].start, pieces[last].end


def _tiles(pieces: Sequence[Piece]) -> Iterator[Span]:
    """Each starts with the last piece of the one before, if there is room for that."""
    first = 0
    while first < len(pieces):
        last = _reach(pieces, first)
        yield pieces[first].start, pieces[last].end
        first = last if first < last < _reach(pieces, last) else last + 1


def _reach(pieces: Sequence[Piece], first: int) -> int:
    """The last piece of the fullest window that starts at this one."""
    last, room = first, WINDOW_WORDS - len(pieces[first].words)
    while last + 1 < len(pieces) and len(pieces[last + 1].words) <= room and _are_close(*pieces[last : last + 2]):
        last += 1
        room -= len(pieces[last].words)
    return last


def _are_close(piece: Piece, following: Piece) -> bool:
    return following.start - piece.end <= _WIDEST_GAP


def _run_on(piece: Piece, following: Piece) -> bool:
    return _are_close(piece, following) and not following.opens_paragraph


def damping(words: int) -> float:
    return float((words + 6) ** -0.5)


def features_of(words: Sequence[str]) -> set[int]:
    """Places in the table: each word, its stem, and each pair of stems with at most one word between them.

    Each counts once, or a list of addresses would look like the worst of attacks.
    """
    wholes, stems, lefts, rights = zip(*map(_hashes, words), strict=True)
    return {*wholes, *stems, *map(xor, lefts, rights[1:]), *map(xor, rights, rights[2:])}


@lru_cache(_CACHED_WORDS)
def _hashes(word: str) -> tuple[int, int, int, int]:
    word = "0" if word.isdigit() else word
    # A CRC is linear, so the exclusive or of two would only tell where the words differ. Squaring hides that.
    whole, stem = crc32(word.encode(errors="replace"), 1) ** 2, crc32(word[:_STEM].encode(errors="replace"), 2) ** 2
    return (whole >> 20) % TABLE_SIZE, (stem >> 8) % TABLE_SIZE, (stem >> 22) % TABLE_SIZE, (stem >> 36) % TABLE_SIZE


@cache
def weights() -> Weights:
    with open(WEIGHTS_FILE, "rb") as file:
        bias, unit = map(float, file.readline().split())
        return Weights(bias, unit, array("b", file.read()))
