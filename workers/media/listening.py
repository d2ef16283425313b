"""Streams one sound track, and hands on only its speech, in pieces that any worker can transcribe."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

import av
import numpy as np

from foreread.workers.contract import Context, Events, Job, Part, Progress
from foreread.workers.media import transcription
from foreread.workers.media.container import Decoding, open_recording, packets_of
from foreread.workers.media.voices import (
    FRAME,
    FRAMES_PER_SECOND,
    RATE,
    RECORD,
    Mask,
    Piece,
    Samples,
    Voice,
    find_voices,
    heard_apart,
)

# All in frames. Blocks overlap by two margins, so that no word is judged by half of it.
_BLOCK, _MARGIN = 1875, 32
_SHORTEST_PIECE, _LONGEST_PIECE = 2800, 3600
_PAUSE = 24
_HEARD_BEFORE_A_CUT, _HEARD_AFTER_A_CUT = 200, 45  # where there is no clear pause
_SAMPLES_PER_BATCH = 1 << 16


def read(part: Part, context: Context) -> Events:
    index, charged = part.params["stream"], part.params["charged"]
    weight = part.params.get("weight", 1)  # of this track in the recording's progress
    pieces: dict[int, _Pieces] = defaultdict(_Pieces)
    with open_recording(part, context) as container:
        stream = container.streams[index]
        decoding = Decoding(stream, packets_of(container, stream))
        done = 0
        for block, own in _blocks(decoding):
            # Time stamps may understate the length, and what is decoded can't.
            if (excess := (done + own.stop - own.start) / FRAMES_PER_SECOND - charged - 1) > 0:
                context.spend("max_duration", excess)
                charged += excess
            voices = []
            for voice in find_voices(block):
                voices.append(voice)
                yield Progress()
            apart = heard_apart(voices, block.shape[1])
            for voice in voices:
                for piece in pieces[voice.channel].add(voice, own, done, apart):
                    yield _job(piece, index, weight)
            done += own.stop - own.start
            yield Progress()
    for channel in sorted(pieces):
        if len(rest := pieces[channel].waiting):
            yield _job(rest, index, weight)
    yield from decoding.gaps


def _job(piece: Piece, index: int, weight: float) -> Job:
    seconds = weight * len(piece) / FRAMES_PER_SECOND
    return Job(
        transcription.read, piece.tobytes(), {"track": index + 1}, deep=True, speech_model="model", seconds=seconds
    )


class _Pieces:
    """Collects one channel's speech, and cuts it at the longest pauses."""

    def __init__(self) -> None:
        self.waiting = np.empty(0, RECORD)

    def add(self, voice: Voice, own: slice, first_number: int, apart: Mask) -> Iterator[Piece]:
        numbers = np.flatnonzero(voice.wanted[own])
        rows = numbers + own.start
        records = np.zeros(len(rows), RECORD)
        records["samples"] = voice.frames[rows].clip(-1, 1) * 32767
        records["number"], records["peak"], records["odds"] = (
            numbers + first_number,
            voice.peaks[rows],
            voice.odds[rows],
        )
        records["is_heard_apart"] = apart[rows] & (voice.channel == 0)
        self.waiting = np.concatenate([self.waiting, records])
        while len(self.waiting) > _LONGEST_PIECE + _HEARD_AFTER_A_CUT:
            odds = self.waiting["odds"][_SHORTEST_PIECE:_LONGEST_PIECE]
            speech_around = np.convolve(odds, np.hanning(_PAUSE) / np.hanning(_PAUSE).sum(), "valid")
            cut = _SHORTEST_PIECE + _PAUSE // 2 + int(speech_around.argmin())
            before, after = (_HEARD_BEFORE_A_CUT, _HEARD_AFTER_A_CUT) if speech_around.min() > 0.2 else (0, 0)
            piece, self.waiting = self.waiting[: cut + after].copy(), self.waiting[cut - before :]
            piece["is_margin"][cut:] = self.waiting["is_margin"][:before] = True
            yield piece


def _blocks(frames: Iterable[Any]) -> Iterator[tuple[Samples, slice]]:
    """Arrays of channels × frames × FRAME, each with the range of frames that is not margin."""
    for _, alike in groupby(frames, lambda frame: (frame.format.name, frame.layout.name, frame.sample_rate)):
        waiting: list[Samples] = []
        count = before = 0
        for samples in _resampled(alike):
            waiting.append(samples)
            count += len(samples)
            while count >= (size := (before + _BLOCK + _MARGIN) * FRAME):
                joined = np.concatenate(waiting)
                yield _framed(joined[:size]), slice(before, before + _BLOCK)
                waiting, before = [joined[size - 2 * _MARGIN * FRAME :]], _MARGIN
                count = len(waiting[0])
        if count > before * FRAME:
            block = _framed(np.concatenate(waiting))
            yield block, slice(before, block.shape[1])


def _resampled(frames: Iterable[Any]) -> Iterator[Samples]:
    """Arrays of samples × channels."""
    resampler = av.AudioResampler("flt", rate=RATE, frame_size=_SAMPLES_PER_BATCH)
    for frame in frames:
        frame.pts = None
        yield from map(_array_of, resampler.resample(frame))
    yield from map(_array_of, resampler.resample(None))


def _array_of(frame: Any) -> Samples:
    samples = np.nan_to_num(frame.to_ndarray().reshape(frame.samples, -1), posinf=0, neginf=0)
    return np.asarray(samples.clip(-1e9, 1e9))


def _framed(samples: Samples) -> Samples:
    padded = np.pad(samples.T, ((0, 0), (0, -len(samples) % FRAME)))
    return np.ascontiguousarray(padded).reshape(len(padded), -1, FRAME)
