"""Writes the shipped layers, with their zero set on harmless text from sources that were not learnt from."""

from pathlib import Path

import numpy as np

from benchmarks.encoder import export
from foreread.engine.detecting import screen
from foreread.engine.detecting.encoder import LAYERS_FILE, Encoder

_FALSE_ALARMS = 0.002  # of the passages
_SCALE = 1.4  # learning mostly from the hard lessons flattens the log-odds


def write_layers(network, folder, passages):
    Path(LAYERS_FILE).write_bytes(export.whole(network, scale=_SCALE))
    encoder = Encoder(folder)
    highest = [
        max((encoder.read(text[start:end]).log_odds for start, end in screen.choose_windows(text)), default=-99)
        for _, _, text in passages
    ]
    bar = float(np.quantile(highest, 1 - _FALSE_ALARMS))
    print(f"{_FALSE_ALARMS:.1%} of {len(highest)} harmless passages reach a log-odds of {bar:.2f}, which becomes 0")
    Path(LAYERS_FILE).write_bytes(export.whole(network, bar, _SCALE))
