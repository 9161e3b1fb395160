"""The one scorer: it joins picture and words into a score from 0 to 1, whichever store gave the candidates."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from detection.search import feedback, wording
from detection.search.index import Estimates, FrameIndex
from detection.search.pictures import Sightings, best_places, judge_description, judge_example, look, look_for_part
from detection.search.probe import Probe, blend, example_probe, probability, text_probe
from detection.search.query import Query
from detection.search.sequence import best_chain
from detection.search.tokens import KINDS

CUTOFF = 0.5
DEPTH = 500  # videos that the scan puts forward
TELLING = 0.25  # words that score this much are named as a match, if something else makes the video a hit
PHRASE = 0.6  # a video that holds the quoted words is a hit, and the rest of the query orders such hits
ESTIMATE_ERROR = 2.5  # in log odds: three standard deviations of the scan's error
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
        self.index, self.wanted = index, wanted
        self.probe = self._whole_probe()
        self.steps = wanted.query.steps if len(wanted.query.steps) > 1 else ()
        # The steps, or else the whole query, put videos forward.
        probes = (list(map(text_probe, self.steps)) or [self.probe]) if self.probe else []
        estimates = [probe.estimate(index) for probe in probes]
        self.places = self._shortlist(estimates, candidates, allowed)
        sight = look_for_part if self.steps else look
        self.sightings = [sight(index, p, self.places, e.frames) for p, e in zip(probes, estimates, strict=True)]
        tokens, videos = index.tokens(self.places)
        searched = np.array([kind in wanted.kinds for kind in KINDS])[tokens["kind"]] | (tokens["word"] == 0)
        self.tokens, self.token_videos = (tokens, videos) if searched.all() else (tokens[searched], videos[searched])

        self.by_kind = self._score_kinds(int(index.counts.sum(where=allowed)))
        self.admitted = self._apply_phrases() & ~excluded(index, wanted.query, self.places)
        self.scores = 1 - np.prod(1 - self.by_kind, axis=1)
        if self.steps:
            self._score_chains()
        self.scores = np.where(self.admitted, self.scores, self.scores * RULED_OUT)

    def matched(self, n: int) -> tuple[str, ...]:
        """Where the n-th video matched or, if nowhere, where it came closest."""
        scores = self.by_kind[n]
        least = np.minimum([CUTOFF] + [TELLING] * (len(KINDS) - 1), scores.max())
        return tuple(kind for kind, score, bar in zip(KINDS, scores, least, strict=True) if score >= bar and score > 0)

    def frame_scores(self, n: int) -> np.ndarray:
        """(frames,) in [0, 1] for the n-th video. Its best frame has the video's own picture score."""
        rows = self.index.rows(self.places[n])
        times = self.index.tables["times"][rows]
        if not self.probe or not len(times):
            return np.zeros(len(times))
        if self.steps and (chain := self._chain(n)[1]):
            sides = np.searchsorted((np.array(chain[:-1]) + chain[1:]) / 2, times)
            each = [text_probe(step).log_odds(self.index, rows) for step in self.steps]
            return probability(np.choose(sides, each))
        log_odds = self.probe.log_odds(self.index, rows)
        return probability(log_odds - log_odds.max() + self.picture_log_odds[n])

    def _whole_probe(self) -> Probe | None:
        wanted = self.wanted
        probes = [example_probe(vector) for vector in wanted.examples]
        if wanted.query.text and "visual" in wanted.kinds:
            probes.append(text_probe(wanted.query.text))
        if not probes:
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

    def _score_kinds(self, frames: int) -> np.ndarray:
        wanted, by_kind = self.wanted, np.zeros((len(self.places), len(KINDS)))
        if self.probe and self.steps:
            self.picture_log_odds = np.max([seen.log_odds.max(axis=1) for seen in self.sightings], axis=0)
        elif self.probe:
            seen, ids = self.sightings[0], self.index.ids[self.places]
            marks = np.isin(ids, wanted.right).astype(int) - np.isin(ids, wanted.wrong)
            self.picture_log_odds = (
                judge_example(seen) if wanted.examples else judge_description(self.index, seen, frames, marks)
            )
        if self.probe:
            by_kind[:, 0] = probability(self.picture_log_odds)
        self.step_matches = [self._match(step) for step in self.steps]
        for matches in self.step_matches or [self._match(self.wanted.query.text)]:
            np.maximum.at(by_kind, (matches.videos, matches.kinds), matches.scores)
        return by_kind

    def _match(self, text: str) -> wording.Matches:
        return wording.match(self.tokens, self.token_videos, self.wanted.keywords(text))

    def _apply_phrases(self) -> np.ndarray:
        """Credits the kinds that hold a quoted phrase, and says which videos hold them all."""
        admitted = np.ones(len(self.places), bool)
        for phrase in self.wanted.query.phrases:
            positions = wording.find_phrase(self.tokens, phrase)
            np.maximum.at(self.by_kind, (self.token_videos[positions], self.tokens["kind"][positions]), PHRASE)
            admitted &= np.isin(np.arange(len(self.places)), self.token_videos[positions])
        return admitted

    def _score_chains(self) -> None:
        """What has all the parts, but not in this order, comes first among the weaker results."""
        peaks = np.zeros((len(self.steps), len(self.places)))
        for step, matches in enumerate(self.step_matches):
            if self.probe:
                peaks[step] = probability(self.sightings[step].log_odds.max(axis=1))
            np.maximum.at(peaks[step], matches.videos, matches.scores)
        weakest = peaks.min(axis=0)
        self.scores = weakest * CUTOFF * 0.99
        for n in np.flatnonzero(weakest >= CUTOFF):
            self.scores[n] = max(self._chain(n)[0], self.scores[n])

    def _chain(self, n: int) -> tuple[float, list[float]]:
        """Each step may be seen, said, shown or noted. A file name has no time."""
        steps = []
        for step, matches in enumerate(self.step_matches):
            mine = (matches.videos == n) & (matches.kinds != KINDS.index("name"))
            times, scores = matches.times[mine], matches.scores[mine]
            if self.probe:
                seen: Sightings = self.sightings[step]
                filled = seen.rows[n] >= 0
                times = np.append(times, self.index.tables["times"][seen.rows[n][filled]])
                scores = np.append(scores, probability(seen.log_odds[n][filled]))
            steps.append((times, scores))
        return best_chain(steps)


def excluded(index: FrameIndex, query: Query, places: np.ndarray) -> np.ndarray:
    """Which of the videos say, show or are named for something that the query excludes."""
    found = np.zeros(len(places), bool)
    for text in query.excluded:
        tokens, videos = index.tokens(places)
        found[videos[wording.find_phrase(tokens, text, stemmed=True)]] = True
        probe = text_probe(text)
        estimates = probe.estimate(index)
        near = np.flatnonzero(estimates.peaks[places] >= -ESTIMATE_ERROR)
        found[near] |= look_for_part(index, probe, places[near], estimates.frames).log_odds.max(axis=1) >= 0
    return found
