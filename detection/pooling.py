"""From the log odds of frames to those of their clips, by a soft maximum."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

SHARPNESS = 0.7  # 0 would be the mean, which drowns a short event, and infinity the maximum, which trusts one frame


@dataclass(frozen=True, eq=False)
class Pooling:
    """pooled = log(sum(exp(SHARPNESS * scores)) / size) / SHARPNESS, over clips whose frames follow one another."""

    lengths: np.ndarray  # (clips,) frames, at least one each
    sizes: np.ndarray  # the same, except that a long video, any clip of which may show the event, counts one clip's

    @cached_property
    def starts(self) -> np.ndarray:
        return self.lengths.cumsum() - self.lengths

    def pool(self, scores: np.ndarray) -> np.ndarray:
        if not len(scores):
            return np.empty(0)
        peaks = np.maximum.reduceat(scores, self.starts).astype(float)
        sums = np.add.reduceat(np.exp(SHARPNESS * (scores - peaks.repeat(self.lengths))), self.starts)
        return peaks + np.log(sums / self.sizes) / SHARPNESS

    def gradient(self, scores: np.ndarray, pooled: np.ndarray, by_clip: np.ndarray) -> np.ndarray:
        """A gradient in the pooled scores, as one in the frames' scores."""
        return (by_clip / self.sizes).repeat(self.lengths) * np.exp(SHARPNESS * (scores - pooled.repeat(self.lengths)))

    def subset(self, clips: np.ndarray) -> "Pooling":
        return Pooling(self.lengths[clips], self.sizes[clips])

    def frames(self, clips: np.ndarray) -> np.ndarray:
        """Whether each frame is in one of these clips, which are in rising order."""
        return np.isin(np.arange(len(self.lengths)), clips).repeat(self.lengths)
