"""The picture's part of a search: scan every frame roughly, then score the best videos exactly."""

from typing import NamedTuple

import numpy as np

from detection.search import feedback
from detection.search.cutoff import cutoff
from detection.search.index import FrameIndex
from detection.search.probe import TEXT_CUTOFF, TEXT_SCALE, Probe

FRAMES = 16  # of a video, the best for the query; so a long video costs no more, and gains no more, than a short one
MEAN_SHARE = 0.25  # of a description's score, which rewards a video that keeps to the subject


class Sightings(NamedTuple):
    """The best frames of some videos, as (videos, FRAMES) arrays. Padding has row -1 and log odds of -inf."""

    rows: np.ndarray
    log_odds: np.ndarray

    @property
    def weights(self) -> np.ndarray:
        """The softmax of each video's log odds."""
        weights = np.exp(self.log_odds - np.nan_to_num(self.log_odds.max(axis=1, keepdims=True), neginf=0))
        return weights / np.maximum(weights.sum(axis=1, keepdims=True), 1)

    def pooled(self, mean_share: float = 0.0) -> np.ndarray:
        """(videos,) log odds, and -inf for a sound file."""
        seen = self.rows >= 0
        weights = (1 - mean_share) * self.weights + mean_share / np.maximum(seen.sum(axis=1, keepdims=True), 1)
        return np.where(seen[:, 0], (weights * np.where(seen, self.log_odds, 0)).sum(axis=1), -np.inf)

    def of(self, videos: np.ndarray) -> "Sightings":
        return Sightings(self.rows[videos], self.log_odds[videos])

    def gists(self, index: FrameIndex) -> np.ndarray:
        """(videos, 768): each one's frames, weighted by their fit, at unit length. Zeros for a sound file."""
        return index.blends(self.rows, self.weights)


def best_places(values: np.ndarray, most: int) -> np.ndarray:
    """Where the greatest finite values are, in no order."""
    places = np.argpartition(values, -most)[-most:] if len(values) > most else np.arange(len(values))
    return places[np.isfinite(values[places])]


def look(index: FrameIndex, probe: Probe, places: np.ndarray, estimates: np.ndarray | None = None) -> Sightings:
    """`estimates`, one for each row of the index, choose a long video's frames. Without them all are scored."""
    counts = index.counts[places]
    rows = np.where(np.arange(FRAMES) < counts[:, None], index.starts[places, None] + np.arange(FRAMES), -1)
    for long in np.flatnonzero(counts > FRAMES):
        span = index.rows(places[long])
        values = probe.log_odds(index, span) if estimates is None else estimates[span]
        rows[long] = span.start + np.sort(np.argpartition(values, -FRAMES)[-FRAMES:])
    log_odds, seen = np.full(rows.shape, -np.inf, np.float32), rows >= 0
    log_odds[seen] = probe.log_odds(index, rows[seen])
    return Sightings(rows, log_odds)


def judge_description(index: FrameIndex, seen: Sightings, frames: int, is_marked: bool) -> np.ndarray:
    """(videos,) log odds of a hit, among `frames` frames in all. Where people have marked results, none is trusted."""
    log_odds = seen.pooled(MEAN_SHARE)
    best = best_places(log_odds, feedback.REORDERED)
    best = best[np.argsort(-log_odds[best], kind="stable")]
    log_odds -= (cutoff(TEXT_CUTOFF + TEXT_SCALE * log_odds[best], frames) - TEXT_CUTOFF) / TEXT_SCALE
    if len(best) and not is_marked:
        log_odds[best] = feedback.reordered(log_odds[best], seen.of(best).gists(index))
    return log_odds
