"""Results as examples: those that people have marked (Rocchio, 1971), and the best few, taken on trust."""

import numpy as np

from detection.search.index import FrameIndex
from detection.search.probe import Probe

RIGHT_WEIGHT = 6.0
WRONG_WEIGHT = 4.0
REORDERED = 300  # videos
TRUSTED = 14  # trust in a result falls by e over this many ranks
MARK_TRUST = 2.0  # against 1 for the best result, and negative for a wrong one
RIDGE = 3.0
TRUST_WEIGHT = 12.0  # log odds between a video like all the trusted ones and one like none


def pull(index: FrameIndex, right: np.ndarray, wrong: np.ndarray) -> Probe:
    """What marks add to a frame's log odds, from the marked videos' (videos, 768) gists. The average frame gets 0."""
    vector = np.zeros_like(index.mean_frame)
    for gists, weight in ((right, RIGHT_WEIGHT), (wrong, -WRONG_WEIGHT)):
        if len(gists := gists[gists.any(axis=1)]):
            vector += weight * (gists.mean(axis=0) - index.mean_frame)
    return Probe(vector, 0.0, float(vector @ index.mean_frame))


def reordered(log_odds: np.ndarray, gists: np.ndarray, marks: np.ndarray | int = 0) -> np.ndarray:
    """The same log odds, given best first, dealt out again so that videos like the best ones come earlier.

    A ridge regression from the (videos, 768) gists to trust finds what the best have and the runners-up lack. The
    first video stays first, and as many pass any cutoff as before. `marks` are 1 for right and -1 for wrong.
    """
    centred = gists - gists.mean(axis=0)
    centred /= np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-6)
    similarities = centred @ centred.T
    trust = np.where(marks, MARK_TRUST * marks, np.exp(-np.arange(len(gists)) / TRUSTED))
    likeness = similarities @ np.linalg.solve(similarities + RIDGE * np.eye(len(gists)), trust - trust.mean())
    order = 1 + np.argsort(-(log_odds + TRUST_WEIGHT * likeness)[1:], kind="stable")
    dealt = log_odds.copy()
    dealt[order] = log_odds[1:]
    return dealt
