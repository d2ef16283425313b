"""Lettering, barcodes and closed captions in a stretch of a video track."""

from collections.abc import Iterable
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
from av.video.reformatter import VideoReformatter

from foreread.model.text import Segment
from foreread.workers.contract import Context, Events, Part, Progress
from foreread.workers.image.geometry import Pixels
from foreread.workers.image.motion import glance_of, glance_size
from foreread.workers.image.viewing import Frame, Viewer
from foreread.workers.media.container import Decoding, open_recording, packets_of
from foreread.workers.media.subtitles import closed_captions

_PACKETS_PAST_THE_END = 32  # the first frames after a keyframe may depend on those before it
_FRAMES_SEARCHED = 1000
_SEEKS_AHEAD, _NEAR, _ROUNDING = (2.0, 12.0), 0.5, 0.005  # seconds


def read(part: Part, context: Context) -> Events:
    first, last = part.params["packets"]
    viewer, shrinker, captions, seconds = Viewer(context), VideoReformatter(), [], 0.0
    skipped = None

    def look_at(frame: Any) -> Events:
        location = {**track, "seconds": round(seconds, 2)}
        return viewer.look_at(Frame(_glance_at(frame, shrinker), seconds, location, partial(_upright, frame)))

    with open_recording(part, context) as container:
        stream: Any = container.streams[part.params["stream"]]
        track = {"track": stream.index + 1}
        context.check_pixels(stream.codec_context.width, stream.codec_context.height)
        decoding = Decoding(stream, islice(packets_of(container, stream), first, last + _PACKETS_PAST_THE_END))
        for count, frame in enumerate(decoding):
            context.check_pixels(frame.width, frame.height)
            seconds = seconds + 0.04 if frame.time is None else frame.time
            if caption := closed_captions(frame):
                captions.append(caption)
            skipped = frame if viewer.may_skip(seconds) else None
            if skipped is None:
                yield from look_at(frame)
            yield Progress(count / (last - first))
        if skipped is not None:
            yield from look_at(skipped)
    yield from viewer.finish()
    if text := " ".join("".join(captions).split()):
        yield Segment(text, {**track, "field": "closed captions"})
    yield from decoding.gaps


def frame_at(part: Part, context: Context, track: int, seconds: float) -> Pixels:
    """What shows then in that track or, if it is one of subtitles or sound, in the video."""
    # A broadcast has no index, so decoding begins only at the keyframe after the place that is asked for.
    for ahead in _SEEKS_AHEAD:
        with open_recording(part, context) as container:
            videos = container.streams.video
            own = next((each for each in container.streams if each.index + 1 == track), videos[0])
            stream: Any = own if own in videos else videos[0]
            context.check_pixels(stream.codec_context.width, stream.codec_context.height)
            # Speech is timed from its first sample.
            moment = seconds + (float((own.start_time or 0) * (own.time_base or 0)) if own.type == "audio" else 0)
            if moment > ahead:
                container.seek(int((moment - ahead) / stream.time_base), stream=stream)
            if frame := _shown_at(moment, Decoding(stream, packets_of(container, stream))):
                return _upright(frame)
    raise LookupError("no frame")


def _shown_at(seconds: float, frames: Iterable[Any]) -> Any:
    shown = None
    for count, frame in enumerate(frames):
        if frame.time > seconds + _ROUNDING:
            return shown or (frame if frame.time < seconds + _NEAR else None)
        if count > _FRAMES_SEARCHED:
            return None
        shown = frame
    return shown


def _upright(frame: Any) -> Pixels:
    pixels: Pixels = frame.to_ndarray(format="rgb24", threads=1)
    return np.rot90(pixels, round(frame.rotation / 90))


def _glance_at(frame: Any, shrinker: VideoReformatter) -> Pixels:
    small = shrinker.reformat(
        frame, *glance_size(frame.width, frame.height), "yuv420p", interpolation="AREA", threads=1
    )
    return glance_of(small.to_ndarray(), round(frame.rotation / 90))
