"""The three ways to rank the library: by a query, by a trained event, and not at all."""

from collections.abc import Mapping, Sequence

import numpy as np

from detection.search import feedback, ranking, wording
from detection.search.concepts import cases_of
from detection.search.cutoff import CUTOFF
from detection.search.example import token_vector
from detection.search.index import FrameIndex
from detection.search.probe import probability
from detection.search.ranking import DEPTH, Ranking, Wanted
from indexer.analysis import Analysis
from indexer.batches import batches
from indexer.errors import RecountError
from medsite import analyses
from medsite.actions.events import ground_truth
from medsite.actions.recounting import RECOUNTED, recount_event
from medsite.actions.search_types import KINDS, Request
from medsite.models import Event, Score, Video
from recounting import Recounting, recount_query
from recounting.segments import log_odds_of

MOST_ASKED = 10_000  # candidates from the store when a filter may reject most of them
MOST_RECOUNTED = 100  # videos past the page whose evidence is read, to filter an event's hits by its kind


class Ranks:
    """Scored videos, in no order: their `places` in the index, their `scores`, and which are `strong` enough."""

    channels: tuple[str, ...] = ("picture", "speech", "text")
    stems: frozenset[str] = frozenset()

    def __init__(
        self, index: FrameIndex, request: Request, places: np.ndarray, scores: np.ndarray, strong: np.ndarray
    ) -> None:
        self.places, self.scores, self.kinds = places, scores, request.kinds or KINDS
        ids = index.ids[places]
        self.strong = (strong | np.isin(ids, request.right)) & ~np.isin(ids, request.wrong)

    def recount(self, rows: Sequence[int], videos: Sequence[Video], loaded: Mapping[int, Analysis]) -> list[Recounting]:
        return [Recounting()] * len(rows)

    def matched(self, row: int, recounting: Recounting) -> tuple[str, ...]:
        return tuple(kind for kind in KINDS if any(each.type == kind for each in recounting.best))

    def _of_kinds(self, recounting: Recounting) -> Recounting:
        kept = [each for each in recounting.best if each.type in self.kinds]
        return Recounting.merge([each for each in kept if each in recounting.observations], kept)


class Listing(Ranks):
    """With nothing to look for: the whole library, all with one score."""

    channels = ()

    def __init__(self, index: FrameIndex, request: Request, allowed: np.ndarray) -> None:
        places = np.flatnonzero(allowed)
        if (query := request.query).excluded and not request.everything:
            places = places[~ranking.excluded(index, query, places)]
        super().__init__(index, request, places, np.zeros(len(places)), np.ones(len(places), bool))


class QueryRanks(Ranks):
    """By text, by example, or by both. The videos at the places `kept` are listed, however they score."""

    def __init__(self, index: FrameIndex, request: Request, allowed: np.ndarray, kept: Sequence[int] = ()) -> None:
        query, kinds = request.query, request.kinds or KINDS
        stems = wording.keywords(query.text) + [stem for step in query.steps for stem in wording.keywords(step)]
        typed = {stem: index.typed(stem) for stem in stems}
        counts = analyses.store().frequencies(typed)
        weights = {stem: wording.rarity(counts[stem] + len(typed[stem]), len(index.ids)) for stem in typed}
        examples = _examples(index, request)
        wanted = Wanted(query, examples, weights, kinds, request.right, request.wrong, _depth(request))
        candidates = np.flatnonzero(allowed) if request.everything else _candidates(index, wanted, typed, allowed)
        self.ranking, self.stems = (
            Ranking(index, wanted, np.append(candidates, np.array(kept, int)), allowed),
            frozenset(stems),
        )
        is_kept = request.everything | np.isin(self.ranking.places, kept)
        self.rows = np.flatnonzero(is_kept | (self.ranking.admitted & (self.ranking.scores > 0)))
        scores = self.ranking.scores[self.rows]
        super().__init__(index, request, self.ranking.places[self.rows], scores, scores >= CUTOFF)

    def frame_scores(self, row: int, analysis: Analysis) -> np.ndarray:
        scores = self.ranking.frame_scores(self.rows[row])
        # The video may have been indexed again since it was ranked.
        return scores if len(scores) == len(analysis.picture.times) else np.zeros(len(analysis.picture.times))

    def recount(self, rows: Sequence[int], videos: Sequence[Video], loaded: Mapping[int, Analysis]) -> list[Recounting]:
        wanted, probe = self.ranking.wanted, self.ranking.probe
        vector = probe.vector / np.linalg.norm(probe.vector) if probe else None
        return [
            self._of_kinds(recount_query(loaded[v.pk], self.frame_scores(row, loaded[v.pk]), wanted.weights, vector))
            for row, v in zip(rows, videos, strict=True)
        ]

    def matched(self, row: int, recounting: Recounting) -> tuple[str, ...]:
        return self.ranking.matched(self.rows[row])


