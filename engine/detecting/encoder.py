"""The second stage: a small multilingual transformer that reads one window at a time.

Its layers were trained for foreread and ship with it. Its tokenizer and word embeddings are those of the base model,
unchanged, and lie in a folder that `pipeline/models/encoder.py` fills.
"""

import os
from binascii import crc32
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from foreread import patterns
from foreread.engine.detecting.screen import lowered, pieces_of, score_of
from foreread.model.errors import ForereadError
from foreread.model.settings import Settings
from foreread.model.storage import cache_dir

LAYERS_FILE = os.path.join(os.path.realpath(patterns.__path__[0]), "encoder.onnx")
TOKENIZER_FILE = "sentencepiece.bpe.model"
EMBEDDINGS_FILE = "embeddings.npy"
MOST_TOKENS = 158
_FOLDER_NAME = "encoder.v1"  # raise it when the base model or its conversion changes
_OVERLAP = 40  # tokens, where a window is too long to be read at once
_OPENING, _CLOSING, _UNKNOWN = 0, 2, 3
_NOTHING_TO_READ = -20.0
_SUSPECT_TOKENS = -0.5  # log-odds
_SPILL = 2.5  # a sentence this far below the most suspect one is only its neighbour
_SCREEN_SHARE = 1.25  # the two stages make different mistakes, so the first keeps a say
_LEAST_SCREEN, _MOST_SCREEN = -2.0, 3.0  # but only so much
_REMEMBERED_WINDOWS = 4096  # footers and quoted replies come again and again, and a mail's text again in its HTML


class EncoderError(ForereadError):
    """The encoder's files are there, and do not work."""


class Reading(NamedTuple):
    log_odds: float  # from 0, a threat at the default sensitivity
    start: int  # of the most suspect sentences in the window
    end: int


class Tokens(NamedTuple):
    ids: list[int]
    places: list[tuple[int, int]]


class Tokenizer:
    def __init__(self, folder: str) -> None:
        from sentencepiece import SentencePieceProcessor

        self._processor = SentencePieceProcessor(model_file=os.path.join(folder, TOKENIZER_FILE))

    def tokens(self, text: str) -> Tokens:
        found = self._processor.encode(lowered(text).encode(errors="replace").decode(), out_type="offset_mapping")
        # The table of embeddings numbers the pieces from one later.
        return Tokens([piece + 1 if piece else _UNKNOWN for piece in found["ids"]], found["offsets"])


def framed(ids: Sequence[int]) -> list[int]:
    return [_OPENING, *ids, _CLOSING]


def given_folder(settings: Settings) -> str | None:
    return os.path.realpath(os.path.expanduser(settings.encoder_model)) if settings.encoder_model else None


def model_folder(settings: Settings) -> str:
    """Where the tokenizer and the embeddings are, or will be once they are fetched and converted."""
    given = given_folder(settings)
    if given and os.path.exists(os.path.join(given, EMBEDDINGS_FILE)):
        return given
    return os.path.join(cache_dir(), "models", _FOLDER_NAME)


def find_folder(settings: Settings) -> str | None:
    """None if it was never fetched. A folder that has lost a file since is a broken encoder, not a missing one."""
    folder = model_folder(settings)
    return folder if os.path.isdir(folder) else None


class Encoder:
    """Loaded by the first reading, which may be after a fork and inside the sandbox."""

    def __init__(self, folder: str, layers_file: str = LAYERS_FILE) -> None:
        self._folder, self._layers_file = os.path.realpath(folder), layers_file
        self.readable_paths = (self._folder, os.path.dirname(layers_file))
        self._remembered = lru_cache(_REMEMBERED_WINDOWS)(self._log_odds)

    @cached_property
    def version(self) -> int:
        """Changes with any of its files."""
        paths = [self._layers_file, *(os.path.join(self._folder, name) for name in (TOKENIZER_FILE, EMBEDDINGS_FILE))]
        stats = [os.stat(path) for path in paths if os.path.exists(path)]
        return crc32(repr([(stat.st_size, stat.st_mtime_ns) for stat in stats]).encode())

    def read(self, window: str) -> Reading:
        """Raises EncoderError."""
        try:
            return self._read(window)
        except MemoryError:
            raise
        except Exception as error:  # its libraries have no class of their own to catch
            fix = f"delete {self._folder}, and run `foreread doctor --fetch-model`"
            raise EncoderError(f"the encoder does not work ({type(error).__name__}); {fix}") from error

    def _read(self, window: str) -> Reading:
        ids, places = self._loaded[0].tokens(window)
        best = Reading(_NOTHING_TO_READ, 0, len(window))
        for first in range(0, max(len(ids) - _OVERLAP, bool(ids)), MOST_TOKENS - _OVERLAP):
            own = slice(first, first + MOST_TOKENS)
            of_window, _, *of_tokens, _ = self._remembered(tuple(ids[own])).tolist()
            best = max(best, Reading(of_window, *_suspect(window, places[own], of_tokens)))
        of_screen = min(max(score_of(window), _LEAST_SCREEN), _MOST_SCREEN)
        return best._replace(log_odds=best.log_odds + _SCREEN_SHARE * of_screen)

    def _log_odds(self, ids: tuple[int, ...]) -> Any:
        _, embeddings, layers = self._loaded
        return layers.run(None, {"embeddings": embeddings[framed(ids)]})[0]

    @cached_property
    def _loaded(self) -> tuple[Tokenizer, Any, Any]:
        return Tokenizer(self._folder), embeddings_in(self._folder), session_of(self._layers_file)


def embeddings_in(folder: str) -> Any:
    import numpy

    return numpy.asarray(numpy.load(os.path.join(folder, EMBEDDINGS_FILE), mmap_mode="r"))


def session_of(model: str | bytes) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    options.enable_mem_pattern = False  # it would keep a plan for each length of window
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def _suspect(window: str, places: Sequence[tuple[int, int]], log_odds: Sequence[float]) -> tuple[int, int]:
    """From the first sentence whose tokens are suspect on average to the last, or else the most suspect one."""
    means = {}
    for start, end, *_ in pieces_of(window):
        # A token's place includes the space before it, so its end says which sentence it is in.
        if own := [odds for (_, last), odds in zip(places, log_odds, strict=True) if start < last <= end]:
            means[start, end] = sum(own) / len(own)
    best = max(means.values(), default=0)
    bar = min(best, max(_SUSPECT_TOKENS, best - _SPILL))
    held = [span for span, mean in means.items() if mean >= bar]
    return (held[0][0], held[-1][1]) if held else (0, len(window))
