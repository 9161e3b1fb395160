"""The one search behind pages, API, exports and the command line."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from detection.search.duplicates import likely_copies
from detection.search.example import picture_token
from detection.search.index import FrameIndex
from detection.search.wording import keywords
from indexer import terms
from indexer.batches import batches
from medsite import analyses, snapshot
from medsite.actions.events import event_named
from medsite.actions.search_filters import allowed_videos, in_order
from medsite.actions.search_hits import make_hit
from medsite.actions.search_ranks import EventRanks, Listing, QueryRanks, Ranks
from medsite.actions.search_types import KINDS, SORTS, Hit, Moment, Page, Request
from medsite.models import Event, Video
from recounting import Recounting

__all__ = ["KINDS", "SORTS", "Hit", "Moment", "Page", "Request", "event_for", "explain", "picture_token", "search"]

MOST_SUGGESTED = 5
FOLDING_REACH = 1000  # results: copies score alike, so they are never far apart


def search(request: Request) -> Page:
    index, event = snapshot.current(), event_for(request)
    allowed = allowed_videos(index, request)
    ranks: Ranks
    if event:
        ranks = EventRanks(index, request, allowed, event)
    elif request.query.steps or request.like or request.picture:
        ranks = QueryRanks(index, request, allowed)
    else:
        ranks = Listing(index, request, allowed)

    order = in_order(index, ranks, request)
    shown = order if request.weaker or request.everything else order[ranks.strong[order]]
    is_folded, end = not (request.everything or isinstance(ranks, Listing)), request.offset + request.limit
    groups = list(islice(_fold(index, ranks, shown) if is_folded else ([n] for n in shown), end + 1))
    copies = [n for group in groups for n in group[1:]]
    return Page(
        hits=[hit for batch in batches(groups[request.offset : end]) for hit in _hits(index, ranks, batch)],
        more=len(groups) > end,
        count=int(ranks.strong.sum() - ranks.strong[copies].sum()),
        weaker_count=int((~ranks.strong).sum()),
        suggested_events=[] if request.event else _suggest_events(request.query.text, event),
        event=event,
    )


def event_for(request: Request) -> Event | None:
    """The trained event whose detector answers the request: the one asked for, or the one that the text names."""
    is_plain = request.text and not (request.text_only or request.like or request.picture)
    event = request.event or (event_named(request.text) if is_plain else None)
    return event if event and event.detector else None


def explain(request: Request, video: Video) -> tuple[Recounting, np.ndarray]:
    """One video's evidence, and its (frames,) scores in [0, 1], in a search by text or example."""
    index = snapshot.current()
    places, analysis = index.places([video.pk]), analyses.load([video], QueryRanks.channels).get(video.pk)
    if not analysis or not len(places):
        return Recounting(), np.empty(0)
    # The whole search is run, because a score depends on the other results.
    allowed = allowed_videos(index, request)
    allowed[places] = True
    ranks = QueryRanks(index, request, allowed, kept=places.tolist())
    row = ranks.places.tolist().index(places[0])
    return ranks.recount([row], [video], {video.pk: analysis})[0], ranks.frame_scores(row, analysis)


def _fold(index: FrameIndex, ranks: Ranks, order: np.ndarray) -> Iterator[list[int]]:
    """Each video that is no copy of an earlier one, followed by its copies."""
    places, is_copy = ranks.places[order], np.zeros(len(order), bool)
    for first in range(len(order)):
        if not is_copy[first]:
            later = first + 1 + np.flatnonzero(~is_copy[first + 1 : first + FOLDING_REACH])
            copies = later[likely_copies(index, places[first], places[later])]
            is_copy[copies] = True
            yield [order[first], *order[copies]]


def _hits(index: FrameIndex, ranks: Ranks, groups: list[list[int]]) -> Iterator[Hit]:
    ids = {n: int(index.ids[ranks.places[n]]) for group in groups for n in group}
    videos = Video.objects.prefetch_related("files", "notes").in_bulk(ids.values())
    # A video may have been forgotten since it was ranked.
    found = {ids[group[0]]: group for group in groups if ids[group[0]] in videos}
    for loaded in analyses.stream([videos[pk] for pk in found], ranks.channels):
        recountings = ranks.recount([found[pk][0] for pk in loaded], [videos[pk] for pk in loaded], loaded)
        for pk, recounting in zip(loaded, recountings, strict=True):
            first, *copies = found[pk]
            yield make_hit(ranks, first, videos[pk], recounting, [videos[ids[n]] for n in copies if ids[n] in videos])


def _suggest_events(text: str, used: Event | None) -> list[Event]:
    """Saved events whose names share a word with the text, or have one that begins as its last word does."""
    stems, unfinished = set(keywords(text)), tuple(word for word in terms.words(text)[-1:] if len(word) > 2)
    shared = {}
    for pk, name in Event.objects.values_list("pk", "name") if stems else ():
        named = set(keywords(name))
        is_begun = any(word.startswith(unfinished) and word not in terms.STOP_WORDS for word in terms.words(name))
        if (named & stems or is_begun) and not (used and used.pk == pk):
            shared[pk] = len(named & stems) / len(named | stems)
    best = sorted(shared, key=lambda pk: -shared[pk])[:MOST_SUGGESTED]
    return sorted(Event.objects.filter(pk__in=best), key=lambda event: best.index(event.pk))