class EventRanks(Ranks):
    """By the stored scores of an event's detector. Whether a labelled video is a hit is for its label to say."""

    channels = RECOUNTED

    def __init__(self, index: FrameIndex, request: Request, allowed: np.ndarray, event: Event) -> None:
        self.event, self.kinds = event, request.kinds or KINDS
        threshold = event.detector.threshold if event.detector else CUTOFF
        scored = Score.objects.filter(version=event.detector).order_by("-probability", "video")
        rows = scored.values_list("video", "probability")
        if allowed.all() and not request.everything:
            rows = rows[: rows.filter(probability__gte=threshold).count() + _depth(request)]
        ids, stored = np.array(list(rows), float).reshape(-1, 2).T
        scores = np.zeros(len(index.ids))  # a video that is still waiting for its score comes last
        scores[index.places(ids)] = stored[np.isin(ids, index.ids)]
        places = np.flatnonzero(allowed & (request.everything | (scores > 0) | np.isin(index.ids, request.right)))
        places = places[np.argsort(-scores[places], kind="stable")]
        if not request.everything:
            places = places[: (scores[places] >= threshold).sum() + _depth(request)]
            places = self._with_evidence(index, places, request) if request.kinds else places
        scores = _marked(index, request, places, scores[places])
        truth, ids = ground_truth(event), index.ids[places].tolist()
        strong = [truth.get(pk, is_hit) for pk, is_hit in zip(ids, (scores >= threshold).tolist(), strict=True)]
        super().__init__(index, request, places, scores, np.array(strong, bool))

    def recount(self, rows: Sequence[int], videos: Sequence[Video], loaded: Mapping[int, Analysis]) -> list[Recounting]:
        recountings = recount_event(self.event, videos, loaded)
        return [self._of_kinds(recountings[video.pk]) for video in videos]

    def _with_evidence(self, index: FrameIndex, places: np.ndarray, request: Request) -> np.ndarray:
        videos = Video.objects.in_bulk(index.ids[places[: request.offset + request.limit + MOST_RECOUNTED]].tolist())
        ids = []
        for loaded in analyses.stream(videos.values(), self.channels):
            recountings = self.recount((), [videos[pk] for pk in loaded], loaded)
            ids += [pk for pk, recounting in zip(loaded, recountings, strict=True) if recounting.observations]
        return places[np.isin(index.ids[places], ids)]


def _depth(request: Request) -> int:
    """Grows in steps, well ahead of the page, so that scrolling neither ends early nor reshuffles what was seen."""
    return DEPTH * (1 + 2 * (request.offset + request.limit) // DEPTH)


def _examples(index: FrameIndex, request: Request) -> list[np.ndarray]:
    examples = [token_vector(request.picture)] if request.picture else []
    if request.like:
        pk, time = request.like
        video = Video.objects.filter(pk=pk).first()
        analysis = analyses.load([video], ["picture"]).get(pk) if video else None
        if not analysis or not len(analysis.picture.times):
            raise RecountError("There is no picture at that moment to search by. Choose another video.")
        piece = np.searchsorted(analysis.picture.pieces[1:, 0], time, side="right")
        examples.append(analysis.picture.vectors[piece])
    return examples


def _candidates(index: FrameIndex, wanted: Wanted, typed: Mapping[str, np.ndarray], allowed: np.ndarray) -> np.ndarray:
    """The places of the videos that have the query's words or concepts, and of those that people have marked."""
    store, query = analyses.store(), wanted.query
    most = wanted.depth // 2
    asked = most if allowed.all() and len(query.phrases) < 2 else MOST_ASKED
    found = [store.find_words(phrase, exact=True, limit=asked) for phrase in query.phrases]
    if not query.phrases:
        found = [store.find_words(query.text, limit=asked), store.find_concepts(cases_of(query.text), asked // 5)]
    candidates = [index.places([*wanted.right, *wanted.wrong])]
    for fingerprints in found:
        ids: dict[str, int] = {}
        for batch in batches(fingerprints):
            ids.update(Video.objects.filter(fingerprint__in=batch).values_list("fingerprint", "pk"))
        places = index.places(ids[each] for each in fingerprints if each in ids)
        candidates.append(places[allowed[places]][: MOST_ASKED if query.phrases else most])
    held = np.zeros(len(index.ids))
    for stem, places in typed.items():
        held[places] += wanted.weights[stem]
    best = np.flatnonzero(held * allowed)
    return np.concatenate([*candidates, best[np.argsort(-held[best], kind="stable")[:most]]])


def _marked(index: FrameIndex, request: Request, places: np.ndarray, scores: np.ndarray) -> np.ndarray:
    if not request.right and not request.wrong:
        return scores
    means, none = index.means(places), index.means(places[:0])
    up = feedback.pull(index, index.means(index.places(request.right)), none)
    down = feedback.pull(index, none, index.means(index.places(request.wrong)))
    shifts = np.maximum(means @ up.vector - up.bias, 0) + np.minimum(means @ down.vector - down.bias, 0)
    return probability(log_odds_of(scores) + (index.counts[places] > 0) * shifts)
