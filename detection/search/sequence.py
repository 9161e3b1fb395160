"""One thing after another."""

from collections.abc import Sequence

import numpy as np

from detection.search.cutoff import CUTOFF
from detection.search.index import FrameIndex
from detection.search.pictures import Sightings
from detection.search.probe import probability
from detection.search.tokens import KINDS
from detection.search.wording import Matches


def best_chain(steps: Sequence[tuple[np.ndarray, np.ndarray]]) -> tuple[float, list[float]]:
    """Picks one moment for each step, each later than the last, so that the weakest is as strong as it can be.

    A step is its moments' times and scores, in any order. Gives that weakest score and the times, or 0 and none.
    """
    reached = []
    before, best_before = np.array([-np.inf]), np.array([0.0, 1.0])
    for times, scores in steps:
        order = np.argsort(times, kind="stable")
        chained = np.minimum(scores[order], best_before[np.searchsorted(before, times[order])])
        before, best_before = times[order], np.maximum.accumulate(np.append(0.0, chained))
        reached.append((before, chained))
    if best_before[-1] <= 0:
        return 0.0, []
    chain = [np.inf]
    for times, chained in reversed(reached):
        chain.insert(0, float(times[np.argmax(chained * (times < chain[0]))]))
    return float(best_before[-1]), chain[:-1]


class Steps:
    """How well the videos at `places` hold each step. It may be seen, said, shown or noted; a file name has no time.

    There is one of `matches` for each step, and one of `sightings` too unless the picture is not searched.
    """

    def __init__(
        self, index: FrameIndex, places: np.ndarray, sightings: list[Sightings], matches: list[Matches]
    ) -> None:
        self.index, self.places, self.sightings, self.matches = index, places, sightings, matches

    def scores(self) -> np.ndarray:
        """(videos,) in [0, 1]. What has all the parts, but not in this order, is just short of a hit."""
        peaks = np.zeros((len(self.matches), len(self.places)))
        for step, seen in enumerate(self.sightings):
            peaks[step] = probability(seen.log_odds.max(axis=1))
        for step, matches in enumerate(self.matches):
            np.maximum.at(peaks[step], matches.videos, matches.scores)
        weakest = peaks.min(axis=0)
        scores = weakest * CUTOFF * 0.99
        for n in np.flatnonzero(weakest >= CUTOFF).tolist():
            scores[n] = max(self.chain(n)[0], scores[n])
        return scores

    def chain(self, n: int) -> tuple[float, list[float]]:
        """The n-th video's `best_chain`."""
        steps = []
        for matches in self.matches:
            mine = (matches.videos == n) & (matches.kinds != KINDS.index("name"))
            steps.append((matches.times[mine], matches.scores[mine]))
        for step, (rows, log_odds) in enumerate(self.sightings):
            times, scores = self.index.tables["times"][rows[n][rows[n] >= 0]], probability(log_odds[n][rows[n] >= 0])
            steps[step] = np.append(steps[step][0], times), np.append(steps[step][1], scores)
        return best_chain(steps)
