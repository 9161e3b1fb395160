"""Late fusion: the channels' scores become z-scores, and those one z-score (isomer.txt 3.1.6)."""

from dataclasses import dataclass

import numpy as np

from detection.calibration import PRIOR_MIDPOINT, PRIOR_SLOPE
from detection.search.probe import probability

# The prior's weights. Channels that know nothing but the examples come into theirs as the positives grow in number.
NAMED_WEIGHTS = {"frames": 0.65, "name": 0.1, "keywords": 1.0}
TAUGHT_WEIGHTS = {"likeness": 0.2, "concepts": 0.1, "hcrf": 0.07}
HALF_TAUGHT = 3  # positives
UNTAUGHT_WEIGHTS = {"name": 1.0, "keywords": 1.0}
BONUS = "keywords"
MAX_SEPARATION = 10.0  # deviations between the classes; it bounds the scale of a channel whose negatives all tie
FEWEST_NEGATIVES = 10  # with fewer, their spread says less than the name's own calibration
NEAR_PRIOR, FREE = (40.0, 1.0), (0.5, 0.5)  # shrinkage towards the prior, and the cost of any weight at all
EVIDENCE = 2.0  # in log-likelihood


@dataclass(frozen=True, eq=False)
class Fusion:
    """fused = w . z / sqrt(w' R w), over the channels that a clip has.

    R is how the channels correlate on negatives, so a negative's fused score has unit variance whichever channels it
    lacks. Where R and w are all ones, this is the paper's arithmetic mean. A channel whose row of R is 0 is a bonus:
    negatives all but never have it, and its term is simply added.
    """

    centres: np.ndarray  # (channels,)
    scales: np.ndarray
    weights: np.ndarray
    correlations: np.ndarray  # (channels, channels)

    @classmethod
    def mean(cls, held_out: np.ndarray) -> "Fusion":
        """The paper's fusion, normalised on (clips, channels) cross-validated scores."""
        count, known = held_out.shape[1], np.ma.masked_invalid(held_out)
        scales = known.std(axis=0).filled(0)
        return cls(
            known.mean(axis=0).filled(0), np.where(scales > 0, scales, 1), np.ones(count), np.ones((count, count))
        )

    @classmethod
    def weighted(cls, names: list[str], held_out: np.ndarray, y: np.ndarray, near_misses: np.ndarray) -> "Fusion":
        """Weights by cross-validation, shrunk towards the prior's. `y` and `near_misses` are masks of the clips."""
        centres, scales = np.array([_null(name, scores, y) for name, scores in zip(names, held_out.T, strict=True)]).T
        z, bonus = (held_out - centres) / scales, np.equal(names, BONUS)
        prior = _prior(names, y.sum())
        weights = _weights(z, y, near_misses, prior) if 1 < y.sum() < len(y) else prior
        correlations = _correlations(z[~y]) * np.outer(~bonus, ~bonus)
        return cls(centres, scales, weights / (np.sqrt(weights @ correlations @ weights) or 1), correlations)

    def only(self, columns: list[int]) -> "Fusion":
        correlations = self.correlations[np.ix_(columns, columns)]
        return Fusion(self.centres[columns], self.scales[columns], self.weights[columns], correlations)

    def z_scores(self, scores: np.ndarray) -> np.ndarray:
        return (scores - self.centres) / self.scales

    def shares(self, scores: np.ndarray) -> np.ndarray:
        """(clips, channels) terms, whose sum is the fused score. A channel that a clip lacks has 0."""
        weights = self.weights * ~np.isnan(scores)
        deviations = np.sqrt(((weights @ self.correlations) * weights).sum(axis=1, keepdims=True))
        divisors = np.where(self.correlations.diagonal() > 0, np.maximum(deviations, 1e-12), 1)
        return weights * np.nan_to_num(self.z_scores(scores)) / divisors

    def fuse(self, scores: np.ndarray) -> np.ndarray:
        return self.shares(scores).sum(axis=1)


def _prior(names: list[str], positives: int) -> np.ndarray:
    taught = {name: weight * positives / (positives + HALF_TAUGHT) for name, weight in TAUGHT_WEIGHTS.items()}
    weights = NAMED_WEIGHTS | taught if "frames" in names else UNTAUGHT_WEIGHTS
    return np.array([weights.get(name, 0.0) for name in names])


def _null(name: str, scores: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    """The centre and the scale of a channel's scores for clips without the event."""
    negatives, positives = (scores[~np.isnan(scores) & (y == label)] for label in (False, True))
    if name == "name" and not (len(positives) and len(negatives) >= FEWEST_NEGATIVES):
        return -PRIOR_SLOPE * PRIOR_MIDPOINT, PRIOR_SLOPE  # the default calibration then gives back its log odds
    if name == BONUS or not len(negatives):
        return 0.0, 1.0
    centre = np.median(negatives)
    gap = np.median(positives) - centre if len(positives) else 0
    return centre, max(negatives.std(), gap / MAX_SEPARATION) or 1.0


def _correlations(z: np.ndarray) -> np.ndarray:
    known = ~np.isnan(z)
    centred = np.where(known, z - np.nansum(z, axis=0) / known.sum(axis=0).clip(1), 0)
    products = centred.T @ centred + np.eye(z.shape[1])
    return (products / np.sqrt(np.outer(products.diagonal(), products.diagonal()))).clip(0)


def _weights(z: np.ndarray, y: np.ndarray, near_misses: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """Near the prior's, unless free weights fit the held-out scores so much better that it cannot be chance."""
    z, importance = np.nan_to_num(z), np.ones(len(y))
    for kind in near_misses, ~y & ~near_misses:  # neither outweighs the positives
        importance[kind] = min(1, y.sum() / max(kind.sum(), 1))
    (near, near_loss), (free, free_loss) = (_regress(z, y, importance, prior, *each) for each in (NEAR_PRIOR, FREE))
    weights = free if free_loss + EVIDENCE < near_loss else near
    return weights if weights.any() else prior


def _regress(
    z: np.ndarray, y: np.ndarray, importance: np.ndarray, prior: np.ndarray, shrinkage: float, sparsity: float
) -> tuple[np.ndarray, float]:
    """Logistic regression with no negative weight, and its loss. Only a multiple of the prior escapes shrinkage."""
    from scipy.optimize import minimize

    axis, cost = prior / (np.linalg.norm(prior) or 1), sparsity * np.where(prior > 0, 0.1, 1)

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        weights, score = parameters[:-1], z @ parameters[:-1] + parameters[-1]
        departure, error = weights - axis * (axis @ weights), importance * (probability(score) - y)
        penalty = shrinkage * departure @ departure / 2 + cost @ weights
        value = importance @ (np.logaddexp(0, score) - y * score) + penalty
        return value, np.append(z.T @ error + shrinkage * departure + cost, error.sum())

    bounds = [(0, None)] * len(prior) + [(None, None)]
    found = minimize(loss, np.append(prior, -2), jac=True, method="L-BFGS-B", bounds=bounds)
    return found.x[:-1], found.fun
