"""Finds video files, tells when they are whole, and names them by their content."""

import hashlib
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from indexer.errors import Unavailable
from indexer.names import readable

VIDEO_SUFFIXES = (
    "3g2 3gp asf avi dav divx dv f4v flv gif h264 h265 hevc m1v m2t m2ts m2v m4v mkv mod mov mp4 mpe mpeg mpg mts "
    "mxf ogm ogv qt rm rmvb tod ts vob webm wmv wtv y4m"
)
SOUND_SUFFIXES = "aac ac3 aif aiff amr caf flac m4a m4b mka mp2 mp3 oga ogg opus wav wma"
SUFFIXES = frozenset(f".{suffix}" for suffix in f"{VIDEO_SUFFIXES} {SOUND_SUFFIXES}".split())
# Where systems and storage servers keep deleted files, previews and snapshots.
SYSTEM_FOLDERS = frozenset({"@eadir", "#recycle", "#snapshot", "$recycle.bin", "system volume information"})

QUIET_SECONDS = 2  # a file that has not changed for this long counts as whole
WHOLE_BYTES, END_BYTES, BLOCK_BYTES, BLOCKS = 64 << 20, 8 << 20, 64 << 10, 256


def is_video_name(name: str) -> bool:
    """Sound files count too. Hidden files, such as macOS's `._` companions, do not."""
    return not name.startswith(".") and Path(name).suffix.lower() in SUFFIXES


def find_videos(folder: Path) -> Iterator[Path]:
    """The videos under a folder, in order of name. Links are followed, and each folder is entered once."""
    entered = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        if (real := os.path.realpath(parent)) in entered:
            folders.clear()
            continue
        entered.add(real)
        visible = (name for name in folders if not name.startswith(".") and name.lower() not in SYSTEM_FOLDERS)
        folders[:] = sorted(visible, key=lambda name: (Path(parent, name).is_symlink(), name))
        paths = (Path(parent, name) for name in sorted(names) if is_video_name(name))
        yield from (path for path in paths if os.path.isfile(path) and not is_source_code(path))  # noqa: PTH113


def is_source_code(path: Path) -> bool:
    """Source code shares some suffixes with MPEG streams, which always have zero bytes near their start."""
    if path.suffix.lower() not in (".ts", ".mts", ".mod"):
        return False
    try:
        with path.open("rb") as file:
            return b"\0" not in file.read(4096)
    except OSError:
        return False  # indexing reports why it cannot be read


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Unavailable(f"Cannot read {readable(path)}: {(error.strerror or str(error)).lower()}.") from error


def stamp(path: Path) -> tuple[int, int]:
    """The file's size and time of change."""
    with reading(path):
        status = path.stat()
    return status.st_size, status.st_mtime_ns


def wait_until_settled(path: Path) -> None:
    """Returns once the file has stopped changing: at once, unless it was written moments ago."""
    before, now = None, stamp(path)
    if abs(time.time() - now[1] / 1e9) > QUIET_SECONDS:
        return
    while now != before:
        time.sleep(min(max(now[1] / 1e9 + QUIET_SECONDS - time.time(), QUIET_SECONDS / 10), QUIET_SECONDS))
        before, now = now, stamp(path)


def fingerprint(path: Path) -> str:
    """32 hex digits. Up to 64 MB, a hash of the whole file; above, of its size, its ends and 256 blocks between.

    The ends hold the container's index, with every frame's size, so even an edit between the blocks shows.
    """
    with reading(path), path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        if size <= WHOLE_BYTES:
            return hashlib.file_digest(file, "sha256").hexdigest()[:32]
        digest = hashlib.sha256(b"%d" % size)
        blocks = [(size * number // BLOCKS, BLOCK_BYTES) for number in range(BLOCKS)]
        for offset, length in [(0, END_BYTES), *blocks, (size - END_BYTES, END_BYTES)]:
            file.seek(offset)
            digest.update(file.read(length))
        return digest.hexdigest()[:32]
