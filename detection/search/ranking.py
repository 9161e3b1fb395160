"""The one scorer: it joins picture and words into a score from 0 to 1, whichever store gave the candidates."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from detection.search import concepts, feedback, wording
from detection.search.cutoff import CUTOFF
from detection.search.index import Estimates, FrameIndex
from detection.search.pictures import Sightings, best_places, judge_description, judge_example, look, look_for_part
from detection.search.probe import Probe, blend, example_probe, probability, text_probe
from detection.search.query import Query
from detection.search.sequence import Steps
from detection.search.tokens import KINDS

DEPTH = 800  # videos that the scan puts forward
TELLING = 0.25  # words that score this much are named as a match, if something else makes the video a hit
SUSPECT = -2.5  # log odds at which a video is checked for something excluded
RULED_OUT = 1e-6  # what is left of the score of a video that fails an operator, where every video is listed


@dataclass(frozen=True)
class Wanted:
    """Videos are given by id."""

    query: Query = field(default_factory=Query)
    examples: Sequence[np.ndarray] = ()  # frame vectors
    weights: Mapping[str, float] = field(default_factory=dict)  # of the query's stems; 1 where it is not given
    kinds: Collection[str] = KINDS
    right: Sequence[int] = ()
    wrong: Sequence[int] = ()
    depth: int = DEPTH

    def keywords(self, text: str) -> dict[str, float]:
        return {stem: self.weights.get(stem, 1.0) for stem in wording.keywords(text)}


class Ranking:
    """`places` are those of the videos that were scored, and the other arrays have a row for each of them.

    Scored are the `candidates`, such as a store finds by their words, and the best in picture. `allowed` has one
    flag for each video in the index.
    """

    def __init__(self, index: FrameIndex, wanted: Wanted, candidates: np.ndarray, allowed: np.ndarray) -> None:
        self.index, self.wanted, query = index, wanted, wanted.query
        is_sequence = len(query.steps) > 1
        described = list(map(text_probe, query.steps)) if "visual" in wanted.kinds else []
        self.probe = self._whole_probe(described)
        # The steps, or else the whole query, put videos forward.
        self._probes = described if is_sequence else [self.probe] if self.probe else []
        estimates = [probe.estimate(index) for probe in self._probes]
        self.places = places = self._shortlist(estimates, candidates, allowed)

        sight = look_for_part if is_sequence else look
        sightings = [
            sight(index, probe, places, each.frames) for probe, each in zip(self._probes, estimates, strict=True)
        ]
        matches = [wording.match(index, places, wanted.keywords(step), wanted.kinds) for step in query.steps]
        quoted = [wording.find_phrase(index, places, phrase, wanted.kinds) for phrase in query.phrases]
        self._steps = Steps(index, places, sightings, matches) if is_sequence else None
        self.picture_log_odds = self._judge(sightings, int(index.counts.sum(where=allowed)))

        self.by_kind = np.zeros((len(places), len(KINDS)))
        self.by_kind[:, 0] = probability(self.picture_log_odds)
        for found in matches + quoted:
            np.maximum.at(self.by_kind, (found.videos, found.kinds), found.scores)
        self.admitted = ~excluded(index, query, places, self.probe)
        for found in quoted:
            self.admitted &= np.isin(np.arange(len(places)), found.videos)
        scores = self._steps.scores() if self._steps else 1 - np.prod(1 - self.by_kind, axis=1)
        self.scores = np.where(self.admitted, scores, scores * RULED_OUT)

    def matched(self, n: int) -> tuple[str, ...]:
        """Where the n-th video matched or, if nowhere, where it came closest."""
        scores = self.by_kind[n]
        least = np.minimum([CUTOFF] + [TELLING] * (len(KINDS) - 1), scores.max())
        return tuple(kind for kind, score, bar in zip(KINDS, scores, least, strict=True) if score >= bar and score > 0)

    def frame_scores(self, n: int) -> np.ndarray:
        """(frames,) in [0, 1] for the n-th video. Its best frame has the video's own picture score."""
        rows = self.index.rows(self.places[n])
        times = self.index.tables["times"][rows]
        if not self._probes or not len(times):
            return np.zeros(len(times))
        each = np.array([probe.log_odds(self.index, rows) for probe in self._probes])
        if self._steps and (chain := self._steps.chain(n)[1]):
            sides = np.searchsorted((np.array(chain[:-1]) + chain[1:]) / 2, times)
            return probability(np.choose(sides, each))
        return probability(each.max(axis=0) - each.max() + self.picture_log_odds[n])

    def _whole_probe(self, described: list[Probe]) -> Probe | None:
        wanted = self.wanted
        if not (probes := [*described, *map(example_probe, wanted.examples)]):
            return None
        probe = blend(probes)
        if not wanted.right and not wanted.wrong:
            return probe
        marked = (look(self.index, probe, self.index.places(ids)) for ids in (wanted.right, wanted.wrong))
        pull = feedback.pull(self.index, *(seen.gists(self.index) for seen in marked))
        return Probe(probe.vector + pull.vector, probe.hub_weight, probe.bias + pull.bias)

    def _shortlist(self, estimates: list[Estimates], candidates: np.ndarray, allowed: np.ndarray) -> np.ndarray:
        if estimates:
            peaks = np.min([each.peaks for each in estimates], axis=0)
            candidates = np.append(candidates, best_places(np.where(allowed, peaks, -np.inf), self.wanted.depth))
        return np.unique(candidates[allowed[candidates]])

    def _judge(self, sightings: list[Sightings], frames: int) -> np.ndarray:
        """(videos,) log odds that the picture matches: for a sequence, that it shows any step."""
        if not sightings:
            return np.full(len(self.places), -np.inf)
        if self._steps:
            return np.max([seen.log_odds.max(axis=1) for seen in sightings], axis=0)
        if self.wanted.examples:
            return judge_example(sightings[0])
        ids = self.index.ids[self.places]
        marks = np.isin(ids, self.wanted.right).astype(int) - np.isin(ids, self.wanted.wrong)
        return judge_description(self.index, self.wanted.query.text, sightings[0], frames, marks)


def excluded(index: FrameIndex, query: Query, places: np.ndarray, sought: Probe | None = None) -> np.ndarray:
    """Which of the videos say, show or are named for something that the query excludes.

    A frame does not count if it fits what is `sought` better: any snowman looks a little like Christmas.
    """
    found = np.zeros(len(places), bool)
    for text in query.excluded:
        found[wording.find_phrase(index, places, text, stemmed=True).videos] = True
        probe = text_probe(text)
        estimates = probe.estimate(index)
        near = np.flatnonzero(estimates.peaks[places] >= SUSPECT)
        seen = look_for_part(index, probe, places[near], estimates.frames)
        bar = np.maximum(sought.log_odds(index, seen.best_rows), 0) if sought else 0
        found[near] |= (seen.log_odds.max(axis=1) >= bar) | concepts.shown(index, seen.best_rows, text)
    return found
