"""The indexing job: from one file to its video's row, by way of the store."""

import logging
from collections.abc import Collection
from datetime import datetime
from functools import partial
from pathlib import Path

from django.db import transaction
from django.utils import timezone

from indexer.analysis import Analysis
from indexer.files import fingerprint, wait_until_settled
from indexer.pipeline import analyse, stale_channels
from medsite.actions.library import forget
from medsite.actions.scanning import signature
from medsite.analyses import store
from medsite.jobs.lease import Progress
from medsite.media.thumbnails import keep
from medsite.models import Library, Video, VideoFile

log = logging.getLogger(__name__)


def index_file(file_id: int, progress: Progress, skip: Collection[str] = ()) -> None:
    """Content that the store already holds, such as a moved file or a copy, is not analysed again."""
    row = VideoFile.objects.filter(pk=file_id)
    while file := row.first():
        if signature(file.path) is None:
            row.update(state=VideoFile.State.OFFLINE)
            return
        wait_until_settled(file.path)
        if (settled := signature(file.path)) is None:
            continue
        row.update(size=settled[0], modified_ns=settled[1])
        analysis, is_new = analysed(file.path, skip, progress)
        if signature(file.path) == settled:  # otherwise a copy had only paused
            if is_new:
                store().put([analysis])
            link(file, analysis)
            log.info("Indexed %s", file)
            return


def analysed(path: Path, skip: Collection[str], progress: Progress) -> tuple[Analysis, bool]:
    """The file's analysis, and whether any of it had to be made."""
    key = fingerprint(path)
    stored = store().get([key]).get(key)
    if stored and not stale_channels(stored.versions, skip):
        return stored, False
    return analyse(path, skip, stored, on_frame=partial(keep, key), on_progress=progress), True


def link(file: VideoFile, analysis: Analysis) -> None:
    """Make the video visible to search, as the content of this file."""
    with transaction.atomic():
        facts = {
            "name": file.name,
            "duration": analysis.media.duration,
            "versions": analysis.versions,
            "revision": Library.next_revision(),
        }
        video, _ = Video.objects.update_or_create(
            facts, {**facts, "date": date_shot(analysis, file)}, fingerprint=analysis.fingerprint
        )
        VideoFile.objects.filter(pk=file.pk).update(video=video, state=VideoFile.State.INDEXED, error="")
        video.files.filter(state=VideoFile.State.OFFLINE).delete()
    # What the file held before is gone for good, but stays in the library if somebody has worked on it.
    forget(Video.objects.filter(pk=file.video_id or 0, files=None, labels=None, notes=None, corrections=None))


def date_shot(analysis: Analysis, file: VideoFile) -> datetime:
    """The camera's date, or else the day on which the file last changed."""
    date = datetime.fromisoformat(analysis.media.date) if analysis.media.date else None
    date = date or datetime.fromtimestamp(file.modified_ns / 1e9, timezone.get_current_timezone())
    return timezone.make_aware(date) if timezone.is_naive(date) else date
