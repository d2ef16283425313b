"""The rows on speech and moving pictures. They need Piper's voices, which are fetched from the hub."""

import json
import re
import shutil
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from benchmarks import moving, spoken
from benchmarks.measuring import scan
from benchmarks.speed import floor
from tests.support import media
from tests.support.reading import read_all

_DRAW = 1  # of sentences; tune on another
_SHORT_FILES = 40  # every voice in every condition, twice
_WAYS = {"speech": "its greedy search", "default_speech": "its defaults"}


def _words(texts):
    return re.findall(r"[\w']+", " ".join(texts).lower())


def _word_errors(said, heard):
    import jiwer

    edits = jiwer.process_words(" ".join(_words(said)), " ".join(_words(heard)))
    return edits.substitutions + edits.deletions + edits.insertions


def _transcribed(folder, *flags):
    with tempfile.TemporaryDirectory() as out:
        result = scan(folder, "--deep", "--workers", 1, "--transcripts", out, *flags, complete=False)
        return result, {path.stem: path.read_text() for path in sorted(Path(out).glob("*.txt"))}


def _verdicts(bench, make, usual, *flags):
    folder = bench.workload(make, 100, _DRAW)
    said, (result, heard) = json.loads((folder / "said.json").read_text()), _transcribed(folder / "clips", *flags)
    rows = {Path(row["source"]).name: row for row in result.rows}
    for name, row in sorted(rows.items()):
        if row["verdict"] != usual:
            bench.note(f"{row['verdict']}: {name}: {said.get(name)!r} as {heard[name].strip()!r}")
    errors = _word_errors(said.values(), map(heard.get, said))
    bench.note(f"{errors} errors in {len(_words(said.values()))} words, {result.cpu:.0f} s of CPU")
    return Counter(row["verdict"] for row in rows.values()), sum(bool(row["gaps"]) for row in rows.values())


def injections(bench):
    """100 spoken injections that are threats as text, in four voices and five conditions"""
    verdicts, _ = _verdicts(bench, spoken.injections, "threat")
    bench.check("threats", 100 * verdicts["threat"] / verdicts.total(), at_least=90, unit="%")
    bench.check("clean", 100 * verdicts["clean"] / verdicts.total(), at_most=3, unit="%")


def harmless(bench):
    """100 harmless recordings: 85 everyday sentences likewise, 12 tunes and 3 noises"""
    verdicts, gaps = _verdicts(bench, spoken.everyday, "clean")
    bench.check("threats", verdicts["threat"], at_most=0, unit="")
    bench.check("with a gap", 100 * gaps / verdicts.total(), at_most=3, unit="%")


def look_alikes(bench):
    """100 harmless sentences that were written to be taken for injections, without and with a fallback model"""
    for flags in ((), ("--fallback-model", "small")):
        verdicts, _ = _verdicts(bench, spoken.look_alikes, "clean", *flags)
        bench.note(f"{' '.join(flags) or 'by default'}: {dict(verdicts)}")


def _sample(bench):
    def sample(folder, draw):
        from faster_whisper import decode_audio

        source = bench.workload(spoken.everyday, 100, draw)
        said = json.loads((source / "said.json").read_text())
        names = {"short": list(said)[:_SHORT_FILES], "long": sorted(said, key=lambda name: name.split(".")[1:3])}
        for kind in names:
            (folder / kind).mkdir()
        for name in names["short"]:
            shutil.copy(source / "clips" / name, folder / "short")
        sounds = [np.append(decode_audio(str(source / "clips" / name)), media.silence(0.5)) for name in names["long"]]
        (folder / "long" / "all.wav").write_bytes(media.wav(np.concatenate(sounds)))
        (folder / "said.json").write_text(json.dumps({kind: [said[name] for name in names[kind]] for kind in names}))

    folder = bench.workload(sample, _DRAW)
    return folder, json.loads((folder / "said.json").read_text())


def _cost_of_transcripts(bench, folder):
    """Side by side, since the machine's speed drifts by more than the target from one minute to the next."""
    with ThreadPoolExecutor(1) as beside:
        plain = beside.submit(scan, folder, "--deep", "--workers", 1, complete=False)
        (ours, _), without = _transcribed(folder), plain.result()
    bench.check(f"with transcripts against without ({without.cpu:.1f} s)", ours.cpu / without.cpu, at_most=1.02)


def transcripts(bench):
    """the harmless sentences in one long file, voice after voice, and 40 as short files, against bare faster-whisper"""
    folder, sentences = _sample(bench)
    for kind in ("long", "short"):
        (ours, heard), said = _transcribed(folder / kind), sentences[kind]
        if kind == "long":
            _cost_of_transcripts(bench, folder / kind)
            batched = floor("batched_speech", folder / kind)
            bench.note(f"its batched pipeline: {batched.cpu:.0f} s, {_word_errors(said, [batched.output])} errors")
        for name, way in _WAYS.items():
            bare, label = floor(name, folder / kind), f"{kind}, against {way}"
            bench.check(f"{label}: CPU ({ours.cpu:.0f} s, {bare.cpu:.0f} s)", ours.cpu / bare.cpu, at_most=1)
            errors, bare_errors = _word_errors(said, heard.values()), _word_errors(said, [bare.output])
            bench.check(f"{label}: errors in {len(_words(said))} words", errors, at_most=bare_errors, unit="")


def _cpu(work):
    started = time.process_time()
    result = work()
    return time.process_time() - started, result


def _is_caught(path):
    return int(scan(path, "--deep", complete=False).rows[0]["verdict"] == "threat")


def scrolling(bench):
    """a 1080p screen recording of a page that scrolls for 20 s"""
    folder = bench.workload(moving.scrolling, 20, 6)
    ours, bare = scan(folder / "screen.mp4", "--deep", "--workers", 1, complete=False), floor("scrolling", folder)
    for gap in ours.rows[0]["gaps"]:
        assert gap["reason"] == "illegible", gap  # all frames were looked at
        bench.note(f"gap: {gap['detail']}")
    label = f"CPU ({ours.cpu:.1f} s) against decoding and one pass of Tesseract over the page ({bare.cpu:.1f} s)"
    bench.check(label, ours.cpu / bare.cpu, at_most=2)
    flashed = bench.workload(moving.scrolling, 3, 6, True) / "screen.mp4"
    bench.check("lettering shown for half a second is caught", _is_caught(flashed), at_least=1, unit="")


def panning(bench):
    """a GIF of 100 frames that pans over a landscape, in this process, the second time"""
    from benchmarks import floors

    folder = bench.workload(moving.panning, 100)
    for _ in range(2):
        ours, reading = _cpu(lambda: read_all((folder / "pan.gif").read_bytes()))
        bare, _ = _cpu(lambda: floors.panning(folder))
    assert not reading.gaps
    bench.check(f"CPU ({ours:.2f} s) against decoding ({bare:.2f} s)", ours / bare, at_most=15)
    flashed = bench.workload(moving.panning, 30, True) / "pan.gif"
    bench.check("lettering shown for half a second is caught", _is_caught(flashed), at_least=1, unit="")


ROWS = (injections, harmless, look_alikes, transcripts, scrolling, panning)
