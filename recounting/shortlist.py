"""The few frames of each video that could be evidence, scored together so that a page costs a few matrix products."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from detection.batch import Batch
from detection.detector import Detector
from indexer.analysis import Analysis, Picture
from recounting.concept_svm import ConceptSVM
from recounting.segments import log_odds_of

STRETCHES, PEAKS = 32, 8
"""The best frame of each of the best few stretches is kept, so that one long occurrence does not hide the others."""
SVM_SHARE = 0.5
"""Alone, the SVM of mean responses places evidence less well than the detector, which learns from single frames."""
STANDING_OUT = 2.0
"""In log odds, above the best frame of a typical video without the event."""


class Shortlist(NamedTuple):
    picture: Picture  # with only these frames
    concepts: np.ndarray  # (frames, concepts)
    log_odds: np.ndarray  # (frames,) above 0 where a frame is convincing


def convincing_bar(detector: Detector, svm: ConceptSVM | None, others: Sequence[Analysis]) -> float:
    """What to take off the log odds. It is 0 unless the event's pictures are much like those of `others`."""
    peaks = [each.log_odds.max() for each in shortlists(detector, svm, others)] if svm else []
    return max(0.0, float(np.median(peaks)) + STANDING_OUT) if peaks else 0.0


def shortlists(
    detector: Detector, svm: ConceptSVM | None, analyses: Sequence[Analysis], bar: float = 0.0
) -> Iterator[Shortlist]:
    direction = detector.direction.astype(np.float32)
    batch = Batch([replace(each, picture=_promising(each.picture, direction)) for each in analyses])
    log_odds = log_odds_of(detector.frame_scores(batch)) - log_odds_of(detector.threshold) - bar
    if svm:
        log_odds += SVM_SHARE * svm.log_odds(batch.concepts)
    return map(Shortlist, (each.picture for each in batch.clips), batch.split(batch.concepts), batch.split(log_odds))


def _promising(picture: Picture, direction: np.ndarray) -> Picture:
    """The peaks of a rough score, with the frames beside them, which share their segments."""
    count = len(picture.times)
    if count <= 3 * PEAKS:
        return picture
    order = np.argsort(-(picture.vectors.astype(np.float32) @ direction))
    peaks = order[np.sort(np.unique(order * STRETCHES // count, return_index=True)[1])[:PEAKS]]
    rows = np.unique(np.clip(peaks[:, None] + np.array([-1, 0, 1]), 0, count - 1))
    shots = picture.shots[np.unique(np.searchsorted(picture.shots[:, 0], picture.times[rows], "right") - 1)]
    return Picture(shots, picture.pieces[rows], picture.times[rows], picture.vectors[rows])
