"""`recount index` on generated footage, from an empty library and with start-up included, beside a peer and the floor.

    python -m benchmarks.indexing [--peer COMMAND] [KIND=AMOUNT…]

The floor is ffmpeg's decoding with the shortcuts that Recount takes, plus SigLIP on the frames that it chose.
"""

import argparse
import os
import resource
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

from benchmarks import footage
from benchmarks.timing import print_table, seconds
from indexer import decode, ffmpeg, siglip
from indexer.pipeline import prepare_models
from indexer.probe import probe
from indexer.store import open_store
from indexer.threads import CORES
from tests.media import draw

RECOUNT = [sys.executable, str(Path(__file__).parent.parent / "manage.py")]
PICTURE_ONLY = "speech,text,sound,motion"
KINDS = {
    "programmes": (footage.programmes, f"{{}} x {footage.REEL_SECONDS} s of 1080p"),
    "phone": (footage.phone, "{} s of 4K HEVC"),
    "recording": (footage.recording, "{} min of 360p"),
    "clips": (footage.clips, "{} two-second clips"),
}
SMALL = ["programmes=2", "phone=5", "recording=3", "clips=30"]


def cpu_seconds() -> float:
    """Those of the child processes that have ended."""
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def measure(command: Sequence[object], library: Path) -> tuple[float, float, int]:
    """Seconds, cores kept busy, and the peak memory of the process and its children together."""
    before, start, peak = cpu_seconds(), time.perf_counter(), 0
    arguments, env = list(map(str, command)), os.environ | {"RECOUNT_DATA": str(library)}
    process = subprocess.Popen(arguments, env=env, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            parent = psutil.Process(process.pid)
            peak = max(peak, sum(part.memory_info().rss for part in [parent, *parent.children(recursive=True)]))
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.25)
    if process.returncode:
        raise SystemExit(f"{shlex.join(arguments)} ended with status {process.returncode}")
    elapsed = time.perf_counter() - start
    return elapsed, (cpu_seconds() - before) / elapsed, peak


def decoding_floor(paths: Sequence[Path]) -> float:
    """The CPU seconds that ffmpeg takes, over the cores. The files are all alike, so ten stand for the rest."""
    options, before = decode.shortcuts(probe(paths[0])), cpu_seconds()
    for path in paths[:10]:
        subprocess.run(ffmpeg.command(ffmpeg.open_input(path, threads=1, **options).output("-", f="null")), check=True)
    return (cpu_seconds() - before) * len(paths) / len(paths[:10]) / CORES


def siglip_floor(library: Path) -> float:
    """A frame that repeats the one before was not embedded."""
    store, frames = open_store(library, ""), [draw("house")] * 10 * CORES
    pictures = (each.picture for each in store.get(store.fingerprints(), ["picture"]).values())
    embedded = sum(1 + np.diff(picture.vectors, axis=0).any(axis=1).sum() for picture in pictures)
    with ThreadPoolExecutor(CORES) as pool:
        fastest = min(seconds(lambda: list(pool.map(siglip.embed_frame, frames))) for _ in range(3))
    return embedded * fastest / len(frames)


def figures(folder: Path, peer: list[str]) -> dict[str, float]:
    def index(tool: list[str], name: str, skip: str = "") -> tuple[float, float, int]:
        return measure([*tool, "index", folder, "--skip", skip], folder.parent / name)

    def search(tool: list[str], name: str) -> float:
        return measure([*tool, "search", "--queries", query, "--json"], folder.parent / name)[0]

    (query := folder.parent / "query.txt").write_text("a house\n")
    ours, cores, peak = index(RECOUNT, "ours")
    found = {
        "Every channel, s": ours,
        "Floor: decoding, s": decoding_floor(sorted(folder.iterdir())),
        "Floor: SigLIP, s": siglip_floor(folder.parent / "ours"),
        "Cores busy": cores,
        "Peak memory, GB": peak / 1e9,
        "Then a cold search, s": search(RECOUNT, "ours"),
    }
    if peer:
        theirs, picture = index(peer, "theirs")[0], index(RECOUNT, "our picture", PICTURE_ONLY)[0]
        found |= {
            "Picture only, s": picture,
            "Times the peer's speed: every channel": theirs / ours,
            "Picture only": index(peer, "their picture", PICTURE_ONLY)[0] / picture,
            "A cold search": search(peer, "theirs") / found["Then a cold search, s"],
        }
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("inputs", nargs="*", default=SMALL, metavar="KIND=AMOUNT", help=f"default: {' '.join(SMALL)}")
    parser.add_argument("--peer", type=shlex.split, default=[], metavar="COMMAND", help="it takes the same commands")
    arguments, columns = parser.parse_args(), {}
    prepare_models()
    for kind, amount in (each.split("=") for each in arguments.inputs):
        make, title = KINDS[kind]
        with tempfile.TemporaryDirectory() as scratch:
            (folder := Path(scratch, kind)).mkdir()
            make(folder, int(amount))
            columns[title.format(amount)] = figures(folder, arguments.peer)
    print_table("Indexing", columns)


if __name__ == "__main__":
    main()
