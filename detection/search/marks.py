"""Results that somebody has marked right or wrong pull others like them up or down (Rocchio, 1971)."""

import numpy as np

from detection.search.index import FrameIndex
from detection.search.probe import Probe

RIGHT_WEIGHT = 10.0
WRONG_WEIGHT = 5.0
UNRELATED = 0.6


def gist(index: FrameIndex, probe: Probe | None, places: np.ndarray) -> np.ndarray:
    """(videos, 768) unit vectors: each video's frames, weighted by how well they fit the probe, if there is one."""
    if probe is None:
        return index.means(places)
    gists = np.zeros((len(places), len(probe.vector)), np.float32)
    for gist, place in zip(gists, places, strict=True):
        log_odds = probe.log_odds(index, index.rows(place))
        gist += np.exp(log_odds - log_odds.max(initial=-np.inf)) @ index.vectors(index.rows(place))
    return gists / np.maximum(np.linalg.norm(gists, axis=1, keepdims=True), 1e-12)


def pull(index: FrameIndex, probe: Probe | None, right: np.ndarray, wrong: np.ndarray) -> Probe:
    """What the marks add to a frame's log odds: nothing for a frame that is unrelated to all of them."""
    vector, total = np.zeros(index.tables["vectors"].shape[1], np.float32), 0.0
    for places, weight in ((right, RIGHT_WEIGHT), (wrong, -WRONG_WEIGHT)):
        if len(places := places[index.counts[places] > 0]):
            vector += weight * gist(index, probe, places).mean(axis=0)
            total += weight
    return Probe(vector, 0.0, total * UNRELATED)
