"""Adding videos to the library, following their indexing, and forgetting them."""

import os
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.core.files.base import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Sum

from indexer.analysis import CHANNELS
from indexer.batches import batches
from indexer.errors import RecountError
from indexer.files import is_video_name
from indexer.names import readable
from medsite.actions.scanning import scan
from medsite.analyses import store
from medsite.jobs.delivery import announce
from medsite.jobs.queue import enqueue
from medsite.media.thumbnails import discard
from medsite.models import Folder, Job, Library, Video, VideoFile

OPTIONAL_CHANNELS = CHANNELS[1:]
RECENT_JOBS = 50


@dataclass(frozen=True)
class Progress:
    indexed: int
    waiting: int
    failed: int
    offline: int
    running: list[tuple[VideoFile, Job]]
    time_left: timedelta | None


def add_paths(paths: Iterable[Path], skip: Collection[str] = ()) -> list[VideoFile]:
    """Queue what needs indexing in these folders and files, failed files included. Folders are watched from now on."""
    if unknown := set(skip) - set(OPTIONAL_CHANNELS):
        raise RecountError(f"Cannot skip {', '.join(sorted(unknown))}: choose from {', '.join(OPTIONAL_CHANNELS)}.")
    files: dict[int, VideoFile] = {}
    for path in [existing(path) for path in paths]:
        if path.is_dir():
            Folder.objects.update_or_create({"skip": sorted(skip)}, path=path)
        files |= {file.pk: file for file in scan(path, skip, retry=True)}
    enqueue(Job.Kind.INDEX, files, {"skip": sorted(skip)})
    return list(files.values())


def existing(path: Path) -> Path:
    """The one spelling under which the library knows a folder or file."""
    try:
        path = path.expanduser()
        path.resolve(strict=True)
    except (OSError, RuntimeError, ValueError) as error:
        raise RecountError(f"There is no folder or file at {readable(path)}.") from error
    if not os.access(path, os.R_OK):
        raise RecountError(f"Cannot read {readable(path)}: permission denied.")
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def add_folder(path: Path | str, skip: Collection[str] = ()) -> Folder:
    """Watch a folder, and have the workers index it."""
    folder = existing(Path(path))
    if not folder.is_dir():
        raise RecountError(f"{readable(folder)} is a file, not a folder.")
    add_paths([folder], skip)
    announce(Job.Kind.INDEX)
    return Folder.objects.get(path=folder)


def remove_folder(folder: Folder) -> None:
    """Stop watching a folder. Its videos stay until they are forgotten."""
    folder.delete()


def upload(content: File) -> VideoFile:
    name = Path(content.name or "").name
    if not is_video_name(name):
        raise RecountError(f"{name} is not named like a video or sound file.")
    if content.size > settings.MAX_UPLOAD_BYTES:
        raise RecountError(f"{name} is larger than {settings.MAX_UPLOAD_BYTES >> 30} GB. Add its folder instead.")
    path = existing(Path(default_storage.path(default_storage.save(f"uploads/{name}", content))))
    add_paths([path])
    announce(Job.Kind.INDEX)
    return VideoFile.objects.get(path=path)


def retry(file: VideoFile) -> None:
    """Index a failed file again, with the channels that were asked for before."""
    job = Job.objects.filter(kind=Job.Kind.INDEX, target=file.pk).first()
    add_paths([file.path], job.options.get("skip", ()) if job else ())
    announce(Job.Kind.INDEX)


def watch_folders() -> bool:
    """Queue what has appeared or changed in the watched folders, and say whether there was any."""
    found = False
    for folder in Folder.objects.all():
        waiting = {file.pk for file in scan(folder.path, folder.skip)}
        new = waiting - set(open_index_jobs().values_list("target", flat=True))
        enqueue(Job.Kind.INDEX, sorted(new), {"skip": folder.skip})
        found |= bool(new)
    return found


def open_index_jobs() -> QuerySet[Job]:
    return Job.objects.filter(kind=Job.Kind.INDEX, state__in=[Job.State.WAITING, Job.State.RUNNING])


def offline_videos() -> QuerySet[Video]:
    within_reach = VideoFile.objects.filter(video=OuterRef("pk")).exclude(state=VideoFile.State.OFFLINE)
    return Video.objects.filter(~Exists(within_reach))


def forget(videos: Iterable[Video]) -> int:
    """Drop videos with their analyses, labels and notes. Their files are not touched."""
    forgotten = list(videos)
    for batch in batches(forgotten):
        with transaction.atomic():
            Library.next_revision()
            Job.objects.filter(kind=Job.Kind.INDEX, target__in=VideoFile.objects.filter(video__in=batch)).delete()
            Video.objects.filter(pk__in=[video.pk for video in batch]).delete()
        store().delete([video.fingerprint for video in batch])
        for video in batch:
            discard(video.fingerprint)
    return len(forgotten)


def progress() -> Progress:
    counts = VideoFile.objects.aggregate(
        **{state: Count("pk", filter=Q(state=state)) for state in VideoFile.State.values},
        bytes_left=Sum("size", filter=Q(state=VideoFile.State.WAITING), default=0),
    )
    running = with_files(Job.objects.filter(kind=Job.Kind.INDEX, state=Job.State.RUNNING))
    bytes_left = counts.pop("bytes_left") - sum(file.size * job.progress for file, job in running)
    return Progress(**counts, running=running, time_left=time_for(bytes_left, len(running)))


def time_for(size: float, threads: int) -> timedelta | None:
    """How long so many bytes take at the pace of the latest jobs, or None before there is a pace."""
    done = Job.objects.filter(kind=Job.Kind.INDEX, state=Job.State.DONE).order_by("-due")
    recent = with_files(done[:RECENT_JOBS])
    done_bytes = sum(file.size for file, _ in recent)
    if not (threads and done_bytes):
        return None
    spent = sum((job.finished - job.started for _, job in recent if job.started and job.finished), timedelta())
    return spent * (max(size, 0) / done_bytes / threads)


def with_files(jobs: QuerySet[Job]) -> list[tuple[VideoFile, Job]]:
    files = VideoFile.objects.in_bulk([job.target for job in jobs])
    return [(files[job.target], job) for job in jobs if job.target in files]
