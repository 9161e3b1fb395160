"""Which unlabelled videos would teach a detector the most."""

from collections.abc import Iterable

import numpy as np

from detection.batch import Batch
from detection.detector import Detector
from indexer.analysis import Analysis


def looks_of(detector: Detector, analyses: Iterable[Analysis]) -> np.ndarray:
    """(videos, 768) the frames that a label is about, as a unit vector. A sound file's is 0, and resembles nothing.

    The whole video would not do: two tapes that hold the same scene amid different footage teach the same.
    """
    batch = Batch(list(analyses))
    shares = batch.pooling.shares(batch.vectors @ detector.direction)
    gists = batch.pooled(np.sum, shares[:, None] * batch.vectors)
    return np.nan_to_num(gists / np.linalg.norm(gists, axis=1, keepdims=True))


def most_instructive(
    probabilities: np.ndarray, threshold: float, looks: np.ndarray, labelled_looks: np.ndarray, count: int
) -> list[int]:
    """Greedily choose rows that the detector is unsure of and that resemble nothing labelled or already chosen.

    `looks` are (videos, d) unit vectors. A video is worth doubt * novelty. Doubt is 1 at the threshold and falls to 0
    at probability 0, but only to a half at 1: positives are scarce, so even a sure one teaches. Novelty is the
    distance to the nearest labelled or chosen video, so a copy is worth nothing.
    """
    doubt = np.interp(probabilities, [0, threshold, 1], [0, 1, 0.5])
    nearest = (looks @ labelled_looks.T).max(axis=1, initial=0)
    chosen: list[int] = []
    for _ in range(min(count, len(looks))):
        worth = doubt * np.sqrt(np.maximum(1 - nearest, 0))
        worth[chosen] = -1
        chosen.append(int(worth.argmax()))
        nearest = np.maximum(nearest, looks @ looks[chosen[-1]])
    return chosen
