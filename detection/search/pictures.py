"""The picture's part of a search: scan every frame roughly, then score the best videos exactly."""

from typing import NamedTuple

import numpy as np

from detection.search.index import FrameIndex
from detection.search.probe import TEXT_SCALE, Probe
from detection.search.text import POOLING_TEMPERATURE

FRAMES = 16  # of a video, the best for the query; so a long video costs no more, and gains no more, than a short one
CHUNK = 256  # videos whose frames are held as float32 at once


class Sightings(NamedTuple):
    """The best frames of some videos, as (videos, FRAMES) arrays. Padding has row -1 and log odds of -inf."""

    rows: np.ndarray
    log_odds: np.ndarray

    @property
    def weights(self) -> np.ndarray:
        """Each frame's share in its video's score."""
        peaks = np.nan_to_num(self.log_odds.max(axis=1, keepdims=True), neginf=0)
        weights = np.exp((self.log_odds - peaks) * (TEXT_SCALE / POOLING_TEMPERATURE))
        return weights / np.maximum(weights.sum(axis=1, keepdims=True), 1)

    @property
    def pooled(self) -> np.ndarray:
        """(videos,) log odds, and -inf for a sound file."""
        seen = self.rows >= 0
        return np.where(seen[:, 0], (self.weights * np.where(seen, self.log_odds, 0)).sum(axis=1), -np.inf)


def best_places(values: np.ndarray, most: int) -> np.ndarray:
    """Where the greatest finite values are, in no order."""
    places = np.argpartition(values, -most)[-most:] if len(values) > most else np.arange(len(values))
    return places[np.isfinite(values[places])]


def look(index: FrameIndex, probe: Probe, places: np.ndarray, estimates: np.ndarray) -> Sightings:
    rows = index.best_rows(places, estimates, FRAMES)
    log_odds = np.full(rows.shape, -np.inf, np.float32)
    for first in range(0, len(places), CHUNK):
        chunk = rows[first : first + CHUNK]
        log_odds[first : first + CHUNK][chunk >= 0] = probe.log_odds(index, chunk[chunk >= 0])
    return Sightings(rows, log_odds)
