"""What to look for in the picture, as a linear function of a frame that gives calibrated log odds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from detection.search.index import Estimates, FrameIndex
from detection.search.text import query_vector

HUB_SHARE = 0.85
# Even odds, and the step that multiplies them by e, in cosines. A whole search moves the first: see `cutoff`.
TEXT_CUTOFF = 0.03
TEXT_SCALE = 0.015
EXAMPLE_CUTOFF = 0.7
EXAMPLE_SCALE = 0.05


class Probe(NamedTuple):
    """log odds = frame . vector - hub_weight * hubness(frame) - bias"""

    vector: np.ndarray
    hub_weight: float
    bias: float

    def log_odds(self, index: FrameIndex, rows: np.ndarray | slice) -> np.ndarray:
        return index.products(rows, self.vector) - self.hub_weight * index.hubness[rows] - self.bias

    def estimate(self, index: FrameIndex) -> Estimates:
        """The log odds of every frame, only roughly in a large library."""
        return index.estimate(*self)


def text_probe(text: str) -> Probe:
    return Probe(query_vector(text) / TEXT_SCALE, HUB_SHARE / TEXT_SCALE, TEXT_CUTOFF / TEXT_SCALE)


def example_probe(vector: np.ndarray) -> Probe:
    return Probe(vector.astype(np.float32) / EXAMPLE_SCALE, 0.0, EXAMPLE_CUTOFF / EXAMPLE_SCALE)


def blend(probes: Sequence[Probe]) -> Probe:
    """The probe whose log odds are the mean of theirs."""
    vectors, hub_weights, biases = zip(*probes, strict=True)
    return Probe(np.mean(vectors, axis=0), float(np.mean(hub_weights)), float(np.mean(biases)))


def probability(log_odds: np.ndarray | float) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -np.asarray(log_odds, np.float64)))
