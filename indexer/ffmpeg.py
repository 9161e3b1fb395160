"""Finds or installs ffmpeg, and runs it so that it reads only the named file and never outlives its caller."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import ffmpeg

from indexer.cache import once
from indexer.errors import RecountError, Unavailable, UnreadableVideo
from indexer.names import readable

OLDEST_LIBAVFORMAT = (59, 27)  # ffmpeg 5.1
MAX_WIDTH, MAX_HEIGHT = 8192, 4608  # a frame may have this many pixels, in any shape: 8K fits
MAX_HOURS = 100
PATIENCE = 60  # seconds without a sign of life, after which ffmpeg counts as hung

# Containers that hold their own media. Playlists and picture sequences name other files, so they are left out.
CONTAINERS = (
    "mov,matroska,avi,asf,flv,live_flv,mpeg,mpegts,mxf,ogg,dv,gif,apng,rm,wtv,nut,ivf,dhav,yuv4mpegpipe,"
    "mpegvideo,h264,hevc,m4v,wav,w64,aiff,caf,au,flac,mp3,aac,ac3,eac3,dts,amr,ape,wv"
)
SAFE_INPUT = {"protocol_whitelist": "file", "format_whitelist": CONTAINERS, "max_pixels": MAX_WIDTH * MAX_HEIGHT}

TOO_LARGE = f"its frames are larger than the limit of {MAX_WIDTH} x {MAX_HEIGHT}"
TOO_LONG = f"it is longer than the limit of {MAX_HOURS} hours"
FAULTS = {
    "not on whitelist": "it is a playlist, a still picture or some other format that is not video",
    "max pixel count": TOO_LARGE,
    "moov atom not found": "it has no index, so it is damaged or was not copied to its end",
    "Invalid data found": "it is damaged, or not a video",
}
PASSING_FAULTS = ("No such file or directory", "Permission denied", "Input/output error")


def program(name: str) -> str:
    """The path of "ffmpeg" or "ffprobe": the user's own if it will do, or else conda-forge's."""
    return str(program_folder() / name)


@once
def program_folder() -> Path:
    found = shutil.which("ffmpeg")
    if found and shutil.which("ffprobe", path=Path(found).parent) and is_capable(found):
        return Path(found).parent

    from indexer import conda

    return conda.install("ffmpeg", ["ffmpeg >=7 gpl*"]) / "bin"


def is_capable(path: str) -> bool:
    """New enough, and able to write the H.264 that browsers play."""
    about = subprocess.run([path, "-version"], capture_output=True, text=True, errors="replace").stdout
    version = re.search(r"libavformat\s+(\d+)\.\s*(\d+)", about)
    return bool(version and tuple(map(int, version.groups())) >= OLDEST_LIBAVFORMAT and "--enable-libx264" in about)


def address(path: Path) -> str:
    """With its protocol spelt out, no name can pass for an option or a URL."""
    return f"file:{Path(path).absolute()}"


def open_input(path: Path, **options: Any) -> Any:
    """An ffmpeg-python input that can read this one file and nothing else."""
    # As bytes, because ffmpeg-python encodes text as UTF-8, which not every name is.
    return ffmpeg.input(os.fsencode(address(path)), **SAFE_INPUT, **options)


def command(output: Any) -> list[str]:
    """The command line for an ffmpeg-python output."""
    return [program("ffmpeg"), "-nostdin", "-v", "error", *output.get_args()]


def start(arguments: Sequence[str], **options: Any) -> subprocess.Popen:
    """Starts a program that ends when the calling thread does, even if this process is killed.

    It has a process group of its own, so that Ctrl-C cannot cut it short and make a good file look damaged.
    """
    return subprocess.Popen([*leash(), *arguments], stdin=subprocess.DEVNULL, process_group=0, **options)


@once
def leash() -> list[str]:
    """Linux kills such a child with its parent. Elsewhere, ffmpeg ends at its next write to the broken pipe."""
    prefix = [shutil.which("setpriv") or "", "--pdeathsig", "KILL"]
    return prefix if prefix[0] and subprocess.run([*prefix, "true"], capture_output=True).returncode == 0 else []


def run(arguments: Sequence[str], path: Path, timeout: float | None = None) -> bytes:
    """What a short command on the file at `path` prints. Raises the file's fault if it fails or hangs."""
    with start(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            output, complaints = process.communicate(timeout=timeout or PATIENCE)
        except subprocess.TimeoutExpired:
            raise unreadable(path, "ffmpeg hung on it") from None
        finally:
            process.kill()
    if process.returncode:
        raise failure(path, complaints, process.returncode)
    return output


def inspect(path: Path, *questions: str) -> dict[str, Any]:
    """What ffprobe answers, reading this one file and nothing else."""
    safe = ["-protocol_whitelist", "file", "-format_whitelist", CONTAINERS]
    printed = run([program("ffprobe"), "-v", "error", *safe, "-of", "json", *questions, address(path)], path)
    return json.loads(printed.decode(errors="replace"))


def unreadable(path: Path, reason: str) -> UnreadableVideo:
    return UnreadableVideo(f"Cannot read {readable(path)}: {reason}.")


def failure(path: Path, complaints: bytes, status: int) -> RecountError:
    """Turns ffmpeg's error output into one line, and tells a bad file from one that may be read later."""
    text = complaints.replace(os.fsencode(address(path)) + b": ", b"").decode(errors="replace").strip()
    if cause := next((cause for cause in PASSING_FAULTS if cause in text), None):
        return Unavailable(f"Cannot read {readable(path)}: {cause.lower()}.")
    if status in (-9, -15, 255):
        return Unavailable(f"Cannot read {readable(path)}: ffmpeg was stopped, perhaps for want of memory.")
    last_line = re.sub(r"\[.*? @ \w+\] ", "", text.rpartition("\n")[2]).rstrip(".") or "nothing in it can be decoded"
    return unreadable(path, next((reason for sign, reason in FAULTS.items() if sign in text), last_line))
