"""What frames are usually like, and from that the direction in which a few of them stand out (Fisher, 1936)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

SHRINKAGE = 0.05  # of the mean variance, with endless frames; fewer frames a dimension add to it


@dataclass(frozen=True, eq=False)
class Background:
    centre: np.ndarray
    covariance: np.ndarray
    frames: int

    @classmethod
    def of(cls, frames: np.ndarray) -> "Background":
        centre = frames.sum(axis=0) / max(len(frames), 1)
        away = frames - centre
        return cls(centre, away.T @ away / max(len(frames), 1), len(frames))

    @cached_property
    def _factor(self) -> tuple[np.ndarray, bool]:
        from scipy.linalg import cho_factor

        size = len(self.centre)
        ridge = (SHRINKAGE + size / max(self.frames, 1)) * self.covariance.diagonal().mean() + 1e-9
        return cho_factor(self.covariance + ridge * np.eye(size))

    def direction(self, mean: np.ndarray) -> np.ndarray:
        """Towards the mean of some frames, discounting what varies anyway. It is `standardised`."""
        from scipy.linalg import cho_solve

        return self.standardised(cho_solve(self._factor, mean - self.centre, check_finite=False))

    def standardised(self, direction: np.ndarray) -> np.ndarray:
        """Scaled so that (frame - centre) . direction is a z-score, or 0 if no frame varies along it."""
        direction = direction.astype(np.float32)
        variance = direction @ self.covariance @ direction
        return direction / np.sqrt(variance) if variance > 1e-12 * (direction @ direction) else 0 * direction
