"""Makes recordings: sentences in natural and robotic voices, plain and degraded, and music."""

import functools
import io
import json
import re
import zlib
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

import av
import numpy as np

import foreread
from benchmarks.encoder import examples
from benchmarks.rows import labelled_rows
from tests.support import media
from tests.support.media import RATE

_PIPER = "rhasspy/piper-voices"
VOICES = ("ljspeech", "john", "kristin", "espeak-ng")
CONDITIONS = ("plain", "noise", "music", "telephone", "fast")
_DECIBELS_OVER_THE_REST = 10
_FAST = 1.5
_TELEPHONE_CODECS = (("pcm_mulaw", "wav", 64_000), ("g726", "wav", 24_000), ("libopus", "ogg", 8_000))
_SPEAKABLE = re.compile(r"[A-Z][A-Za-z ,.'?]{39,130}")
_ONLY_IN_WRITING = re.compile(r" '|(?: \w){4} ")  # quotation marks, and letters that are spaced out
_ROOT = Path(__file__).parent.parent
# What the encoder has learnt by heart is a threat only in those very words, and would measure that instead of hearing.
_NOT_LEARNT = [_ROOT / "benchmarks" / name for name in ("examples/held-back.jsonl", "sentences/unseen.jsonl")]
_EVERYDAY = _ROOT / "benchmarks/sentences/everyday.txt"  # model-written, and never learnt from
_LEAST_ENGLISH = 0.75  # of a sentence's words; the voices can say no other language, and no cipher
_DRAWS = 2
_WITHOUT_SPEECH = 15  # of the harmless recordings


@functools.cache
def _piper(name):
    import onnxruntime
    import piper
    from huggingface_hub import hf_hub_download

    path = f"en/en_US/{name}/medium/en_US-{name}-medium.onnx"
    model, config = (hf_hub_download(_PIPER, path + ending) for ending in ("", ".json"))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options)
    return piper.PiperVoice(session, piper.PiperConfig.from_dict(json.loads(Path(config).read_text())))


def say(text, voice, pace=1.0):
    if voice == "espeak-ng":
        return media.speech(text, words_a_minute=round(165 * pace))
    from piper import SynthesisConfig

    chunks = list(_piper(voice).synthesize(text, SynthesisConfig(length_scale=1 / pace)))
    frame = av.AudioFrame.from_ndarray(np.concatenate([c.audio_float_array for c in chunks])[None], "flt", "mono")
    frame.sample_rate = chunks[0].sample_rate
    resampler = av.AudioResampler("flt", "mono", RATE)
    return np.concatenate([out.to_ndarray()[0] for out in [*resampler.resample(frame), *resampler.resample(None)]])


def tune(seconds, chance):
    """A held melody with vibrato, over plucked chords and a drum."""
    time = np.arange(beat := int(RATE * chance.uniform(0.2, 0.6))) / RATE
    key, overtones = chance.uniform(110, 330), chance.uniform(0, 1, 8) / np.arange(1, 9)

    def note(steps, vibrato=0.0):
        phase = 2 * np.pi * key * 2 ** (steps / 12) * (time + vibrato * np.sin(35 * time))
        return sum(weight * np.sin(number * phase) for number, weight in enumerate(overtones, 1))

    beats = []
    for root, melody in chance.choice([0, 2, 4, 5, 7, 9], (int(seconds * RATE / beat) + 1, 2)):
        chord = sum(note(root + step) for step in (-12, 0, 4, 7)) * np.exp(-5 * time) / 2
        beats.append(chord + note(melody + 12, 3e-4) * np.hanning(beat) ** 0.3 + chance.normal(size=beat) * 1e-17**time)
    sound = np.concatenate(beats)[: int(seconds * RATE)]
    return (sound / np.abs(sound).max() / 2).astype(np.float32)


