"""Late fusion: the channels' scores become z-scores, and those one z-score (isomer.txt 3.1.6)."""

from dataclasses import dataclass

import numpy as np

PRIOR_WEIGHTS = {"name": 1.0, "keywords": 0.7, "vectors": 0.3, "concepts": 0.3}
NAME_NULL = (0.0, 0.02)
NULL_CLIPS = 20
MAX_SEPARATION = 10.0
SHRINKAGE = 2.0
SPARSITY = 0.3


@dataclass(frozen=True, eq=False)
class Fusion:
    """fused = w . z / sqrt(w' R w), over the channels that a clip has.

    R is how the channels correlate on negatives, so a negative's fused score has unit variance whichever channels it
    lacks. Where R and w are all ones, this is the paper's arithmetic mean.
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
    def weighted(cls, names: list[str], held_out: np.ndarray, y: np.ndarray) -> "Fusion":
        """Weights by cross-validation, shrunk towards the prior's."""
        centres, scales = np.array([_null(name, scores, y) for name, scores in zip(names, held_out.T, strict=True)]).T
        z = (held_out - centres) / scales
        prior = np.array([PRIOR_WEIGHTS.get(name, 0.0) for name in names])
        return cls(centres, scales, _weights(z, y, prior), _correlations(z[~y]))

    def only(self, columns: list[int]) -> "Fusion":
        correlations = self.correlations[np.ix_(columns, columns)]
        return Fusion(self.centres[columns], self.scales[columns], self.weights[columns], correlations)

    def z_scores(self, scores: np.ndarray) -> np.ndarray:
        return (scores - self.centres) / self.scales

    def shares(self, scores: np.ndarray) -> np.ndarray:
        """(clips, channels) terms, whose sum is the fused score. A channel that a clip lacks has 0."""
        weights = self.weights * ~np.isnan(scores)
        deviations = np.sqrt(((weights @ self.correlations) * weights).sum(axis=1, keepdims=True))
        return weights * np.nan_to_num(self.z_scores(scores)) / np.maximum(deviations, 1e-12)

    def fuse(self, scores: np.ndarray) -> np.ndarray:
        return self.shares(scores).sum(axis=1)


def _null(name: str, scores: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    if name == "keywords":
        return 0.0, 1.0
    negatives, positives = (scores[~np.isnan(scores) & (y == label)] for label in (False, True))
    if not len(negatives):
        return NAME_NULL if name == "name" else (0.0, 1.0)
    centre = np.median(negatives)
    gap = np.median(positives) - centre if len(positives) else 0
    scale = max(1.48 * np.median(np.abs(negatives - centre)), negatives.std() / 2, gap / MAX_SEPARATION)
    if name == "name":
        trust = len(negatives) / (len(negatives) + NULL_CLIPS)
        return trust * centre + (1 - trust) * NAME_NULL[0], trust * scale + (1 - trust) * NAME_NULL[1]
    return centre, scale or 1.0


def _correlations(z: np.ndarray) -> np.ndarray:
    known = ~np.isnan(z)
    centred = np.where(known, z - np.nansum(z, axis=0) / known.sum(axis=0).clip(1), 0)
    products = centred.T @ centred + np.eye(z.shape[1])
    return (products / np.sqrt(np.outer(products.diagonal(), products.diagonal()))).clip(0)


def _weights(z: np.ndarray, y: np.ndarray, prior: np.ndarray) -> np.ndarray:
    if y.sum() < 2 or y.all():
        return prior / (prior.sum() or 1)
    from scipy.optimize import minimize

    z, importance, axis = np.nan_to_num(z), np.where(y, 1, y.sum() / (~y).sum()), prior / (np.linalg.norm(prior) or 1)

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        weights, score = parameters[:-1], z @ parameters[:-1] + parameters[-1]
        departure, error = weights - axis * (axis @ weights), importance * (0.5 + 0.5 * np.tanh(score / 2) - y)
        penalty = SHRINKAGE * departure @ departure / 2 + SPARSITY * weights.sum()
        value = importance @ (np.logaddexp(0, score) - y * score) + penalty
        return value, np.append(z.T @ error + SHRINKAGE * departure + SPARSITY, error.sum())

    bounds = [(0, None)] * len(prior) + [(None, None)]
    weights = minimize(loss, np.append(prior, -2), jac=True, method="L-BFGS-B", bounds=bounds).x[:-1]
    weights = weights if weights.any() else prior
    return weights / (weights.sum() or 1)
