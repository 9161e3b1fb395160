"""Informative segment localisation (ISOMER 4.1.1): which seconds of the picture to show."""

from typing import NamedTuple

import numpy as np

from detection.search.probe import probability
from indexer.analysis import Picture
from recounting.observation import CONVINCING, MOST_OF_A_TYPE

LENGTH = 100 / 30
STEP = 50 / 30
"""The paper's 100 frames with a step of 50, at 30 frames a second."""
LONGEST = LENGTH + STEP
"""Two overlapping segments merge into one. More of the same shot would take longer to watch and prove no more."""
WEAKER = 3.0
"""In log odds. Beside evidence that is twenty times as sure, a segment is more often a look-alike than a help."""
REPEAT = 0.9
"""Frames whose vectors have this cosine show the same view."""


class Span(NamedTuple):
    start: float
    end: float
    score: float
    frame: int  # its best frame


def segments(shots: np.ndarray) -> np.ndarray:
    """Overlapping (segments, 2) spans that cover the (shots, 2) and never cross a cut."""
    counts = 1 + np.ceil(np.maximum(shots[:, 1] - shots[:, 0] - LENGTH, 0) / STEP - 1e-6).astype(int)
    first, last = np.repeat(shots, counts, axis=0).T
    steps = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
    starts = np.maximum(first, np.minimum(first + steps * STEP, last - LENGTH))
    return np.column_stack([starts, np.minimum(starts + LENGTH, last)])


def pool(values: np.ndarray, pieces: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """Equation 1: the mean over each span of (frames,) values, each of which holds until the next frame's piece."""
    edges = np.append(pieces[:, 0], pieces[-1, 1])
    integral = np.interp(spans, edges, np.append(0, np.cumsum(values * np.diff(edges))))
    return (integral[:, 1] - integral[:, 0]) / np.maximum(spans[:, 1] - spans[:, 0], 1e-9)


def log_odds_of(probabilities: np.ndarray | float) -> np.ndarray:
    bounded = np.clip(np.asarray(probabilities, float), 1e-6, 1 - 1e-6)
    return np.log(bounded / (1 - bounded))


def informative_spans(picture: Picture, log_odds: np.ndarray) -> list[Span]:
    """At most four spans, best first, merged and without repeats. Only the first can be unconvincing.

    A segment's score is equation 2: the logistic function of the (frames,) `log_odds`, pooled over it.
    """
    if not len(picture.times):
        return []
    spans = segments(picture.shots)
    frames = np.searchsorted(picture.times, spans)
    # A segment in which no frame was looked at proves nothing.
    spans, frames = (each[frames[:, 0] < frames[:, 1]] for each in (spans, frames))
    pooled = pool(log_odds, picture.pieces, spans)
    scores = probability(pooled)
    kept: list[Span] = []
    for n in np.argsort(-scores, kind="stable")[: MOST_OF_A_TYPE**3]:
        if kept and (scores[n] < CONVINCING or pooled[n] < pooled.max() - WEAKER or len(kept) == MOST_OF_A_TYPE):
            break
        first, last = frames[n]
        start, end = spans[n].tolist()
        _keep(Span(start, end, float(scores[n]), int(first + log_odds[first:last].argmax())), kept, picture)
    return kept


def _keep(span: Span, kept: list[Span], picture: Picture) -> None:
    """Merge the span into one that it overlaps, or add it unless it repeats one."""
    overlapped = [n for n, other in enumerate(kept) if span.start < other.end and other.start < span.end]
    if len(overlapped) == 1:
        other = kept[overlapped[0]]
        start, end = min(span.start, other.start), max(span.end, other.end)
        if end - start <= LONGEST + 1e-6:
            kept[overlapped[0]] = other._replace(start=start, end=end)
    elif not overlapped:
        shown = picture.vectors[[other.frame for other in kept]].astype(np.float32)
        if not (shown @ picture.vectors[span.frame] >= REPEAT).any():
            kept.append(span)
