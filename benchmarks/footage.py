"""Generated footage of several kinds. Each maker fills a folder with so much of it."""

import os
import time
from pathlib import Path

from tests import media, voices

SHOT_SECONDS = 3
REEL_SECONDS = SHOT_SECONDS * len(media.PICTURES)


def reel(path: Path, seconds: int = REEL_SECONDS, size: str = "480x360", codec: str = "-preset ultrafast") -> Path:
    """Narrated shots that pan, with a camera's noise."""
    narration = voices.track({1: voices.BIRTHDAY, 9: voices.TIRE, 17: voices.WEATHER}, REEL_SECONDS)
    pan = f"crop=iw*0.8:ih*0.8:iw*0.2*mod(t/{SHOT_SECONDS}\\,1)"
    options = f"-t {seconds} -vf fps=25,{pan},noise=alls=8:allf=t,scale={size},setsar=1,format=yuv420p {codec}"
    stills = [media.draw(name, (640, 480)) for name in media.PICTURES]
    return media.write_frames(path, stills, narration, f"1/{SHOT_SECONDS}", options)


def looped(source: Path, path: Path, seconds: float) -> Path:
    """Its name is in a tag, so that no two copies are the same file."""
    options = ["-t", seconds, "-c", "copy", "-metadata", f"title={path.name}"]
    return media.encode(path, "-stream_loop", -1, "-i", source, *options)


def programmes(folder: Path, count: int) -> None:
    source = reel(folder.with_suffix(".mp4"), 12, "1920x1080", "-preset superfast -b:v 8M")
    for number in range(count):
        looped(source, folder / f"{number}.mp4", REEL_SECONDS)


def phone(folder: Path, seconds: int) -> None:
    codec = "-c:v libx265 -preset ultrafast -b:v 25M -x265-params log-level=none"
    looped(reel(folder.with_suffix(".mp4"), 1, "3840x2160", codec), folder / "phone.mp4", seconds)


def recording(folder: Path, minutes: int) -> None:
    looped(reel(folder.with_suffix(".mp4")), folder / "recording.mp4", 60 * minutes)


def clips(folder: Path, count: int) -> None:
    source = reel(folder.with_suffix(".mp4"), 2, "640x360").read_bytes()
    for number in range(count):
        (path := folder / f"{number}.mp4").write_bytes(source + b"\0\0\0\x10free%8d" % number)
        os.utime(path, (time.time() - 60,) * 2)
