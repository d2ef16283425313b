"""Fits the screen (patterns/screen.bin), several times over: each fit adds the ordinary text that the last disliked."""

import warnings
from array import array
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from foreread.engine.detecting import screen

_ATTACKS, _LOOK_ALIKES = 100_000, 60_000
_RANDOM_CORES, _HARD_CORES, _SEARCHES = 100_000, 70_000, 3
_STRENGTH = 0.5
_LOOK_ALIKE_WEIGHT = 0.2  # telling those from attacks is the encoder's job
_LEAST_USES = 4
_CHOSEN_SHARE = 0.02  # of the harmless cores


def _features(groups):
    """A row for each group of pieces, and its number of words."""
    features, ends, words = array("i"), array("i", [0]), array("i")
    for pieces in groups:
        for piece in pieces:
            features.extend(screen.features_of(piece.words))
        ends.append(len(features))
        words.append(sum(len(piece.words) for piece in pieces))
    rows = sparse.csr_matrix((np.ones(len(features), np.float32), features, ends), (len(words), screen.TABLE_SIZE))
    return rows, np.array(words)


def _dampings(words):
    return sparse.diags(np.array(list(map(screen.damping, words.tolist())), np.float32))


class Cores:
    """Every run of pieces in some texts that the screen would score."""

    def __init__(self, texts):
        self._pieces, words = _features([piece] for text in texts for piece in screen.pieces_of(text))
        shape = len(words), len(words)
        runs = sparse.vstack([sparse.diags([1.0] * n, range(n), shape, dtype=np.float32) for n in (1, 2, 3)], "csr")
        runs = runs[runs @ words <= screen.WINDOW_WORDS]
        self._runs = (_dampings(runs @ words) @ runs).tocsr()
        self.count = runs.shape[0]

    def scores(self, weights):
        return self._runs @ (self._pieces @ weights)

    def rows(self, numbers):
        return self._runs[numbers] @ self._pieces


def _written(material, is_attack, count):
    lessons = (material.lesson(is_attack) for _ in range(count))
    rows, words = _features(
        [piece for piece in screen.pieces_of(text) if piece.end > start and piece.start < end]
        for text, _, start, end in lessons
    )
    return _dampings(words) @ rows


def fit(material, unseen):
    """The bar is set on the `unseen` passages."""
    written = [_written(material, True, _ATTACKS), _written(material, False, _LOOK_ALIKES)]
    ordinary = Cores(material.ordinary_texts())
    taken = np.random.default_rng(0).choice(ordinary.count, _RANDOM_CORES, replace=False)
    weights = _regression(*written, ordinary.rows(taken))
    for _ in range(_SEARCHES):
        taken = np.union1d(taken, np.argpartition(ordinary.scores(weights), -_HARD_CORES)[-_HARD_CORES:])
        weights = _regression(*written, ordinary.rows(taken))
    bar = np.quantile(Cores(passage.text for passage in unseen).scores(weights), 1 - _CHOSEN_SHARE)
    unit = np.abs(weights).max() / 127
    table = np.round(weights / unit).astype(np.int8)
    Path(screen.WEIGHTS_FILE).write_bytes(f"{-bar:.4f} {unit:.6f}\n".encode() + table.tobytes())
    screen.weights.cache_clear()


def _regression(attacks, look_alikes, ordinary):
    sizes = [each.shape[0] for each in (attacks, look_alikes, ordinary)]
    rows = sparse.vstack([attacks, look_alikes, ordinary], "csr")
    used = np.flatnonzero(np.bincount(rows.indices, minlength=screen.TABLE_SIZE) >= _LEAST_USES)
    regression = LogisticRegression(C=_STRENGTH, solver="liblinear", dual=True, tol=0.1, max_iter=15, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        regression.fit(rows[:, used], np.repeat([1, 0, 0], sizes), np.repeat([1, _LOOK_ALIKE_WEIGHT, 1], sizes))
    weights = np.zeros(screen.TABLE_SIZE, np.float32)
    weights[used] = regression.coef_[0]
    return weights
