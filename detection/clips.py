"""Clips: stretches of a video, each an analysis itself. Channels score only clips, so they never see length."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter

import numpy as np

from indexer.analysis import Analysis, Descriptors, Picture

CLIP_SECONDS = 45.0  # a typical web video is one clip, and ten seconds are still a fair share of it


def clips(analysis: Analysis) -> list[Analysis]:
    """The whole of a video, or of an excerpt, in equal clips."""
    return [excerpt(analysis, *span) for span in tiles(*span_of(analysis))]


def tiles(start: float, end: float, longest: float = CLIP_SECONDS) -> list[tuple[float, float]]:
    count = max(1, math.ceil((end - start) / longest - 1e-9))
    return list(pairwise(np.linspace(start, end, count + 1).tolist()))


@dataclass(frozen=True, eq=False)
class Excerpt(Analysis):
    """Part of a video. It keeps the video's clock."""

    span: tuple[float, float] = (0.0, 0.0)


def span_of(analysis: Analysis) -> tuple[float, float]:
    return analysis.span if isinstance(analysis, Excerpt) else (0.0, analysis.media.duration)


def excerpt(analysis: Analysis, start: float, end: float) -> Analysis:
    """The analysis itself where the span covers it, so that what it has cached is shared."""
    first, last = span_of(analysis)
    if start <= first and end >= last:
        return analysis
    span = start, min(end, last)
    end = end if end < last else np.inf  # a stream may run on a little past the stated duration
    words = slice(*(bisect_left(analysis.speech, time, key=attrgetter("start")) for time in (start, end)))
    return Excerpt(
        analysis.fingerprint,
        analysis.media,
        picture=_frames(analysis.picture, start, end),
        motion=_descriptors(analysis.motion, start, end),
        sound=_descriptors(analysis.sound, start, end),
        speech=analysis.speech[words],
        text=tuple(analysis.text[n] for n in _overlapping(analysis.text_spans, start, end)),
        span=span,
    )


def _frames(picture: Picture, start: float, end: float) -> Picture:
    """The frames taken in the span or, where there are none, those that stand for it."""
    first, last = np.searchsorted(picture.times, [start, end])
    kept = slice(first, last) if first < last else _overlapping(picture.pieces.T, start, end)
    return Picture(picture.shots, picture.pieces[kept], picture.times[kept], picture.vectors[kept])


def _descriptors(descriptors: Descriptors, start: float, end: float) -> Descriptors:
    kept = (descriptors.times >= start) & (descriptors.times < end)
    return Descriptors(descriptors.times[kept], descriptors.values[kept])


def _overlapping(spans: np.ndarray, start: float, end: float) -> np.ndarray:
    return np.flatnonzero((spans[0] < end) & (spans[1] > start))
