"""Clips side by side, with all their frames in one array, so that a channel scores them by a few large products."""

from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import TypeVar

import numpy as np

from detection.pooling import Pooling
from detection.search.probe import Probe
from detection.search.text import hubness_of
from indexer import concepts
from indexer.analysis import VECTOR_SIZE, Analysis
from indexer.batches import batches
from indexer.threads import CORES, cached_property

BATCH_CLIPS = 256  # enough for fast products, and a few tens of megabytes
SHORTEST_PIECE = 0.01  # seconds; a still picture lasts none
THREADS = min(CORES, 4)  # more would only wait for the interpreter's lock

Result = TypeVar("Result")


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
    def _cosines(self) -> np.ndarray:
        return self.vectors @ concepts.concept_vectors().T

    @cached_property
    def concepts(self) -> np.ndarray:
        """(frames, concepts) under today's vocabulary."""
        return concepts.scores_of(self._cosines)

    @cached_property
    def hubness(self) -> np.ndarray:
        return hubness_of(self._cosines)

    @cached_property
    def mean_vectors(self) -> np.ndarray:
        """(clips, 768) at unit length."""
        means = self.pooled(np.sum, self.vectors)
        return means / np.linalg.norm(means, axis=1, keepdims=True)

    @cached_property
    def pooling(self) -> Pooling:
        """Over the clips that have a picture."""
        pieces = np.concatenate([np.empty((0, 2)), *(clip.picture.pieces for clip in self.clips)])
        return Pooling(self.lengths[self.seen], np.diff(pieces)[:, 0].clip(SHORTEST_PIECE))

    def log_odds(self, probe: Probe) -> np.ndarray:
        """(frames,)"""
        return self.vectors @ probe.vector - probe.hub_weight * self.hubness - probe.bias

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


def map_batches(work: Callable[[Batch], Result], clips: Sequence[Analysis]) -> list[Result]:
    """`work` of each batch of the clips, in order, on several cores."""
    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(lambda group: work(Batch(group)), batches(clips, BATCH_CLIPS)))
