from functools import cache

import pytest

from tests.medsite.media.clocks import H264, write_clock

HEVC = "-c:v libx265 -preset ultrafast -x265-params log-level=none"
RECIPES = {
    "plain.mp4": H264,
    "plain.webm": "-c:v libvpx -deadline realtime -b:v 300k -c:a libopus",
    "sound.flac": "-vn",
    "sound.mp3": "-vn -q:a 5",
    "silent.mkv": f"{H264} -an",
    "old.avi": "-c:v mpeg4 -q:v 3 -g 150 -c:a pcm_s16le -ar 44100",
    "hdr.mp4": f"{HEVC} -vf format=yuv420p10,setparams=color_trc=arib-std-b67:color_primaries=bt2020",
    "late.mp4": f"{H264} -output_ts_offset 7",
    "broadcast.ts": f"{H264} -c:a ac3 -ac 6 -output_ts_offset 1000",
    "interlaced.mpg": "-c:v mpeg2video -q:v 3 -vf setfield=tff,setdar=16/9 -flags +ilme+ildct -bf 2",
    "slides.mkv": f"{H264} -vf select=not(mod(n\\,225)) -fps_mode vfr -af atrim=end=2",
}


@pytest.fixture(scope="session")
def clock(tmp_path_factory):
    """The path of a ten-second clock at 25 frames a second, by its name in RECIPES."""
    folder = tmp_path_factory.mktemp("clocks")
    return cache(lambda name: write_clock(folder / name, RECIPES[name]))
