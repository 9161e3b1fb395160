"""A small picture of any moment of a video."""

import io
from fractions import Fraction

import numpy as np
from PIL import Image

from medsite.media import tracks
from medsite.media.cache import SEGMENTS, THUMBNAILS
from medsite.media.source import Source, find_source
from medsite.models import Video

LONGEST_SIDE = 400
JPEG_QUALITY = 75
MILLISECONDS = Fraction(1000)  # the rate at which times are told apart
WAVE_SIZE, WAVE_SECONDS, WAVE_COLOUR = (400, 224), 6, "0x8ab4f8"


def thumbnail(video: Video, time: float) -> bytes:
    """A JPEG of the frame on screen at `time` or, for a sound file, of the wave around it."""
    time = min(max(0.0, time), video.duration)
    return THUMBNAILS.get(video.fingerprint, _name(time), lambda: _jpeg(_decode(find_source(video), time)))


def keep(fingerprint: str, time: float, rgb: np.ndarray) -> None:
    """Saves a frame that the indexer has decoded anyway."""
    THUMBNAILS.put(fingerprint, _name(time), _jpeg(Image.fromarray(rgb)))


def discard(fingerprint: str) -> None:
    """Removes all that is cached of a video."""
    THUMBNAILS.discard(fingerprint)
    SEGMENTS.discard(fingerprint)


def _decode(source: Source, time: float) -> Image.Image:
    track = source.streams.video
    start = time if track else max(0.0, time - WAVE_SECONDS / 2)
    with source.opened(start, time + WAVE_SECONDS) as opened:
        size = source.size_within(LONGEST_SIDE, LONGEST_SIDE) if track else WAVE_SIZE
        if track:
            stream = tracks.picture(opened, track, time, 1, MILLISECONDS, size)
        else:
            stream = tracks.sound(opened, start, WAVE_SECONDS * tracks.SAMPLE_RATE)
            stream = stream.filter("aformat", channel_layouts="mono")
            stream = stream.filter("showwavespic", size="{}x{}".format(*size), colors=WAVE_COLOUR, scale="sqrt")
        return Image.frombytes("RGB", size, source.run(stream.output("pipe:", f="rawvideo", pix_fmt="rgb24")))


def _name(time: float) -> str:
    return f"{time:.3f}.jpg"


def _jpeg(image: Image.Image) -> bytes:
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.BILINEAR)
    encoded = io.BytesIO()
    image.save(encoded, "JPEG", quality=JPEG_QUALITY)
    return encoded.getvalue()
