"""Append-only arrays on disk that any number of processes map, and that a crash cannot leave half-written."""

import json
import os
import shutil
import uuid
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
from filelock import FileLock


@dataclass(frozen=True)
class Head:
    """What is committed. Bytes past these lengths are the remains of a crash, and the next writer overwrites them."""

    stamp: str = ""
    generation: str = ""
    lengths: dict[str, int] = field(default_factory=dict)


class Tables:
    """Readers need no lock, because committed rows never change. Writers must hold `lock`.

    The tables are a cache: if they are missing, damaged or under another `stamp`, they read as empty.
    """

    def __init__(self, folder: Path, stamp: str, types: Mapping[str, np.dtype]) -> None:
        self.folder, self.stamp, self.types = folder, stamp, types

    def lock(self) -> FileLock:
        """It keeps out other threads and processes, and dies with its holder."""
        self.folder.mkdir(parents=True, exist_ok=True)
        return FileLock(self.folder / "lock")

    def head(self) -> Head:
        try:
            head = Head(**json.loads((self.folder / "head.json").read_bytes()))
            whole = head.stamp == self.stamp and all(
                self._path(head, name).stat().st_size >= head.lengths[name] * row.itemsize
                for name, row in self.types.items()
            )
        except (FileNotFoundError, ValueError, TypeError, KeyError):
            return Head()
        return head if whole else Head()

    def read(self, head: Head) -> dict[str, np.ndarray]:
        """Raises FileNotFoundError if the tables were cleared after `head` was read."""
        return {
            name: np.asarray(np.memmap(self._path(head, name), row, "r", shape=length))
            if (length := head.lengths.get(name))
            else np.empty(0, row)
            for name, row in self.types.items()
        }

    def append(self, head: Head, rows: Mapping[str, np.ndarray]) -> None:
        """Adds rows to every table at once, or to none."""
        head = head if head.generation else self.clear()
        for name, row in self.types.items():
            with self._path(head, name).open("r+b") as file:
                file.seek(head.lengths[name] * row.itemsize)
                file.write(np.ascontiguousarray(rows[name], row.base).tobytes())
                file.flush()
                os.fsync(file.fileno())
        self._commit(Head(self.stamp, head.generation, {name: head.lengths[name] + len(rows[name]) for name in rows}))

    def clear(self) -> Head:
        """Starts new files, so that readers who have mapped the old ones are not disturbed."""
        for old in self.folder.glob("*/"):
            shutil.rmtree(old, ignore_errors=True)
        head = Head(self.stamp, uuid.uuid4().hex, dict.fromkeys(self.types, 0))
        (self.folder / head.generation).mkdir(parents=True)
        for name in self.types:
            self._path(head, name).touch()
        self._commit(head)
        return head

    def _commit(self, head: Head) -> None:
        draft = self.folder / "head.draft"
        draft.write_text(json.dumps(asdict(head)))
        draft.replace(self.folder / "head.json")

    def _path(self, head: Head, name: str) -> Path:
        return self.folder / head.generation / name
