"""Fisher vectors: how a set of local descriptors differs from a Gaussian mixture (isomer.txt 3.1.2 and 3.1.3)."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from detection import stored
from indexer.analysis import Descriptors

FORMAT = 1
COMPONENTS = 32  # a video keeps a few hundred descriptors, too few for the paper's 1,024
DIMENSIONS = 32
MAX_SAMPLE = 20_000
MIN_VIDEOS = 4
DESCRIPTORS_A_COMPONENT = 10
VARIANCE_FLOOR = 1e-2  # of a whitened dimension, so that no component collapses on repeated descriptors


@dataclass(frozen=True, eq=False)
class Codebook:
    """A whitening projection, and a mixture of Gaussians with diagonal covariance in its space."""

    centre: np.ndarray  # (descriptor size,)
    projection: np.ndarray  # (descriptor size, dimensions)
    priors: np.ndarray  # (components,)
    means: np.ndarray  # (components, dimensions)
    variances: np.ndarray  # (components, dimensions)

    @classmethod
    def fit(cls, videos: Iterable[Descriptors], seed: int = 0) -> "Codebook | None":
        """Fit on an equal sample of each video. None while there is too little for a codebook worth freezing."""
        samples = [video.values for video in videos if len(video.values)]
        if len(samples) < MIN_VIDEOS or sum(map(len, samples)) < COMPONENTS * DESCRIPTORS_A_COMPONENT:
            return None
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.mixture import GaussianMixture

        random, quota = np.random.default_rng(seed), max(1, MAX_SAMPLE // len(samples))
        sample = np.concatenate([values[random.permutation(len(values))[:quota]] for values in samples], dtype=float)
        centre, projection = sample.mean(axis=0), _whitening(sample)
        mixture = GaussianMixture(
            n_components=COMPONENTS,
            covariance_type="diag",
            reg_covar=VARIANCE_FLOOR,
            max_iter=25,
            init_params="k-means++",
            random_state=seed,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # a rough fit encodes as well
            mixture.fit((sample - centre) @ projection)
        arrays = centre, projection, mixture.weights_, mixture.means_, mixture.covariances_
        return cls(*(array.astype(np.float32) for array in arrays))

    def encode(self, values: np.ndarray) -> np.ndarray:
        """The (components * (2 * dimensions + 1),) unit Fisher vector of (descriptors, size) values.

        With posteriors g and u = (x - mean) / deviation, the first order is sum(g u) / sqrt(prior) and the second
        sum(g (u^2 - 1)) / sqrt(2 prior). The order zero, sum(g - prior) / sqrt(prior), is normalised apart and weighs
        as much as both: a sound so distinct that it has components of its own shows nowhere else. It is all NaN
        if there are no descriptors, or if another version of the indexer made them.
        """
        if not len(values) or values.shape[1] != len(self.centre):
            return np.full(len(self.priors) + 2 * self.means.size, np.nan, np.float32)
        x = (values.astype(np.float32) - self.centre) @ self.projection
        means, variances = self.means, self.variances
        log_joint = x @ (means / variances).T - 0.5 * (x * x) @ (1 / variances).T
        log_joint += np.log(self.priors) - 0.5 * (means**2 / variances + np.log(variances)).sum(axis=1)
        posteriors = np.exp(log_joint - log_joint.max(axis=1, keepdims=True))
        posteriors /= posteriors.sum(axis=1, keepdims=True)
        count, total, squares = posteriors.sum(axis=0)[:, None], posteriors.T @ x, posteriors.T @ (x * x)
        first = (total - count * means) / np.sqrt(variances)
        second = ((squares - 2 * means * total + count * means**2) / variances - count) / 2**0.5
        zeroth, roots = count - len(x) * self.priors[:, None], np.sqrt(self.priors)[:, None]
        return (
            np.concatenate([improved((part / roots).ravel()) for part in (zeroth, np.stack([first, second]))]) / 2**0.5
        )

    def to_bytes(self) -> bytes:
        return stored.pack("codebook", stored.flatten(self), FORMAT)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Codebook":
        return stored.restore(cls, stored.unpack("codebook", data, FORMAT))


def improved(gradients: np.ndarray) -> np.ndarray:
    """Signed square roots, scaled to unit length along the last axis."""
    roots = np.copysign(np.sqrt(np.abs(gradients)), gradients, dtype=np.float32)
    return roots / np.linalg.norm(roots, axis=-1, keepdims=True).clip(1e-12)


def _whitening(sample: np.ndarray) -> np.ndarray:
    """The leading principal axes, each scaled to unit variance. Axes along which nothing varies stay small."""
    variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(sample, rowvar=False)))
    return axes[:, -DIMENSIONS:] / np.sqrt(variances[-DIMENSIONS:].clip(1e-6 * variances[-1] + 1e-12))
