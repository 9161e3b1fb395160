"""Which videos a search may return, and in what order."""

from datetime import datetime, time

import numpy as np
from django.utils import timezone

from detection.search.index import FrameIndex
from medsite.actions.search_ranks import Ranks
from medsite.actions.search_types import Request
from medsite.models import Folder, VideoFile


def allowed_videos(index: FrameIndex, request: Request) -> np.ndarray:
    """A flag for each video in the index. One whose date is unknown passes no filter on dates."""
    shortest, longest = request.lengths
    allowed = (index.durations >= (shortest or 0)) & (index.durations <= (np.inf if longest is None else longest))
    first, last = request.dates
    if first:
        allowed &= index.dates >= timezone.make_aware(datetime.combine(first, time.min)).timestamp()
    if last:
        allowed &= index.dates <= timezone.make_aware(datetime.combine(last, time.max)).timestamp()
    if request.folder is not None:
        folder = Folder.objects.filter(pk=request.folder).first()
        files = VideoFile.objects.under(folder.path) if folder else VideoFile.objects.none()
        allowed &= np.isin(index.ids, list(files.exclude(video=None).values_list("video", flat=True)))
    return allowed


def in_order(index: FrameIndex, ranks: Ranks, request: Request) -> np.ndarray:
    """Positions in `ranks`. Hits come before weaker results, and videos without a date after those with one."""
    dates = index.dates[ranks.places]
    keys = [-dates, -ranks.scores, ~np.isin(index.ids[ranks.places], request.right)]
    if request.sort != "relevance":
        keys.append(-dates if request.sort == "newest" else dates)
    if not request.everything:
        keys.append(~ranks.strong)
    return np.lexsort(keys)
