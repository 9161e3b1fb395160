"""Shot sequences: widened or smoothed, and laid out for the kernels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from detection.hcrf.checks import BadInput
from detection.hcrf.lanes import LANES, aligned_zeros
from detection.hcrf.products import CONCEPT_TILE

LARGEST_SCORE = 1e6  # far above any concept score, and far enough below float32's limit for sums of products


def with_context(shots: np.ndarray, window: int, smoothing: float) -> np.ndarray:
    """Smooth each concept by a Gaussian of `smoothing` shots, then append the `window` shots on either side.

    A shot's own scores come first. The first and last shots stand in for those beyond the ends.
    """

    def shifted(offset: int) -> np.ndarray:
        return shots[np.clip(np.arange(len(shots)) + offset, 0, len(shots) - 1)]

    if smoothing:
        from scipy.ndimage import gaussian_filter1d

        shots = gaussian_filter1d(shots, smoothing, axis=0, mode="nearest", radius=int(3 * smoothing) + 1)
    return np.hstack([shifted(at) for at in sorted(range(-window, window + 1), key=abs)]) if window else shots


class Blocks(NamedTuple):
    """Videos, longest first, in blocks of LANES that are processed side by side."""

    shots: np.ndarray  # (shots, groups, LANES): every concept score, padded with zeros
    videos: np.ndarray  # (blocks, LANES): each lane's place among the chosen videos
    lengths: np.ndarray  # (blocks, LANES): 0 in a spare lane
    cells: np.ndarray  # (chosen shots, 3): row of `shots`, step and lane
    bounds: np.ndarray  # (blocks + 1,): where each block's cells start


@dataclass(frozen=True, eq=False)
class Sequences:
    """Videos as stretches of one array of shots, which every subset shares."""

    padded: np.ndarray
    concepts: int
    starts: np.ndarray
    lengths: np.ndarray

    @classmethod
    def pack(cls, videos: Sequence[np.ndarray], window: int = 0, smoothing: float = 0) -> "Sequences":
        lengths = np.array([len(video) for video in videos])
        starts, concepts = lengths.cumsum() - lengths, videos[0].shape[1] * (2 * window + 1)
        padded = aligned_zeros(lengths.sum(), -(-concepts // CONCEPT_TILE) * CONCEPT_TILE)
        np.concatenate([with_context(video, window, smoothing) for video in videos], out=padded[:, :concepts])
        if not -LARGEST_SCORE <= padded.min(initial=0) <= padded.max(initial=0) <= LARGEST_SCORE:
            raise BadInput(f"A concept score is NaN, infinite or beyond {LARGEST_SCORE:,.0f}.")
        return cls(padded, concepts, starts, lengths)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, video: int) -> np.ndarray:
        return self.padded[self.starts[video] : self.starts[video] + self.lengths[video], : self.concepts]

    def subset(self, videos: np.ndarray) -> "Sequences":
        return Sequences(self.padded, self.concepts, self.starts[videos], self.lengths[videos])

    def steps(self) -> np.ndarray:
        """Each shot's place in its video, video after video."""
        return np.arange(self.lengths.sum()) - np.repeat(self.lengths.cumsum() - self.lengths, self.lengths)

    def rows(self) -> np.ndarray:
        """Each shot's row of `padded`, video after video."""
        return np.repeat(self.starts, self.lengths) + self.steps()

    def shots(self) -> np.ndarray:
        """A copy of every shot, (shots, concepts)."""
        return self.padded[self.rows(), : self.concepts]

    def blocks(self) -> Blocks:
        order = np.argsort(-self.lengths, kind="stable")[: np.count_nonzero(self.lengths)]
        chosen = self.subset(order)
        videos, lengths = (np.pad(a, (0, -len(order) % LANES)).reshape(-1, LANES) for a in (order, chosen.lengths))
        lanes = np.repeat(np.arange(len(order)) % LANES, chosen.lengths)
        cells = np.column_stack([chosen.rows(), chosen.steps(), lanes]).astype(np.uint32)
        shots = self.padded.reshape(-1, self.padded.shape[1] // LANES, LANES)
        return Blocks(shots, videos, lengths, cells, np.append(0, lengths.sum(axis=1).cumsum()))
