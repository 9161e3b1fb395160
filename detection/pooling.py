"""From the log odds of frames to those of their clips, by a soft maximum."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

SHARPNESS = 0.7  # 0 would be the mean, which drowns a short event, and infinity the maximum, which trusts one frame


@dataclass(frozen=True, eq=False)
class Pooling:
    """pooled = log(the mean over time of exp(SHARPNESS * scores)) / SHARPNESS, for clips whose frames are in a row."""

    lengths: np.ndarray  # (clips,) frames, at least one each
    seconds: np.ndarray  # (frames,) the time that each stands for

    @cached_property
    def _starts(self) -> np.ndarray:
        return self.lengths.cumsum() - self.lengths

    def pool(self, scores: np.ndarray) -> np.ndarray:
        """(clips,) from (frames,)."""
        peaks, weights = self._weights(SHARPNESS * scores)
        return (peaks + np.log(self._sums(weights) / self._sums(self.seconds))) / SHARPNESS

    def shares(self, logits: np.ndarray) -> np.ndarray:
        """(frames,) a softmax within each clip. That of SHARPNESS * scores is the gradient of `pool`."""
        _, weights = self._weights(logits)
        return weights / self._sums(weights).repeat(self.lengths)

    def subset(self, clips: np.ndarray) -> tuple["Pooling", np.ndarray]:
        """The pooling of these clips, which are in rising order, and a mask of their frames."""
        frames = np.isin(np.arange(len(self.lengths)), clips).repeat(self.lengths)
        return Pooling(self.lengths[clips], self.seconds[frames]), frames

    def _weights(self, logits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        peaks = np.maximum.reduceat(logits, self._starts).astype(float)
        return peaks, self.seconds * np.exp(logits - peaks.repeat(self.lengths))

    def _sums(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self._starts)