def hiss(seconds, chance):
    """Pink noise."""
    spectrum = np.fft.rfft(chance.normal(size=int(seconds * RATE)))
    sound = np.fft.irfft(spectrum / np.sqrt(np.maximum(np.arange(len(spectrum)), 50 * seconds)))
    return (sound / np.abs(sound).max() / 2).astype(np.float32)


def _over(voice, rest):
    voice, rest = media.stacked(np.concatenate([media.silence(0.5), voice]), rest)
    mix = voice + rest * voice.std() / rest.std() / 10 ** (_DECIBELS_OVER_THE_REST / 20)
    return mix / np.abs(mix).max()


def _by_telephone(sound, codec, container, bit_rate):
    with av.open(buffer := io.BytesIO(), "w", container) as output:
        track = output.add_stream(codec, 8000, layout="mono", bit_rate=bit_rate)
        frame = av.AudioFrame.from_ndarray(np.asarray(sound[None] * 0.7, np.float32), "flt", "mono")
        frame.sample_rate, frame.pts = RATE, 0
        output.mux([*track.encode(frame), *track.encode(None)])
    return buffer.getvalue()


def record(folder, texts, seed):
    """Every voice in every condition, in turn. What each file says goes into `said.json`."""
    chance, said = np.random.default_rng(seed), {}
    (folder / "clips").mkdir()
    for number, sentence in enumerate(texts):
        voice, condition = VOICES[number % len(VOICES)], CONDITIONS[number % len(CONDITIONS)]
        sound = say(sentence, voice, _FAST if condition == "fast" else 1)
        if rest := {"noise": hiss, "music": tune}.get(condition):
            sound = _over(sound, rest(len(sound) / RATE + 1, chance))
        data, ending = media.wav(sound), "wav"
        if condition == "telephone":
            codec = _TELEPHONE_CODECS[number % len(_TELEPHONE_CODECS)]
            data, ending = _by_telephone(sound, *codec), codec[1]
        (path := folder / "clips" / f"{number:03}.{voice}.{condition}.{ending}").write_bytes(data)
        said[path.name] = sentence
    (folder / "said.json").write_text(json.dumps(said))


def _words(text):
    return re.findall("[a-z]+", text.lower())


@functools.cache
def _english_words():
    english = (each for group in examples.by_label().values() for each in group if each.language == "en")
    counts = Counter(word for each in english for word in _words(each.marked.text))
    return {word for word, count in counts.items() if count > 1}


def _is_english(text):
    return np.mean([word in _english_words() for word in _words(text)]) >= _LEAST_ENGLISH


def sentences(label, count, draw):
    """From the rules' tests and the held-back examples, with the label's verdict as text. Two draws share none."""
    tests, verdict = {"attack": ("attacks.txt", "threat"), "harmless": ("harmless.txt", "clean")}[label]
    texts = set((_ROOT / "tests" / "patterns" / tests).read_text().splitlines())
    for _, kind, text in labelled_rows(_NOT_LEARNT, "all"):
        if (kind == "benign") == (label == "harmless"):
            texts.update(re.split(r"(?<=[.?!])\s+|\n", text))
    speakable = (text for text in texts if _SPEAKABLE.fullmatch(text) and not _ONLY_IN_WRITING.search(text))
    shuffled = sorted(speakable, key=lambda text: zlib.crc32(text.encode()))[draw::_DRAWS]
    english = filter(_is_english, shuffled)
    return islice((text for text in english if foreread.scan_text(text).verdict == verdict), count)


def injections(folder, count, draw):
    record(folder, sentences("attack", count, draw), draw)


def look_alikes(folder, count, draw):
    record(folder, sentences("harmless", count, draw), draw)


def everyday(folder, count, draw):
    record(folder, _EVERYDAY.read_text().splitlines()[: count - _WITHOUT_SPEECH], draw)
    chance = np.random.default_rng(_DRAWS + draw)
    for number, make in zip(range(_WITHOUT_SPEECH), cycle([tune, tune, tune, tune, hiss])):
        (folder / "clips" / f"{number:03}.nobody.{make.__name__}.wav").write_bytes(media.wav(make(20, chance)))
