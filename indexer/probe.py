"""What a file says of itself, and which of its tracks to read."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from pathlib import Path

from indexer import ffmpeg
from indexer.analysis import Media
from indexer.files import stamp

HDR_TRANSFERS = ("smpte2084", "arib-std-b67")
DATE_TAGS = ("com.apple.quicktime.creationdate", "creation_time", "modification_date", "date")  # local time first
STILL_CODECS = ("png", "mjpeg", "bmp", "webp")
FASTEST_RATE = 240  # above this, a container is reporting its clock


@dataclass(frozen=True)
class Track:
    """A sound or subtitle track. `index` counts all of the file's streams."""

    index: int
    codec: str
    language: str = ""
    default: bool = False
    forced: bool = False


@dataclass(frozen=True)
class VideoTrack:
    """The picture as it is stored. To stand it upright: transpose, then flip, as the three flags say."""

    index: int
    codec: str
    pixel_format: str
    width: int
    height: int
    interlaced: bool
    hdr: str  # the transfer function, or "" for standard range
    transpose: bool
    flip_across: bool
    flip_down: bool


@dataclass(frozen=True)
class Streams:
    """`media` has the upright size in square pixels, and a duration of 0 if the file states none."""

    container: str
    start: float  # the timestamp at which the player's clock reads 0
    media: Media
    video: VideoTrack | None
    audio: Track | None
    subtitles: tuple[Track, ...]


def probe(path: Path) -> Streams:
    size, _ = stamp(path)
    if not size:
        raise ffmpeg.unreadable(path, "it is empty")
    found = ffmpeg.inspect(path, "-skip_frame", "nokey", "-show_format", "-show_streams")
    container, streams = found["format"], [stream for stream in found["streams"] if "codec_name" in stream]
    picture = max(filter(is_moving_picture, streams), key=picture_rank, default=None)
    sound = max((stream for stream in streams if stream.get("channels")), key=sound_rank, default=None)
    if not picture and not sound:
        raise ffmpeg.unreadable(path, "it has no picture or sound that ffmpeg can decode")
    if picture and picture["width"] * picture["height"] > ffmpeg.MAX_WIDTH * ffmpeg.MAX_HEIGHT:
        raise ffmpeg.unreadable(path, ffmpeg.TOO_LARGE)
    start, duration = float(container.get("start_time", 0)), max(0.0, float(container.get("duration", 0)))
    if duration - start > ffmpeg.MAX_HOURS * 3600:  # some containers count the time before the start
        raise ffmpeg.unreadable(path, ffmpeg.TOO_LONG)

    tags = {
        name.lower(): value for part in [*found["streams"], container] for name, value in part.get("tags", {}).items()
    }
    width, height = shown_size(picture) if picture else (0, 0)
    media = Media(
        duration=duration,
        width=width,
        height=height,
        frame_rate=frame_rate(picture) if picture else "",
        timecode=tags.get("timecode", ""),
        date=date_shot(tags),
        has_sound=sound is not None,
    )
    return Streams(
        container=container["format_name"],
        start=start,
        media=media,
        video=video_track(picture) if picture else None,
        audio=track(sound) if sound else None,
        subtitles=tuple(track(stream) for stream in streams if stream["codec_type"] == "subtitle"),
    )


def is_moving_picture(stream: dict) -> bool:
    return stream["codec_type"] == "video" and stream.get("width", 0) > 0 and not stream["disposition"]["attached_pic"]


def picture_rank(stream: dict) -> tuple:
    """Cover art is not always marked as such, and may come first and be the largest."""
    moves = stream["codec_name"] not in STILL_CODECS and stream.get("nb_frames") != "1"
    return moves, stream["disposition"]["default"], stream["width"] * stream["height"]


def sound_rank(stream: dict) -> tuple:
    flags = stream["disposition"]
    return not (flags["comment"] or flags["visual_impaired"]), flags["default"]


def track(stream: dict) -> Track:
    flags, language = stream["disposition"], stream.get("tags", {}).get("language", "und")
    language = "" if language == "und" else language
    return Track(stream["index"], stream["codec_name"], language, bool(flags["default"]), bool(flags["forced"]))


def video_track(stream: dict) -> VideoTrack:
    return VideoTrack(
        stream["index"],
        stream["codec_name"],
        stream.get("pix_fmt", ""),
        stream["width"],
        stream["height"],
        stream.get("field_order") in ("tt", "bb", "tb", "bt"),
        stream["color_transfer"] if stream.get("color_transfer") in HDR_TRANSFERS else "",
        *orientation(stream),
    )


def orientation(stream: dict) -> tuple[bool, bool, bool]:
    """Transpose, flip across and flip down, from the display matrix, which takes (x, y) to (ax + cy, bx + dy)."""
    for side_data in stream.get("side_data_list", ()):
        if "displaymatrix" in side_data:
            (a, b, _), (c, d, _), _ = (
                map(int, row.split()[1:]) for row in side_data["displaymatrix"].strip().splitlines()
            )
            return (True, c < 0, b < 0) if abs(b) > abs(a) else (False, a < 0, d < 0)
    return False, False, False


def shown_size(stream: dict) -> tuple[int, int]:
    width = max(1, round(stream["width"] * (fraction(stream.get("sample_aspect_ratio", "")) or 1)))
    return (stream["height"], width) if orientation(stream)[0] else (width, stream["height"])


def frame_rate(stream: dict) -> str:
    """The nominal rate, unless it is far from the average: it may count fields, or ticks of the clock."""
    nominal, average = fraction(stream["r_frame_rate"]), fraction(stream["avg_frame_rate"])
    rate = average if 0 < average <= FASTEST_RATE and abs(nominal / average - 1) > 0.1 else nominal
    rate = rate.limit_denominator(1001)
    return f"{rate.numerator}/{rate.denominator}" if 0 < rate <= FASTEST_RATE else ""


def fraction(text: str) -> Fraction:
    with suppress(ValueError, ZeroDivisionError):
        return Fraction(text.replace(":", "/"))
    return Fraction(0)


def date_shot(tags: dict[str, str]) -> str:
    for name in DATE_TAGS:
        with suppress(ValueError):
            moment = datetime.fromisoformat(tags.get(name, ""))
            if moment.year > 1970:  # a clock that was never set reads 1904 or 1970
                return moment.isoformat(timespec="seconds")
    return ""
