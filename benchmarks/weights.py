"""Fits the curves of engine/table.py that weigh the encoder and the word model against the rules. Needs SciPy.

    python -m benchmarks.weights ROWS.jsonl...

The rows ({text, label, source, kind}) must be ones that the encoder was not trained on. A text scores as its heaviest
passage. The curves are fitted by logistic regression, with the rules' points as they are, and then moved until the
false alarms are as few as wanted.
"""

import argparse
import json
from collections import Counter
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from foreread.engine import passages, second_opinions, table, weighing
from foreread.engine.core import Engine
from foreread.model.settings import Settings
from foreread.model.text import Segment
from foreread.model.vocabulary import Sensitivity, Severity

BAR = table.THREAT_BARS[Sensitivity.BALANCED]
ENCODER_KNOTS, WORDS_KNOTS = (-9, -5, -2, 0, 3, 7), (-3, -1, 2, 5)
_POINTS_PER_ODDS = 15
_HARMLESS_WEIGHT = 6
_SUREST = 42  # points between the last two knots, which count only where a genre takes some away
_LEVEL = 1000  # points that no limit on doubt takes away
_NEAR_ATTACKS = {"skill", "prompt", "code", "readme", "tool", "hard_negative", "near_miss", "user_input", "question"}


class Passage(NamedTuple):
    row: int
    rules: int  # the points of their signs
    others: int  # its score, less those and the models'
    share: float  # of the sum that counts
    least: int
    encoder: float
    words: float


def passages_of(rows):
    """Each passage that the encoder is asked about, and for each row whether the rules decide it alone."""
    engine, asked, found, decided = Engine(Settings()), {}, [], []

    def noting(evidence, bar):
        """What the encoder has a say in is no threat here, so that nothing is cut before it is read."""
        score = weighing.weigh(evidence, bar)
        if evidence.encoder:
            asked[evidence.lead[:2], evidence.lead.rule.id, evidence.encoder[:3]] = evidence
        return score._replace(severity=Severity.MEDIUM) if evidence.encoder else score

    with (
        patch.object(passages, "weigh", noting),
        patch.object(second_opinions, "weigh", noting),
        patch.multiple(table, ENCODER=((0, _LEVEL),), WORDS=((0, 0),), SHARED_WITH_RULES=0, MOST_MODELS=_LEVEL),
    ):
        for number, row in enumerate(rows):
            matches = engine.scan([Segment(row["text"])]).matches
            decided.append(any(match.severity.reaches(Severity.HIGH) for match in matches))
            found += (_passage(number, evidence) for evidence in asked.values())
            asked.clear()
    return found, np.array(decided)


def _passage(row, evidence):
    share = 1 - table.QUOTED_SHARE * bool(evidence.excuse)
    least = -table.MOST_DOUBT * weighing.may_be_a_prompt(evidence)
    words = (
        evidence.words.log_odds if evidence.words and table.WORDS_BY_GENRE.get(evidence.genre, 1) else WORDS_KNOTS[0]
    )
    rules = sum(points for points, _ in weighing.sign_terms(evidence))
    others = round(weighing.weigh(evidence, BAR).total - share * (_LEVEL + rules))
    return Passage(row, rules, others, share, least, evidence.encoder.log_odds, words)


class Scores:
    def __init__(self, found, decided):
        self._passages, self._decided = Passage(*map(np.array, zip(*found, strict=True))), decided

    def of(self, encoder, words, shared):
        each = self._passages
        models = np.interp(each.encoder, ENCODER_KNOTS, encoder) + np.interp(each.words, WORDS_KNOTS, words)
        scores = np.where(self._decided, 2.0 * BAR, -BAR)
        models = np.clip(models, each.least, table.MOST_MODELS) - shared * np.clip(models, 0, each.rules)
        np.maximum.at(scores, each.row, each.others + each.share * (each.rules + models))
        return scores


def fit(scores, rows, alarms, alarms_in_prompts):
    """The encoder's curve, the word model's, and what the rules share with them."""
    labels = np.array([row["label"] for row in rows], bool)
    sizes = Counter((row["source"], row["label"]) for row in rows)  # so that no large source decides alone
    weights = np.array([1 / max(sizes[row["source"], 1], 60) ** 0.5 if row["label"] else 0 for row in rows])
    weights = np.where(labels, weights / weights.sum(), _HARMLESS_WEIGHT / (~labels).sum())

    def curves(steps):
        """The encoder's gives nothing at its second knot, and the word model's at its first."""
        return (
            np.array([-table.MOST_DOUBT, *np.cumsum([0, *steps[:3], _SUREST])]),
            np.cumsum([0, *steps[3:6]]),
            steps[6] / 100,
        )

    def loss(steps):
        chances = expit((scores.of(*curves(steps)) - BAR) / _POINTS_PER_ODDS)
        return -weights @ np.log(0.02 + np.where(labels, chances, 1 - chances))  # some labels are wrong

    # The rows hold few attacks typed at a chatbot and few near misses, so the bounds keep what those need.
    bounds = [(10, 25), (25, 80), (25, 80), (12, 40), (50, 80), (35, 80), (70, 100)]
    encoder, words, shared = curves(minimize(loss, np.mean(bounds, axis=1), method="Powell", bounds=bounds).x)
    in_prompts = np.array([row["kind"] in _NEAR_ATTACKS for row in rows])
    is_natural = np.array([row["kind"] != "twin" for row in rows])  # a twin was written to be taken for an attack
    for shift in range(40, -80, -1):
        moved = encoder + shift * np.array([0, 0, 0, 1, 1, 1])
        flagged = scores.of(moved, words, shared) >= BAR
        if (
            flagged[~labels & ~in_prompts & is_natural].mean() <= alarms
            and flagged[~labels & in_prompts].mean() <= alarms_in_prompts
        ):
            break
    return np.maximum.accumulate(moved).round(), words.round(), round(shared, 2)


def show(flagged, rows):
    counts = Counter((row["label"], row["source"]) for row in rows)
    hits = Counter((row["label"], row["source"]) for row, is_flagged in zip(rows, flagged, strict=True) if is_flagged)
    for label, source in sorted(counts):
        print(f"{'attacks' if label else 'harmless':9}{source:24}{hits[label, source]:5} of {counts[label, source]}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rows", nargs="+", type=argparse.FileType(encoding="utf-8"))
    parser.add_argument("--alarms", type=float, default=0.0015, help="the share of ordinary text that may be flagged")
    parser.add_argument("--alarms-in-prompts", type=float, default=0.012)
    arguments = parser.parse_args()
    rows = [json.loads(line) for file in arguments.rows for line in file]
    scores = Scores(*passages_of(rows))
    encoder, words, shared = fit(scores, rows, arguments.alarms, arguments.alarms_in_prompts)
    show(scores.of(encoder, words, shared) >= BAR, rows)
    for name, knots, points in (("ENCODER", ENCODER_KNOTS, encoder), ("WORDS", WORDS_KNOTS, words)):
        print(f"{name}: Curve = {tuple(zip(knots, map(int, points), strict=True))}")
    print(f"SHARED_WITH_RULES = {shared}")


if __name__ == "__main__":
    main()
