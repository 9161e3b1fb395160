"""Keeps the cache's index of frames in step with the database and the store."""

import math
from collections import defaultdict

from django.conf import settings
from django.db.models import Max, QuerySet

from detection.search.index import FORGOTTEN, FORMAT, TABLES, Entry, FrameIndex
from detection.search.tables import Head, Tables
from detection.search.tokens import tokenise
from indexer import concepts
from indexer.analysis import Analysis, Media
from indexer.batches import batches
from indexer.errors import Unavailable
from medsite import analyses
from medsite.models import Correction, Library, Note, Video, VideoFile

ATTEMPTS = 3  # the cache may be deleted at any moment, even while it is being written
SPARE_FRAMES = 10_000  # the index is built again when dead frames outnumber the live ones by this much

_last: tuple[Head, FrameIndex] | None = None


def current() -> FrameIndex:
    """The index, with every video that was in the database when this was called. Only what changed is read."""
    tables = Tables(settings.CACHE / "frames", f"{FORMAT} {concepts.VERSION} {Library.current().uuid}", TABLES)
    for _ in range(ATTEMPTS):
        try:
            index = _open(tables, tables.head())
            return index if _is_current(index, Video.objects.all()) else _update(tables)
        except FileNotFoundError:
            continue
        except OSError as error:
            raise Unavailable(f"Cannot write the search index in {tables.folder}: {error.strerror}.") from error
    raise Unavailable(f"The search index in {tables.folder} is being deleted. Try again.")


def _open(tables: Tables, head: Head) -> FrameIndex:
    global _last
    last = _last
    if last is None or last[0] != head:
        last = _last = head, FrameIndex(tables.read(head))
    return last[1]


def _is_current(index: FrameIndex, videos: QuerySet[Video]) -> bool:
    """Adding or changing a video raises the newest revision, and forgetting one lowers the count."""
    newest = videos.aggregate(newest=Max("revision", default=0))["newest"]
    return newest == index.revisions.max(initial=0) and videos.count() == len(index.ids)


def _update(tables: Tables) -> FrameIndex:
    with tables.lock():
        index = _open(tables, tables.head())
        if len(index.tables["times"]) > 2 * index.counts.sum() + SPARE_FRAMES:
            index = _open(tables, tables.clear())
        newer = Video.objects.filter(revision__gt=index.revisions.max(initial=0)).order_by("revision")
        index = _add(tables, list(newer.values_list("pk", flat=True)))
        # More may have arrived meanwhile, but they can wait for the next search.
        known = Video.objects.filter(revision__lte=index.revisions.max(initial=0))
        if _is_current(index, known):
            return index
        # Some were forgotten, or the database has gone back to a backup.
        held = dict(zip(index.ids.tolist(), index.revisions.tolist(), strict=True))
        wanted = dict(Video.objects.values_list("pk", "revision"))
        _append(tables, [Entry(pk, FORGOTTEN) for pk in held.keys() - wanted.keys()])
        return _add(tables, [pk for pk, revision in wanted.items() if held.get(pk) != revision])


def _add(tables: Tables, ids: list[int]) -> FrameIndex:
    for batch in batches(ids):
        _add_batch(tables, batch)
    return _open(tables, tables.head())


def _add_batch(tables: Tables, batch: list[int]) -> None:
    # Read before all else, so that a change made meanwhile leaves the entry with an old revision.
    videos = Video.objects.in_bulk(batch)
    names = _by_video(VideoFile.objects.filter(video__in=batch), "name")
    notes = _by_video(Note.objects.filter(video__in=batch), "time", "text")
    corrected = _by_video(Correction.objects.filter(video__in=batch), "start", "end")

    def entry(video: Video, analysis: Analysis) -> Entry:
        named = {video.name, *(name for (name,) in names[video.pk])}
        tokens = tokenise(analysis, sorted(named), notes[video.pk], corrected[video.pk])
        date = video.date.timestamp() if video.date else math.nan
        return Entry(video.pk, video.revision, video.duration, date, analysis.picture, tokens)

    for loaded in analyses.stream(list(videos.values()), ["picture", "speech", "text"]):
        _append(tables, [entry(videos.pop(pk), analysis) for pk, analysis in loaded.items()])
    # The store has lost the rest, but their names and notes still match.
    _append(tables, [entry(video, Analysis(video.fingerprint, Media(video.duration))) for video in videos.values()])


def _by_video(rows: QuerySet, *fields: str) -> dict[int, list]:
    grouped = defaultdict(list)
    for pk, *values in rows.values_list("video", *fields):
        grouped[pk].append(values)
    return grouped


def _append(tables: Tables, entries: list[Entry]) -> None:
    if entries:
        head = tables.head()
        tables.append(head, _open(tables, head).new_rows(entries))
