"""Comparing the files on disk with what the library remembers of them."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from django.db import transaction
from django.db.models import QuerySet

from indexer.batches import batches
from indexer.errors import Unavailable
from indexer.files import find_videos, stamp
from indexer.names import readable
from indexer.pipeline import stale_channels
from medsite.models import VideoFile

State = VideoFile.State


def scan(path: Path, skip: Collection[str] = (), retry: bool = False) -> list[VideoFile]:
    """Record what is new, changed or gone at a folder or file, and return the files that need indexing.

    A file that failed is left alone until it changes, unless `retry` is set.
    """
    if path.is_file():
        found, known = signatures([path]), VideoFile.objects.filter(path=path)
    else:
        found, known = signatures(find_videos(path) if path.is_dir() else []), VideoFile.objects.under(path)
    remembered = {file.path: file for file in known.select_related("video")}

    new = [
        VideoFile(path=path, name=readable(path.name), size=size, modified_ns=modified_ns)
        for path, (size, modified_ns) in found.items()
        if path not in remembered
    ]
    VideoFile.objects.bulk_create(new, batch_size=500, ignore_conflicts=True)
    changed: dict[str, list[int]] = {state: [] for state in State}
    for file in remembered.values():
        if (state := state_now(file, found.get(file.path), skip, retry)) != file.state:
            changed[state].append(file.pk)
    record(known, changed)
    return list(known.filter(state=State.WAITING).order_by("path"))


def signatures(paths: Iterable[Path]) -> dict[Path, tuple[int, int]]:
    return {path: found for path in paths if (found := signature(path))}


def signature(path: Path) -> tuple[int, int] | None:
    """A file's size and time of change, or None if it is out of reach."""
    with suppress(Unavailable):
        return stamp(path)
    return None


def state_now(file: VideoFile, on_disk: tuple[int, int] | None, skip: Collection[str], retry: bool) -> str:
    if on_disk is None:
        return State.OFFLINE
    if on_disk != (file.size, file.modified_ns):
        return State.WAITING
    if file.state == State.FAILED:
        return State.WAITING if retry else State.FAILED
    if file.state == State.WAITING or file.video is None or stale_channels(file.video.versions, skip):
        return State.WAITING
    return State.INDEXED


@transaction.atomic
def record(known: QuerySet[VideoFile], changed: dict[str, list[int]]) -> None:
    for state, ids in changed.items():
        for batch in batches(ids):
            VideoFile.objects.filter(pk__in=batch).update(state=state, error="")
    # A missing file's row is worth keeping only as the last known place of its video.
    offline = known.filter(state=State.OFFLINE)
    offline.filter(video=None).delete()
    offline.filter(video__files__state=State.INDEXED).delete()
