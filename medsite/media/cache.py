"""Small files that can be made again. They may vanish at any moment, so callers get bytes and never a path."""

import os
import random
import shutil
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from indexer.threads import CORES

# Of a cache's limit: how much is written between two trims, on average, and how far below the limit a trim goes.
HEADROOM = 0.05


class Cache:
    """A folder for each video, in which the files that were used longest ago make room for new ones."""

    def __init__(self, name: str, share: float) -> None:
        self.name, self.share = name, share
        # More ffmpegs than cores would make each of them late.
        self._makers = threading.Semaphore(CORES)

    @property
    def limit(self) -> float:
        return self.share * settings.MEDIA_CACHE_BYTES

    def get(self, fingerprint: str, name: str, make: Callable[[], bytes]) -> bytes:
        path = self._folder(fingerprint) / name
        if data := _read(path):
            return data
        with self._makers:
            if not (data := _read(path)):  # unless it was made while this request waited
                data = make()
                self.put(fingerprint, name, data)
        return data

    def put(self, fingerprint: str, name: str, data: bytes) -> None:
        """Does nothing if the disk is full, or the folder is deleted meanwhile."""
        draft = self._folder(fingerprint) / f".{uuid.uuid4().hex}"
        with suppress(OSError):
            draft.parent.mkdir(parents=True, exist_ok=True)
            try:
                draft.write_bytes(data)
                draft.replace(draft.with_name(name))
            finally:
                draft.unlink(missing_ok=True)
        # By chance, so that the processes that share the folder need no shared count.
        if random.random() * HEADROOM * self.limit < len(data):
            threading.Thread(target=_trim, args=(settings.CACHE / self.name, (1 - HEADROOM) * self.limit)).start()

    def discard(self, fingerprint: str) -> None:
        shutil.rmtree(self._folder(fingerprint), ignore_errors=True)

    def _folder(self, fingerprint: str) -> Path:
        return settings.CACHE / self.name / fingerprint[:2] / fingerprint


THUMBNAILS = Cache("thumbnails", share=0.6)
SEGMENTS = Cache("segments", share=0.4)


def _read(path: Path) -> bytes:
    data = b""
    with suppress(OSError):
        data = path.read_bytes()
        os.utime(path)
    return data


def _trim(root: Path, room: float) -> None:
    for _, size, path in sorted(_files(root), reverse=True):
        room -= size
        if room < 0:
            with suppress(OSError):
                Path(path).unlink()
                Path(path).parent.rmdir()  # fails unless that was its last file


def _files(root: Path) -> Iterator[tuple[float, int, str]]:
    """When each was last used, its size, and its path."""
    for folder, _, names in os.walk(root):
        for name in names:
            with suppress(OSError):
                status = Path(folder, name).stat()
                yield status.st_mtime, status.st_size, f"{folder}/{name}"
