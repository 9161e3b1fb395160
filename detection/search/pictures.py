"""The picture's part of a search: scan every frame roughly, then score the best videos exactly."""

from typing import NamedTuple

import numpy as np

from detection.search import concepts, feedback
from detection.search.cutoff import cutoff, handicap
from detection.search.index import FrameIndex
from detection.search.probe import TEXT_CUTOFF, TEXT_SCALE, Probe

FRAMES = 24  # of a video, the best for the query; so a long video costs no more, and gains no more, than a short one
MEAN_SHARE = 0.25  # of a description's score, which rewards a video that keeps to the subject
WITNESSES = 20  # the best videos, whose concepts may prove that a thing is there
EXAMPLE_REACH = 2.0  # log odds


class Sightings(NamedTuple):
    """The best frames of some videos, as (videos, FRAMES) arrays. Padding has row -1 and log odds of -inf."""

    rows: np.ndarray
    log_odds: np.ndarray

    @property
    def weights(self) -> np.ndarray:
        """The softmax of each video's log odds."""
        weights = np.exp(self.log_odds - np.nan_to_num(self.log_odds.max(axis=1, keepdims=True), neginf=0))
        return weights / np.maximum(weights.sum(axis=1, keepdims=True), 1)

    @property
    def best_rows(self) -> np.ndarray:
        return self.rows[np.arange(len(self.rows)), self.log_odds.argmax(axis=1)]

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


def look_for_part(index: FrameIndex, probe: Probe, places: np.ndarray, estimates: np.ndarray) -> Sightings:
    """For a step or an exclusion, which one frame decides. A long video must show it more plainly."""
    rows, log_odds = look(index, probe, places, estimates)
    return Sightings(rows, log_odds - handicap(index.counts[places, None]) / TEXT_SCALE)


def judge_example(seen: Sightings) -> np.ndarray:
    """(videos,) log odds of a hit. Where something is very like the example, the rest must be more like it too."""
    log_odds = seen.pooled()
    return log_odds - np.clip(log_odds.max(initial=0) - EXAMPLE_REACH, 0, EXAMPLE_REACH)


def judge_description(index: FrameIndex, text: str, seen: Sightings, frames: int, marks: np.ndarray) -> np.ndarray:
    """(videos,) log odds of a hit, among `frames` frames in all. `marks` are 1 for right, -1 for wrong, or 0."""
    log_odds = seen.pooled(MEAN_SHARE)
    best = best_places(np.where(marks, 1e9, log_odds), feedback.REORDERED)
    best = best[np.isfinite(log_odds[best])]
    best = best[np.argsort(-log_odds[best], kind="stable")]
    # A marked video is its own example, so its fit says nothing of what the others can reach.
    fits = TEXT_CUTOFF + TEXT_SCALE * log_odds[best[marks[best] == 0]]
    is_there = (marks > 0).any() or concepts.shown(index, seen.of(best[:WITNESSES]).best_rows, text).any()
    log_odds -= (cutoff(fits, frames, bool(is_there)) - TEXT_CUTOFF) / TEXT_SCALE
    if len(best):
        log_odds[best] = feedback.reordered(log_odds[best], seen.of(best).gists(index), marks[best])
    return log_odds
