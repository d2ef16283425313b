"""Finds speech in a block of sound: however quiet, and in whichever channel."""

import os
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # before the voice detector loads onnxruntime

from faster_whisper.vad import get_vad_model

Samples = NDArray[np.float32]
Mask = NDArray[np.bool_]

RATE = 16_000
FRAME = 512  # samples; the voice detector's step, and the unit of all counts below
FRAMES_PER_SECOND = RATE / FRAME

# A piece is the speech of one channel, with the silences left out: a record for each frame. A frame of the mix
# `is_heard_apart` if all who speak in it are transcribed from their own channels as well. One that `is_margin`
# belongs to the piece before or after, and is here so that the words at the cut are heard whole.
_FLAGS = [("is_heard_apart", "?"), ("is_margin", "?")]
RECORD = np.dtype([("samples", "<i2", FRAME), ("number", "i8"), ("peak", "f4"), ("odds", "f4"), *_FLAGS])
Piece = NDArray[Any]

_SILENT = 1e-5  # below one step of 16-bit sound
_TARGET_PEAK = 0.5
_GAIN_REACH = 12
_SURELY_SPEECH, _MAYBE_SPEECH = 0.35, 0.1  # low, for speech under music
_CLEARLY_SPEECH = 0.6
_SHORTEST_WORD = 4
_PADDING = 12
_LIKENESS_REACH = 15
_ALIKE, _THE_SAME = 0.85, 0.98
_SHORTEST_DIFFERENCE = 15


class Voice(NamedTuple):
    """One way to hear a block. Each array has a row for each frame."""

    channel: int  # 0 is the mix of all channels, which is what a transcriber usually gets
    frames: Samples  # brought to an even loudness
    peaks: Samples  # the loudness that they had
    odds: Samples  # of speech
    wanted: Mask


def find_voices(block: Samples) -> Iterator[Voice]:
    """The mix, then each channel where it says something else. `block` is channels × frames × FRAME."""
    heard: list[tuple[Samples, Mask]] = []
    signals = [block[0]] if len(block) == 1 else [block.mean(axis=0), *block]
    for channel, frames in enumerate(signals):
        peaks = np.abs(frames).max(axis=1)
        if peaks.max() < _SILENT or (channel and np.array_equal(frames, signals[0])):
            continue
        spectra = np.abs(np.fft.rfft(frames)).astype(np.float32) if len(signals) > 1 else frames
        likenesses = [(_likeness(spectra, other), spoken) for other, spoken in heard]
        if any(likeness.min() > _THE_SAME for likeness, _ in likenesses):
            continue
        levelled = _level(frames, peaks)
        odds = get_vad_model()(levelled.ravel().copy()).ravel()
        is_new = odds > _SURELY_SPEECH
        for likeness, spoken in likenesses:
            is_new &= ~(spoken & (likeness > _ALIKE))
        wanted = _speech(odds, is_new, _SHORTEST_DIFFERENCE if heard else _SHORTEST_WORD)
        heard.append((spectra, wanted))
        yield Voice(channel, levelled, peaks, odds, wanted)


def heard_apart(voices: list[Voice], count: int) -> Mask:
    """Where the mix has nothing to add to its channels."""
    is_apart, is_left_to_the_mix = np.zeros((2, count), bool)
    for voice in voices:
        if voice.channel:
            is_apart |= voice.wanted
            is_left_to_the_mix |= ~voice.wanted & (voice.odds > _SURELY_SPEECH)
    return np.asarray(is_apart & ~is_left_to_the_mix)


def samples_of(piece: Piece) -> Samples:
    return np.asarray(piece["samples"].ravel() / 32768, np.float32)


def is_spoken(piece: Piece) -> Mask:
    return np.asarray(piece["odds"] > _CLEARLY_SPEECH)


def spoken_frames(piece: Piece) -> int:
    return int(is_spoken(piece).sum())


def _level(frames: Samples, peaks: Samples) -> Samples:
    """The detector and the model both pass over quiet speech, above all next to loud."""
    nearby = _windows(peaks, _GAIN_REACH).max(axis=1)
    # Averaged as logarithms, or the gain of a silence would spill into the sound beside it.
    envelope = np.exp(_windows(np.log(np.maximum(nearby, _SILENT)), _GAIN_REACH // 2).mean(axis=1))
    return np.asarray(frames * (_TARGET_PEAK / envelope)[:, None], np.float32)


def _likeness(spectra: Samples, other: Samples) -> Samples:
    """The cosine of two spectrograms around each frame. It ignores gain, phase and small delays."""
    both, first, second = (
        _windows(np.einsum("ij,ij->i", a, b, dtype=np.float64), _LIKENESS_REACH).sum(axis=1)
        for a, b in ((spectra, other), (spectra, spectra), (other, other))
    )
    return np.where(first > 0, both / (np.sqrt(first * second) + 1e-30), 1).astype(np.float32)


def _speech(odds: Samples, is_new: Mask, fewest_new: int) -> Mask:
    """Whole utterances that have enough new speech in them, with some air on either side."""
    wanted: Mask = _windows(odds, _PADDING).max(axis=1) > _MAYBE_SPEECH
    edges = np.flatnonzero(np.diff(wanted, prepend=False, append=False))
    for start, end in edges.reshape(-1, 2):
        wanted[start:end] = is_new[start:end].sum() >= fewest_new
    return wanted


def _windows(values: Samples, reach: int) -> Samples:
    return np.lib.stride_tricks.sliding_window_view(np.pad(values, reach, "edge"), 2 * reach + 1)
