"""`recount index` on generated footage, from an empty library, start-up included.

    python -m benchmarks.indexing

Beside it are ffmpeg's decoding alone, in full and with the shortcuts that Recount takes, which is the floor.
"""

import argparse
import os
import resource
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from indexer import decode, ffmpeg
from indexer.pipeline import prepare_models
from indexer.probe import probe
from indexer.threads import CORES
from tests import media, voices

RECOUNT = [sys.executable, str(Path(__file__).parent.parent / "manage.py")]
SKIPS = {"all channels": "", "picture only": "speech,text,sound,motion"}
SHOT_SECONDS = 3
REEL_SECONDS = SHOT_SECONDS * len(media.PICTURES)


def reel(path: Path, seconds: int, size: str, codec: str) -> Path:
    """Narrated shots that pan, with a camera's noise."""
    narration = voices.track({1: voices.BIRTHDAY, 9: voices.TIRE, 17: voices.WEATHER}, REEL_SECONDS)
    pan = f"crop=iw*0.8:ih*0.8:iw*0.2*mod(t/{SHOT_SECONDS}\\,1)"
    options = f"-t {seconds} -vf fps=25,{pan},noise=alls=8:allf=t,scale={size},setsar=1,format=yuv420p {codec}"
    stills = [media.draw(name, (640, 480)) for name in media.PICTURES]
    return media.write_frames(path, stills, narration, f"1/{SHOT_SECONDS}", options)


def repeated(source: Path, folder: Path, seconds: float, count: int = 1) -> None:
    """Copies that differ in a tag, so that none is skipped."""
    for number in range(count):
        options = ["-t", seconds, "-c", "copy", "-metadata", f"title={number}"]
        media.encode(folder / f"{number}.mp4", "-stream_loop", -1, "-i", source, *options)


def programmes(folder: Path, count: int) -> None:
    source = reel(folder.with_suffix(".mp4"), 12, "1920x1080", "-preset superfast -b:v 8M")
    repeated(source, folder, REEL_SECONDS, count)


def phone(folder: Path, seconds: int) -> None:
    codec = "-c:v libx265 -preset ultrafast -b:v 25M -x265-params log-level=none"
    repeated(reel(folder.with_suffix(".mp4"), 1, "3840x2160", codec), folder, seconds)


def recording(folder: Path, minutes: int) -> None:
    repeated(reel(folder.with_suffix(".mp4"), REEL_SECONDS, "480x360", "-preset ultrafast"), folder, 60 * minutes)


def clips(folder: Path, count: int) -> None:
    source = reel(folder.with_suffix(".mp4"), 2, "640x360", "-preset ultrafast").read_bytes()
    for number in range(count):
        (path := folder / f"{number}.mp4").write_bytes(source + b"\0\0\0\x10free%8d" % number)
        os.utime(path, (time.time() - 60,) * 2)


CASES: dict[str, tuple[Callable[[Path, int], None], int, str]] = {
    "programmes": (programmes, 2, f"1080p H.264 files of {REEL_SECONDS} seconds"),
    "phone": (phone, 5, "seconds of 4K HEVC"),
    "recording": (recording, 2, "minutes of 360p in one file"),
    "clips": (clips, 50, "two-second clips"),
}


def cpu_seconds() -> float:
    """Those of the child processes that have ended."""
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def measure(command: Sequence[str], library: Path) -> tuple[float, float, int]:
    """Seconds, cores kept busy, and the peak memory of the process and its children together."""
    before, start, peak = cpu_seconds(), time.perf_counter(), 0
    process = subprocess.Popen(command, env=os.environ | {"RECOUNT_DATA": str(library)}, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            parent = psutil.Process(process.pid)
            peak = max(peak, sum(part.memory_info().rss for part in [parent, *parent.children(recursive=True)]))
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.25)
    if process.returncode:
        raise SystemExit(f"{shlex.join(command)} ended with status {process.returncode}")
    seconds = time.perf_counter() - start
    return seconds, (cpu_seconds() - before) / seconds, peak


def decoding(paths: Sequence[Path], options: dict[str, str]) -> float:
    """The CPU seconds that ffmpeg takes, over the cores."""
    before = cpu_seconds()
    subprocess.run(ffmpeg.command(ffmpeg.open_input(paths[0], threads=1, **options).output("-", f="null")), check=True)
    return (cpu_seconds() - before) * len(paths) / CORES


def megabytes(folder: Path, pattern: str) -> float:
    return sum(file.stat().st_size for file in folder.glob(pattern) if file.is_file()) / 1e6


def report(folder: Path, peer: str | None) -> None:
    paths = sorted(folder.iterdir())
    streams = probe(paths[0])
    length = streams.media.duration * len(paths)
    print(f"  {'decoding, in full':28}{decoding(paths, {}):7.1f} s")
    print(f"  {'decoding, with shortcuts':28}{decoding(paths, decode.shortcuts(streams)):7.1f} s")
    tools = {"Recount": RECOUNT} | ({"peer": shlex.split(peer)} if peer else {})
    for channels, skip in SKIPS.items():
        for tool, command in tools.items():
            library = folder.with_name(f"{folder.name} {tool} {channels}")
            seconds, cores, peak = measure([*command, "index", str(folder), "--skip", skip], library)
            line = f"{seconds:7.1f} s {length / seconds:6.1f} x real time {cores:4.1f} cores {peak / 1e6:6.0f} MB"
            if tool == "Recount" and length >= 100:  # with less, the empty store is most of it
                stored, cached = (megabytes(library, part) * 3600 / length for part in ("store*", "cache/**/*"))
                line += f"; for an hour, {stored:.1f} MB stored and {cached:.1f} MB of cache"
            print(f"  {f'{tool}, {channels}':28}{line}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, (_, default, unit) in CASES.items():
        parser.add_argument(f"--{name}", type=int, default=default, help=f"{unit} (default {default}; 0 for none)")
    parser.add_argument("--peer", metavar="COMMAND", help="another indexer that takes `index FOLDER --skip CHANNELS`")
    arguments = parser.parse_args()
    prepare_models()
    with tempfile.TemporaryDirectory() as scratch:
        for name, (make, _, unit) in CASES.items():
            if amount := getattr(arguments, name):
                print(f"{amount} {unit}, on {CORES} cores", flush=True)
                (folder := Path(scratch, name)).mkdir()
                make(folder, amount)
                report(folder, arguments.peer)


if __name__ == "__main__":
    main()
