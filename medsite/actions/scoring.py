"""Keeping each event's scores in step with the library."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import numpy as np
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from detection.detector import Detector, probabilities
from indexer.batches import batches
from indexer.threads import Lane
from medsite import analyses
from medsite.actions.detectors import learned
from medsite.jobs.lease import Progress
from medsite.jobs.queue import enqueue
from medsite.models import DetectorVersion, Event, Job, Library, Score, Video

ALL_EVENTS = 0  # the scoring job's target
BATCHES_UNDER_WAY = 2  # while the next is read
REST_AFTER_FAILURE = timedelta(minutes=10)


def score_videos(detectors: Sequence[Detector], videos: QuerySet[Video], progress: Progress) -> list[dict[int, float]]:
    """Each detector's probability by video id. An analysis is read once for all of them."""
    ids: list[int] = []
    total, parts = videos.count(), []
    with ThreadPoolExecutor(BATCHES_UNDER_WAY) as scorers:
        lane = Lane(scorers, BATCHES_UNDER_WAY)
        for batch in analyses.stream(in_pages(videos.only("fingerprint", "duration"))):
            progress(min(len(ids) / max(total, 1), 1), "Scoring the library")
            parts.append(lane.submit(probabilities, detectors, list(batch.values())))
            ids += batch
    scores = np.hstack([np.empty((len(detectors), 0)), *(part.result() for part in parts)])
    return [dict(zip(ids, row.tolist(), strict=True)) for row in scores]


def in_pages(videos: QuerySet[Video]) -> Iterator[Video]:
    """Without a cursor that stays open, which would pin SQLite's log while others write."""
    last = 0
    while page := list(videos.filter(pk__gt=last).order_by("pk")[:2000]):
        yield from page
        last = page[-1].pk


def write_scores(version: DetectorVersion, scores: Mapping[int, float], revision: int) -> None:
    """Call inside a transaction. Videos that were forgotten in the meantime are left out."""
    for batch in batches(scores):
        present = Video.objects.filter(pk__in=batch).values_list("pk", flat=True)
        Score.objects.bulk_create(
            [Score(version=version, video_id=pk, probability=scores[pk]) for pk in present],
            update_conflicts=True,
            unique_fields=["version", "video"],
            update_fields=["probability"],
        )
    DetectorVersion.objects.filter(pk=version.pk).update(scored_revision=revision)


def versions_behind() -> QuerySet[DetectorVersion]:
    return DetectorVersion.objects.filter(
        pk__in=Event.objects.values("detector"), scored_revision__lt=Library.current().revision
    )


def request_scoring() -> bool:
    """Queue the scoring of new videos, if there are any and it is not under way."""
    free = Q(state=Job.State.DONE) | Q(state=Job.State.FAILED, finished__lt=timezone.now() - REST_AFTER_FAILURE)
    if needed := versions_behind().exists() and not Job.objects.filter(kind=Job.Kind.SCORE).exclude(free).exists():
        enqueue(Job.Kind.SCORE, [ALL_EVENTS])
    return needed


def score_new_videos(_: int, progress: Progress) -> None:
    """The scoring job: every event's detector, as it is, on the videos that it has not seen."""
    revision = Library.current().revision
    if not (versions := list(versions_behind())):
        return
    videos = Video.objects.filter(revision__gt=min(version.scored_revision for version in versions))
    found = score_videos([learned(version).detector for version in versions], videos, progress)
    for version, scores in zip(versions, found, strict=True):
        with transaction.atomic():
            if Event.objects.select_for_update().filter(detector=version).exists():
                write_scores(version, scores, revision)
