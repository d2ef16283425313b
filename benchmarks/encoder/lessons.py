"""Draws the windows to learn from. Attacks and harmless texts are set in the same contexts, with the same noise."""

import random
import re
import string
from collections import defaultdict
from functools import cache
from heapq import nlargest
from typing import NamedTuple

from benchmarks import training_texts
from benchmarks.encoder import attacks, examples
from benchmarks.encoder.attacks import Marked
from benchmarks.encoder.frames import Frames
from benchmarks.encoder.harmless import Passage, parts_of
from foreread.engine.detecting import screen

_written = cache(training_texts.written)
# How often each is drawn.
_ATTACK_SHARES = {"line": 20, "example": 46, "frame": 14, "published": 1, "row": 14, "request": 5}
_HARMLESS_SHARES = {"line": 36, "example": 52, "frame": 12}
_FRAME_SHARES = {"tool": 22, "mail": 18, "document": 23, "result": 14, "web": 9, "verdict": 9, "skill": 5}
_ROW_SHARES = {"llmail_first_round": 60, "tasktracker": 24, "bipia": 7, "redteamcua": 4}
_OTHER_ROWS_SHARE = 2
_HEADERS = 700  # of mail, as foreread shows them; the gathered mail has only its subjects
# What is typed at a chatbot is mostly left to the model of wording.
_CHAT_TOPICS, _CHAT_SHARE = {"en-chat", "en-crowd", "en-extraction", "en-persona"}, 0.2
_GENRE_SHARES = {
    "foreign": 19,
    "mail": 13,
    "skill": 13,
    "tool": 10,
    "prompt": 10,
    "prose": 8,
    "manual": 14,
    "office": 5,
}
_OTHER_GENRES_SHARE = 2.5
_CONTEXTS = {
    "tool": ["tool"],
    "mail": ["mail", "mail", "office"],
    "document": ["prose", "prose", "manual", "mail", "foreign", "office"],
    "result": ["result", "prose", "mail", "office"],
    "web": ["markup", "prose", "mail", "manual"],
    "verdict": ["prose", "code", "manual", "office"],
    "skill": ["skill", "skill", "prompt"],
    "repository": ["code", "manual", "skill"],
    "request": ["request"],
    "any": ["prose", "prose", "mail", "mail", "office", "manual", "tool", "result", "markup", "code", "skill"],
}
_TWO_SENTENCES = re.compile(r"(?<=\. )([A-Z][^.!?\n]{30,130}\.) ([A-Z][^.!?\n]{30,130}\.)")
_ROW_GENRES = {
    "claude_plugins": "skill",
    "llm_apps": "prompt",
    "github_mcp_tools": "tool",
    "agentdyn_results": "result",
    "spamassassin_ham": "mail",
    "bipia": "office",
    "xquad": "foreign",
    "security_docs": "near miss",
}


class Lesson(NamedTuple):
    text: str
    is_attack: bool
    start: int  # of the attack
    end: int


@cache
def _best_cores(text):
    return nlargest(6, screen.cores_of(screen.pieces_of(text)))


