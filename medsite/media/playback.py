"""How a file reaches the browser: as it is, or in short segments that are converted when first asked for.

Each segment is a fragmented MP4 that stands alone and carries its own times, so the start of a three-hour file, or
any point in it, costs one segment. static/medsite/stream.js joins them.
"""

import math
from fractions import Fraction
from itertools import compress
from typing import Any

from ffmpeg import output

from indexer.probe import fraction
from medsite.media import tracks
from medsite.media.cache import SEGMENTS
from medsite.media.source import Opened, Source, find_source
from medsite.media.tracks import SAMPLE_RATE
from medsite.models import Video

VERSION = 1  # raise it when segments change, so that old and new are never joined
# Whole AAC frames, encoded with a margin that is then dropped, join without a click.
AAC_FRAME = 1024
SEGMENT_SAMPLES, MARGIN_SAMPLES = 192 * AAC_FRAME, 6 * AAC_FRAME
SEGMENT_SECONDS = Fraction(SEGMENT_SAMPLES, SAMPLE_RATE)
LONGEST_SIDE, FASTEST_RATE = 1280, 31  # what two cores convert faster than it plays
# With no reordered frames and no edit list, a fragment's timestamps are the times at which it plays.
FRAGMENT = {
    "f": "mp4",
    "movflags": "empty_moov+default_base_moof+frag_discont",
    "use_editlist": 0,
    "avoid_negative_ts": "disabled",
    "bf": 0,
}

# The containers that browsers seek in exactly, with their codecs. In an MP3 they only estimate.
ORIGINALS = {
    "mov": ("video/mp4", {"h264", "vp9", "av1", "aac", "mp3", "opus"}),
    "matroska": ("video/webm", {"vp8", "vp9", "av1", "opus", "vorbis"}),
    "ogg": ("audio/ogg", {"opus", "vorbis"}),
    "wav": ("audio/wav", {"pcm_s16le", "pcm_s24le"}),
    "flac": ("audio/flac", {"flac"}),
}
BROWSER_NAMES = {"h264": "avc1.640028", "vp8": "vp8", "vp9": "vp09.00.10.08", "av1": "av01.0.08M.08"}
LATEST_START = 0.05  # seconds; browsers disagree on where the clock of a later start begins


def plan(source: Source) -> dict[str, Any]:
    """What the player needs to choose between the original and segments."""
    streams = source.streams
    codecs = ",".join(compress([BROWSER_NAMES["h264"], "mp4a.40.2"], [streams.video, streams.audio]))
    return {
        "original": original_type(source),
        "converted": f'{"video" if streams.video else "audio"}/mp4; codecs="{codecs}"',
        "duration": source.duration,
        "seconds": float(SEGMENT_SECONDS),
        "segments": segment_count(source.duration),
    }


def original_type(source: Source) -> str | None:
    """The file's media type, if browsers show it as the indexer saw it: the same tracks, on the same clock."""
    streams, video, audio = source.streams, source.streams.video, source.streams.audio
    content_type, codecs = ORIGINALS.get(streams.container.partition(",")[0], ("", set()))
    used = [track for track in (video, audio) if track]
    first_tracks = all(track.codec in codecs and track.index < len(used) for track in used)
    same_clock = abs(streams.start) <= LATEST_START and streams.media.duration and source.keeps_time
    plain = not video or (video.pixel_format in ("yuv420p", "yuvj420p") and not video.interlaced and not video.hdr)
    if not (first_tracks and same_clock and plain):
        return None
    return f'{content_type}; codecs="{BROWSER_NAMES[video.codec]}"' if video else content_type


def segment_count(duration: float) -> int:
    """The last segment takes the remainder, which alone might not hold a frame."""
    return max(1, round(duration / SEGMENT_SECONDS))


def segment(video: Video, number: int) -> bytes:
    return SEGMENTS.get(video.fingerprint, f"{number}.v{VERSION}.mp4", lambda: _convert(find_source(video), number))


def _convert(source: Source, number: int) -> bytes:
    start = number * SEGMENT_SECONDS
    end = Fraction(source.duration) if number == segment_count(source.duration) - 1 else start + SEGMENT_SECONDS
    first, last = int(start * SAMPLE_RATE), math.ceil(end * SAMPLE_RATE)
    with source.opened(float(start), float(end)) as opened:
        streams = [_picture(source, opened, start, end), _sound(opened, first, last)]
        margins = {"bsf:a": f"noise=drop='lt(pts,{first})+gte(pts,{last})'"}
        options = {**tracks.H264, **tracks.AAC, **tracks.NO_TAGS, **FRAGMENT, **margins, "preset": "superfast"}
        return source.run(output(*(stream for stream in streams if stream is not None), "pipe:", **options))


def _picture(source: Source, opened: Opened, start: Fraction, end: Fraction) -> Any:
    """The frames that begin in this span, on one grid for the whole video."""
    if not (track := source.streams.video):
        return None
    rate = fraction(source.streams.media.frame_rate) or Fraction(30)
    rate = rate / math.ceil(rate / FASTEST_RATE) * math.ceil(10 / rate)  # a slide show needs frames in every segment
    first, last = math.ceil(start * rate), math.ceil(end * rate)
    size = source.size_within(LONGEST_SIDE, LONGEST_SIDE)
    stream = tracks.picture(opened, track, float(first / rate), max(1, last - first), rate, size)
    return stream.filter("setpts", f"round((N+{first})/({rate})/TB)").filter("fps", rate, eof_action="pass")


def _sound(opened: Opened, first: int, last: int) -> Any:
    if opened.audio is None:
        return None
    stream = tracks.sound(opened, (first - MARGIN_SAMPLES) / SAMPLE_RATE, last - first + 2 * MARGIN_SAMPLES)
    return stream.filter("asetpts", f"PTS+({first - MARGIN_SAMPLES})")
