"""Which video somebody means by a path or a file name."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path

from django.db.models import BinaryField, QuerySet
from django.db.models.functions import Cast

from indexer.batches import batches
from indexer.errors import RecountError
from indexer.names import readable
from medsite.models import VideoFile

Found = tuple[Path, int]
"""A file's path, and the id of its video."""


class VideoFinder:
    """Looks up many names at once. It reads every path in the library only for a name in another letter case."""

    def __init__(self, names: Iterable[str]) -> None:
        lasts = {last for name in names if "\0" not in name for last in (readable(Path(name).name), *parts(name)[-1:])}
        self.as_spelt = _by_name(VideoFile.objects.filter(name__in=batch) for batch in batches(lasts))

    @cached_property
    def every(self) -> dict[str, list]:
        return _by_name([VideoFile.objects.all()])

    def find(self, name: str) -> Found:
        """For a whole path or its last parts. Letter case decides only between equals."""
        for found in self._matches(name):
            matches = {video_id: path for path, video_id in found}
            if len(matches) > 1:
                examples = " and ".join(map(readable, sorted(matches.values())[:2]))
                raise RecountError(f"{readable(name)} names several videos, such as {examples}. Give its whole path.")
            for video_id, path in matches.items():
                return path, video_id
        raise RecountError(f"{readable(name)} is not in the library. Index it first.")

    def _matches(self, name: str) -> Iterator[list[Found]]:
        """By the strictest rule first."""
        wanted, folded = parts(name) or [""], parts(name.casefold())
        here = Path(name).parent.resolve() / Path(name).name if "\0" not in name else None

        def among(files: dict[str, list], is_match: Callable[[Path], bool]) -> list[Found]:
            named = ((Path(os.fsdecode(path)), pk) for path, pk in files.get(wanted[-1].casefold(), []))
            return [(path, pk) for path, pk in named if is_match(path)]

        yield among(self.as_spelt, lambda path: path == here)
        yield among(self.as_spelt, lambda path: parts(path)[-len(wanted) :] == wanted)
        yield among(self.every, lambda path: parts(str(path).casefold())[-len(wanted) :] == folded)


def _by_name(selections: Iterable[QuerySet[VideoFile]]) -> dict[str, list]:
    grouped = defaultdict(list)
    as_bytes = Cast("path", BinaryField())  # making a Path of every row would take five times as long
    for files in selections:
        for name, path, video_id in files.exclude(video=None).values_list("name", as_bytes, "video_id"):
            grouped[name.rpartition("\\")[2].casefold()].append((path, video_id))
    return grouped


def parts(path: Path | str) -> list[str]:
    return [part for part in re.split(r"[\\/]", readable(path)) if part not in ("", ".")]
