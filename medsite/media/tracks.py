"""Picture and sound of an exact length from an exact time, whatever gaps, rates and late starts the file has."""

from fractions import Fraction
from typing import Any

from indexer.filters import watchable
from indexer.probe import VideoTrack
from medsite.media.source import Opened

SAMPLE_RATE = 48_000
H264 = {"vcodec": "libx264", "preset": "veryfast", "pix_fmt": "yuv420p", "fps_mode": "passthrough"}
AAC = {"acodec": "aac", "audio_bitrate": "160k"}
TIE_BREAK = 0.1  # of a frame: when a rate is halved, rounded timestamps must not choose which frames stay
NO_TAGS = {"map_metadata": -1, "map_chapters": -1}  # a phone's tags say where it was


def picture(opened: Opened, track: VideoTrack, start: float, frames: int, rate: Fraction, size: tuple[int, int]) -> Any:
    """What a player shows from `start` on, with timestamps from 0. The first and last frames fill any lack."""
    # All earlier frames are put one tick after 0, where the latest of them wins, even if it is the file's last.
    zero = opened.zero + start - TIE_BREAK / rate
    stream = opened.video.filter("settb", "AVTB").filter("setpts", f"max(1,PTS-({zero:.6f})/TB)")
    stream = stream.filter("fps", rate, start_time=0, eof_action="pass").filter("tpad", stop=-1, stop_mode="clone")
    return watchable(stream.filter("trim", end_frame=frames), track, *size)


def sound(opened: Opened, start: float, samples: int) -> Any:
    """Stereo from `start` on, with timestamps from 0. Silence fills any lack."""
    stream = opened.audio.filter("asetpts", f"PTS-({opened.zero + start:.6f})/TB").filter("atrim", start=0)
    stream = stream.filter("aresample", SAMPLE_RATE, first_pts=0, **{"async": 1})
    stream = stream.filter("aformat", channel_layouts="stereo").filter("apad")
    return stream.filter("atrim", end_sample=samples).filter("asetpts", "N")
