"""From a fused z-score to a probability and a threshold, whatever the video's length."""

from dataclasses import dataclass

import numpy as np

from detection.search.probe import probability

PRIOR_SLOPE, SLOPE_DEVIATION = 2.0, 1.0
PRIOR_MIDPOINT, MIDPOINT_DEVIATION = 2.5, 1.0  # the z-score at which the event is as likely as not
SOFT_LOG_ODDS = 6.0  # log odds grow only slowly past this, so that the best hits never tie at 1


@dataclass(frozen=True)
class Calibration:
    """Platt's sigmoid. The defaults serve until there are held-out positives."""

    slope: float = PRIOR_SLOPE
    midpoint: float = PRIOR_MIDPOINT

    @classmethod
    def fit(cls, z: np.ndarray, y: np.ndarray) -> "Calibration":
        """The likeliest sigmoid for held-out scores, under a prior that keeps it finite when they separate."""
        if not y.any() or y.all():
            return cls()
        from scipy.optimize import minimize

        prior, deviations = np.array([PRIOR_SLOPE, PRIOR_MIDPOINT]), np.array([SLOPE_DEVIATION, MIDPOINT_DEVIATION])

        def loss(parameters: np.ndarray) -> float:
            log_odds = cls(*parameters).log_odds(z)
            return (np.logaddexp(0, log_odds) - y * log_odds).sum() + (
                ((parameters - prior) / deviations) ** 2
            ).sum() / 2

        return cls(*minimize(loss, prior, bounds=[(0.1, None), (None, None)]).x.tolist())

    def log_odds(self, z: np.ndarray) -> np.ndarray:
        return SOFT_LOG_ODDS * np.arcsinh(self.slope * (z - self.midpoint) / SOFT_LOG_ODDS)

    def probabilities(self, z: np.ndarray) -> np.ndarray:
        return probability(self.log_odds(z))


def best_of(best: np.ndarray, clips: np.ndarray) -> np.ndarray:
    """A video's z-score from that of its best clip, discounted for having had so many chances.

    Phi(result) = Phi(best)^clips: a video without the event scores alike at any length, and a clear clip loses little.
    """
    if np.all(clips == 1):
        return best
    from scipy.special import log_ndtr, ndtri_exp

    bounded = np.minimum(best, 30.0)  # further out, the tail is too small for a float
    return ndtri_exp(clips * log_ndtr(bounded)) + best - bounded
