"""Which videos a search may return, and in what order."""

from datetime import date, datetime, time

import numpy as np
from django.db.models import Q
from django.utils import timezone

from detection.search.index import FrameIndex
from indexer.batches import batches
from medsite.actions.search_ranks import Ranks
from medsite.actions.search_types import Request
from medsite.models import Folder, Video, VideoFile


def allowed_videos(index: FrameIndex, request: Request) -> np.ndarray:
    """A flag for each video in the index. One whose date is unknown passes no filter on dates."""
    shortest, longest = request.lengths
    allowed = (index.durations >= (shortest or 0)) & (index.durations <= (np.inf if longest is None else longest))
    first, last = request.dates
    if first or last:
        since = Q(date__gte=_local(first, time.min)) if first else Q()
        until = Q(date__lte=_local(last, time.max)) if last else Q()
        allowed &= np.isin(index.ids, list(Video.objects.filter(since & until).values_list("pk", flat=True)))
    if request.folder is not None:
        folder = Folder.objects.filter(pk=request.folder).first()
        files = VideoFile.objects.under(folder.path) if folder else VideoFile.objects.none()
        allowed &= np.isin(index.ids, list(files.exclude(video=None).values_list("video", flat=True)))
    return allowed


def _local(day: date, at: time) -> datetime:
    """The calendar's first and last years are out of range in some time zones, and hold no videos."""
    return timezone.make_aware(datetime.combine(min(max(day, date(2, 1, 1)), date(9998, 1, 1)), at))


def in_order(index: FrameIndex, ranks: Ranks, request: Request) -> np.ndarray:
    """Positions in `ranks`. Hits come before weaker results, and videos without a date after those with one."""
    ids = index.ids[ranks.places]
    keys = [-ranks.scores, ~np.isin(ids, request.right)]
    if request.sort != "relevance" and not ranks.is_sorted:
        dates = {}
        for batch in batches(ids.tolist()):
            dates.update(Video.objects.filter(pk__in=batch).exclude(date=None).values_list("pk", "date"))
        sign = -1 if request.sort == "newest" else 1
        keys.append(np.array([sign * dates[pk].timestamp() if pk in dates else np.inf for pk in ids.tolist()]))
    if not request.everything:
        keys.append(~ranks.strong)
    return np.lexsort(keys)