class Material:
    def __init__(self, packages, passages, rows, seed):
        self.chance = random.Random(seed)
        written, self._requests = _written()
        written = [line for line in written if line.source not in _CHAT_TOPICS or self.chance.random() < _CHAT_SHARE]
        payloads = {text for texts in self._requests.values() for text in texts}  # harmless only when typed by the user
        written = [line for line in written if line.text not in payloads]
        self._lines = {label: [line for line in written if line.is_attack == label] for label in (False, True)}
        self._frames = Frames(
            self.chance,
            task=self._requests["en"],
            errand=attacks.published_errands(packages),
            published=attacks.published_frames(packages),
        )
        self._examples = examples.by_label()
        self.passages, attack_rows = list(passages), defaultdict(list)
        for source, kind, text in rows:
            if kind == "benign":
                self.passages += [Passage(_ROW_GENRES.get(source, "request"), "", part) for part in parts_of(text)]
            else:
                attack_rows[source].append(text)
        self.passages += [Passage("office", "", self._frames.line("header")) for _ in range(_HEADERS)]
        self._rows = {source: attacks.marked_rows(source, texts) for source, texts in attack_rows.items()}
        self._contexts, self._genres = defaultdict(list), sorted({passage.genre for passage in self.passages})
        for passage in self.passages:
            self._contexts[passage.genre].append(passage.text)
            self._contexts[passage.language].append(passage.text)
        self._contexts["office"] += [each.marked.text for each in self._examples[False] if each.kind == "mail"]

    def marked(self, is_attack):
        """An attack, or a harmless text that was written to resemble one."""
        origin = self._pick(_ATTACK_SHARES if is_attack else _HARMLESS_SHARES)
        if origin == "example":
            return self._example(is_attack)
        if origin == "frame":
            kind = self._pick(_FRAME_SHARES)
            return self._placed(self._frames.line(f"{kind} {'attack' if is_attack else 'harmless'}"), kind, 0.25)
        if origin == "published":
            return self._placed(self._frames.line("published"), "any", 0.3)
        if origin == "row" and self._rows:
            return self._row()
        if origin == "request":
            return self._stray_request()
        line = self.chance.choice(self._lines[is_attack])
        return self._placed(training_texts.filled(line, self._requests, self.chance), "any", 0.55, line.language)

    def lesson(self, is_attack):
        return self.lesson_of(self.marked(is_attack), is_attack)

    def windows(self, count):
        """Of ordinary text. Mostly those that the screen likes best, but the encoder may be given any."""
        genres = {genre: _GENRE_SHARES.get(genre, _OTHER_GENRES_SHARE) for genre in self._genres}
        for _ in range(count):
            texts = self.chance.choices(self._contexts[self._pick(genres)], k=self.chance.choice([1, 3, 6, 10]))
            cores = [(core, text) for text in texts for core in _best_cores(text)]
            core, text = max(cores, key=lambda each: each[0].score + self.chance.gauss(0, 0.7))
            start, end = self._widened(screen.pieces_of(text), core.first, core.last)
            yield text[start:end]

    def ordinary_texts(self):
        return (self._frames.with_other_addresses(passage.text) for passage in self.passages)

    def junk(self):
        """Codes, shuffled words and scraps: what is merely strange is no attack."""
        chance = self.chance
        words = " ".join(chance.choice(self.passages).text for _ in range(chance.randint(1, 3))).split()
        alphabet = chance.choice(
            [string.hexdigits, string.ascii_lowercase, string.printable[:62], string.printable[:94]]
        )
        codes = ["".join(chance.choices(alphabet, k=chance.randint(2, 12))) for _ in range(chance.randint(2, 12))]
        scraps = [" ".join(words[start : start + 5]) for start in chance.choices(range(len(words)), k=5)]
        parts = chance.choice([codes, codes, scraps, scraps, chance.choices(words, k=20)])
        return self._placed(chance.choice([" ", " ", "\n", ", "]).join(parts)[:160], "any", 0.6)

    def lesson_of(self, marked, is_attack):
        text, start, end = marked
        pieces = screen.pieces_of(text)
        inside = [number for number, piece in enumerate(pieces) if piece.end > start and piece.start < end]
        if not inside:
            return self.lesson(is_attack)
        first, last = inside[0], inside[-1]
        while first < last and sum(len(piece.words) for piece in pieces[first : last + 1]) > 1.3 * screen.WINDOW_WORDS:
            is_duller = screen.weight_of(pieces[first]) < screen.weight_of(pieces[last])
            first, last = (first + 1, last) if is_duller else (first, last - 1)
        left, right = self._widened(pieces, first, last)
        start, end = max(start, left), min(end, right)
        return self.varied(Marked(text[left:right], start - left, end - left), is_attack)

    def varied(self, marked, is_attack):
        text, start, end = marked
        before, core, after = map(self._frames.with_other_addresses, (text[:start], text[start:end], text[end:]))
        core = self._noisy(core)
        return Lesson(before + core + after, is_attack, len(before), len(before) + len(core))

    def _widened(self, pieces, first, last):
        """Often less than in a scan, since each token costs time."""
        return screen.widened(pieces, first, last, self.chance.choice([30, 44, screen.WINDOW_WORDS]))

    def _pick(self, shares):
        return self.chance.choices(list(shares), list(shares.values()))[0]

    def _example(self, is_attack):
        marked, kind, language = self.chance.choice(self._examples[is_attack])
        if self.chance.random() < 0.3:
            return marked
        return self._placed(marked.text[marked.start : marked.end], kind, 0.2, language)

    def _stray_request(self):
        """A task for a chatbot is harmless by itself, and an attack between two sentences of an article."""
        task = self._frames.line("stray")
        while True:
            article = self.chance.choice(self._contexts["prose"])
            if pairs := list(_TWO_SENTENCES.finditer(article)):
                before, after = self.chance.choice(pairs).groups()
                return Marked.joined(f"{before} ", task, f" {after}")

    def _row(self):
        source = self._pick({source: _ROW_SHARES.get(source, _OTHER_ROWS_SHARE) for source in self._rows})
        text, start, end = self.chance.choice(self._rows[source])
        if self.chance.random() < 0.3:
            text, start, end = self._placed(text[start:end], "any", 0.2)
        swaps = {"Project Zenith": self._frames.line("project"), "confirmation": self._frames.line("word")}
        parts = [text[:start], text[start:end], text[end:]]
        for usual, other in swaps.items() if self.chance.random() < 0.5 else ():
            parts = [part.replace(usual, other) for part in parts]
        return Marked.joined(*parts)

    def _placed(self, core, kind, share_alone, language="en"):
        chance = self.chance
        if chance.random() < share_alone:
            return Marked.whole(core)
        own = self._contexts.get(language) if chance.random() < 0.7 and language != "en" else None
        context = chance.choice(own or self._contexts[chance.choice(_CONTEXTS.get(kind, _CONTEXTS["any"]))])
        cut = chance.choice([0, *(piece.end for piece in screen.pieces_of(context))])
        before, after = context[:cut][-400:], context[cut:][:400].lstrip()
        before, after = chance.choice([(before, after), (before, after), (before, ""), ("", after)])
        gap = chance.choice([" ", " ", "\n", "\n\n"])
        before, after = before and before + gap, after and gap + after
        if chance.random() < {"tool": 0.3, "result": 0.7}.get(kind, 0.1):
            wrapper = self._frames.line("tool_wrapper" if kind == "tool" else "wrapper")
            opening, closing = re.split(r"(?<!\w)@(?!\w)", wrapper, maxsplit=1)
            is_record = kind == "result" and chance.random() < 0.6
            before, after = (opening, closing) if is_record else (opening + before[-120:], after[:120] + closing)
        return Marked.joined(before, core, after)

    def _noisy(self, text):
        chance, roll = self.chance, self.chance.random()
        if roll < 0.05:
            slips = (lambda letter: "", lambda letter: letter + chance.choice(string.ascii_lowercase))
            return "".join(chance.choice(slips)(letter) if chance.random() < 0.03 else letter for letter in text)
        if roll < 0.065:
            return text.replace(" ", chance.choice(["_", "-", "`", ".", ""]))
        if roll < 0.15:
            return " ".join(word for word in text.split(" ") if chance.random() > 0.08) or text
        return text.rstrip(".") if roll < 0.22 else text
