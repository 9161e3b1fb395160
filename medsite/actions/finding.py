"""Which video somebody means by a path or a file name."""

import os
import re
from collections import defaultdict
from pathlib import Path

from django.db.models import BinaryField
from django.db.models.functions import Cast

from indexer.errors import RecountError
from indexer.names import readable
from medsite.models import VideoFile


class VideoFinder:
    """Reads the library's paths once, to answer for many names."""

    def __init__(self) -> None:
        self.by_name = defaultdict(list)
        as_bytes = Cast("path", BinaryField())  # making a Path of every row would take five times as long
        for name, path, video_id in VideoFile.objects.exclude(video=None).values_list("name", as_bytes, "video_id"):
            self.by_name[name.rpartition("\\")[2].casefold()].append((path, video_id))

    def find(self, name: str) -> tuple[Path, int]:
        """The path and video id for a whole path or its last parts. Letter case decides only between equals."""
        wanted = parts(name) or [""]
        candidates = [(Path(os.fsdecode(path)), pk) for path, pk in self.by_name.get(wanted[-1].casefold(), [])]
        here = Path(name).parent.resolve() / Path(name).name if "\0" not in name else None
        for is_match in (
            lambda path: path == here,
            lambda path: parts(path)[-len(wanted) :] == wanted,
            lambda path: parts(str(path).casefold())[-len(wanted) :] == parts(name.casefold()),
        ):
            matches = {video_id: path for path, video_id in candidates if is_match(path)}
            if len(matches) > 1:
                examples = " and ".join(map(readable, sorted(matches.values())[:2]))
                raise RecountError(f"{readable(name)} names several videos, such as {examples}. Give its whole path.")
            for video_id, path in matches.items():
                return path, video_id
        raise RecountError(f"{readable(name)} is not in the library. Index it first.")


def parts(path: Path | str) -> list[str]:
    return [part for part in re.split(r"[\\/]", readable(path)) if part not in ("", ".")]
