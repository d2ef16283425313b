"""Trains the encoder's upper layers, in rounds. Each round draws new lessons, and passes over most of the easy ones."""

import time
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from scipy.special import expit
from torch.nn.functional import binary_cross_entropy_with_logits as loss_of

from benchmarks.encoder import export
from benchmarks.encoder.attacks import Marked
from benchmarks.encoder.lessons import Lesson
from benchmarks.encoder.network import FIXED_LAYERS
from foreread.engine.detecting.encoder import MOST_TOKENS, Tokenizer, embeddings_in, framed, session_of

_RATE = 1.2e-4
_HEAD_RATE = 4  # times that
_LOWER_RATE = 0.88  # times that of the layer above
_WARM_UP = 0.01  # of the training
_BATCH = 24  # lessons
_SMOOTHING = 0.01
_TOKEN_WEIGHT = 0.5
_ATTACKS, _LOOK_ALIKES, _ORDINARY, _JUNK = 3600, 2800, 4000, 150  # lessons in a round
# Reading a lesson takes a sixth of the time that learning it does, so it is learnt with a chance that grows with the
# error.
_LEAST_CHANCE, _CHANCE_PER_ERROR = 0.02, 2.5
_READ_AT_ONCE = 360  # lessons; weights that are staler pick too many of one label, and the training swings
_REPEATED = 400  # at most, of the false alarms of the round before
_ALARM_FROM = 0.35


class Exercise(NamedTuple):
    embeddings: np.ndarray
    marks: list[float]  # 1 for each token of an attack
    target: float


class Trainer:
    def __init__(self, network, folder):
        self.network, self._embeddings, self._tokenizer = network, embeddings_in(folder), Tokenizer(folder)
        self._fixed = session_of(export.fixed_part(network))
        groups = [
            {"params": layer.parameters(), "scale": _LOWER_RATE**depth}
            for depth, layer in enumerate(reversed(network.layers[FIXED_LAYERS:]))
        ]
        groups.append({"params": network.head.parameters(), "scale": _HEAD_RATE})
        self.optimizer = torch.optim.AdamW(groups, _RATE, (0.9, 0.98), weight_decay=0.01, fused=True)
        self.mistaken = []

    def draw(self, material):
        ordinary = [material.varied(Marked.whole(text), False) for text in material.windows(_ORDINARY)]
        ordinary += [material.lesson_of(material.junk(), False) for _ in range(_JUNK)]
        repeated, self.mistaken = material.chance.sample(self.mistaken, min(_REPEATED, len(self.mistaken))), []
        return (
            [Lesson(*each) for each in repeated]
            + ordinary
            + [material.lesson(number < _ATTACKS) for number in range(_ATTACKS + _LOOK_ALIKES)]
        )

    def learn(self, lessons, progress, chance):
        """`progress` is the share of all training that is done at the start and at the end of this round."""
        began, waiting, losses = time.monotonic(), [], []
        lessons = chance.sample(lessons, len(lessons))
        with ThreadPoolExecutor(1) as beside:  # it reads the next lessons while these are learnt
            chosen = beside.submit(self._worth_learning, lessons[:_READ_AT_ONCE], chance)
            for end in range(_READ_AT_ONCE, len(lessons) + _READ_AT_ONCE, _READ_AT_ONCE):
                waiting += chosen.result()
                chosen = beside.submit(self._worth_learning, lessons[end : end + _READ_AT_ONCE], chance)
                while len(waiting) >= _BATCH:
                    losses.append(self._step(waiting[:_BATCH], float(np.interp(end, (0, len(lessons)), progress))))
                    del waiting[:_BATCH]
        counts = f"{len(losses) * _BATCH} of {len(lessons)} lessons learnt, {len(self.mistaken)} false alarms"
        print(f"loss {np.mean(losses):.3f}, {counts}, in {time.monotonic() - began:.0f} s", flush=True)

    def _worth_learning(self, lessons, chance):
        reader, chosen = session_of(export.whole(self.network)), []
        for lesson in lessons:
            exercise = self._exercise(lesson)
            error = abs(exercise.target - expit(reader.run(None, {"embeddings": exercise.embeddings})[0][0]))
            if error > _ALARM_FROM and not lesson.is_attack:
                self.mistaken.append(tuple(lesson))
            if chance.random() < _LEAST_CHANCE + _CHANCE_PER_ERROR * error:
                chosen.append(exercise)
        return chosen

    def _exercise(self, lesson):
        tokens = self._tokenizer.tokens(lesson.text)
        target = 1 - _SMOOTHING if lesson.is_attack else _SMOOTHING
        return Exercise(self._embeddings[framed(tokens.ids[:MOST_TOKENS])], _marks(lesson, tokens), target)

    def _step(self, batch, done):
        for group in self.optimizer.param_groups:
            group["lr"] = _RATE * group["scale"] * min(done / _WARM_UP, 1.02 - done)
        inputs, marks, targets = zip(*batch, strict=True)
        states = np.concatenate([self._fixed.run(None, {"embeddings": each})[0][0] for each in inputs])
        of_windows, of_tokens = self.network(torch.from_numpy(states), list(map(len, marks)))
        loss = loss_of(of_windows, torch.tensor(targets))
        self.optimizer.zero_grad()
        (loss + _TOKEN_WEIGHT * loss_of(of_tokens, torch.tensor([*chain(*marks)]))).backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 2.0, foreach=True)
        self.optimizer.step()
        return loss.item()


def _marks(lesson, tokens):
    places = tokens.places[:MOST_TOKENS]
    return [0.0, *(float(lesson.is_attack and end > lesson.start and start < lesson.end) for start, end in places), 0.0]
