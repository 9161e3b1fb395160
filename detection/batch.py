"""Clips side by side, with all their frames in one array, so that a channel scores them by a few large products."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from detection.clips import CLIP_SECONDS, span_of
from detection.pooling import Pooling
from detection.search.text import hubness
from indexer.analysis import VECTOR_SIZE, Analysis
from indexer.concepts import concept_scores


class Batch:
    """What it works out is shared by every channel of every detector that scores it."""

    def __init__(self, clips: Sequence[Analysis]) -> None:
        self.clips = clips
        self.lengths = np.array([len(clip.picture.times) for clip in clips], int)
        self.starts = self.lengths.cumsum() - self.lengths
        self.seen = self.lengths > 0  # a sound file has no picture
        self._shared: dict[Hashable, np.ndarray] = {}

    @cached_property
    def vectors(self) -> np.ndarray:
        """(frames, 768)"""
        each = [np.empty((0, VECTOR_SIZE), np.float32), *(clip.picture.vectors for clip in self.clips)]
        return np.concatenate(each, dtype=np.float32)

    @cached_property
    def concepts(self) -> np.ndarray:
        """(frames, concepts) under today's vocabulary."""
        return concept_scores(self.vectors)

    @cached_property
    def hubness(self) -> np.ndarray:
        return hubness(self.vectors)

    @cached_property
    def mean_vectors(self) -> np.ndarray:
        """(clips, 768) at unit length."""
        means = self.pooled(np.sum, self.vectors)
        return means / np.linalg.norm(means, axis=1, keepdims=True)

    @cached_property
    def pooling(self) -> Pooling:
        """Over the clips that have a picture."""
        seconds = np.array([end - start for start, end in map(span_of, self.clips)])
        sizes = self.lengths * CLIP_SECONDS / seconds.clip(CLIP_SECONDS)
        return Pooling(self.lengths[self.seen], sizes[self.seen])

    def by_clip(self, scores: np.ndarray) -> np.ndarray:
        """The scores of the clips that have a picture, with NaN for the others."""
        result = np.full(len(self.clips), np.nan)
        result[self.seen] = scores
        return result

    def split(self, values: np.ndarray) -> list[np.ndarray]:
        """Each clip's rows of an array that has one a frame."""
        return [values[start:end] for start, end in pairwise([*self.starts.tolist(), len(values)])]

    def pooled(self, pool: Callable[..., np.ndarray], values: np.ndarray) -> np.ndarray:
        """(clips, columns) from (frames, columns), by `np.sum` or `np.max`. A clip without a picture has NaN."""
        result = np.full((len(self.clips), values.shape[1]), np.nan, values.dtype)
        for row, frames in zip(result, self.split(values), strict=True):
            if len(frames):
                pool(frames, axis=0, out=row)
        return result

    def shared(self, key: Hashable, make: Callable[[], np.ndarray]) -> np.ndarray:
        """Features that depend only on the key, made once."""
        if key not in self._shared:
            self._shared[key] = make()
        return self._shared[key]
