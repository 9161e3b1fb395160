"""What the HCRF paper compares itself with (section 4.2): SVMs on pooled concept scores, and a pair of HMMs.

Each takes videos of (shots, concepts) with at least one shot, and labels of 0 and 1.
"""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, Self

import numpy as np
from hmmlearn.hmm import GaussianHMM
from sklearn.svm import LinearSVC

PENALTY = 2.0  # the paper's C
VARIANCE_FLOOR = 0.01  # the paper's
HMM_ITERATIONS = 10

# hmmlearn warns of too few shots, which the floor and the pseudo-counts cure, and of the dips that they cause.
logging.getLogger("hmmlearn").setLevel(logging.ERROR)


@dataclass
class PooledSVM:
    """A linear SVM on each concept's `np.mean` or `np.max` over a video's shots."""

    pool: Callable[..., np.ndarray]
    random_state: int = 0

    def fit(self, videos: Sequence[np.ndarray], y: np.ndarray) -> Self:
        self.svm_ = LinearSVC(C=PENALTY, random_state=self.random_state).fit(self._pooled(videos), y)
        return self

    def decision_function(self, videos: Sequence[np.ndarray]) -> np.ndarray:
        return self.svm_.decision_function(self._pooled(videos))

    def _pooled(self, videos: Sequence[np.ndarray]) -> np.ndarray:
        return np.array([self.pool(video, axis=0) for video in videos])


class _FlooredHMM(GaussianHMM):
    def _do_mstep(self, stats: Any) -> None:
        """hmmlearn applies `min_covar` only to the first estimate."""
        super()._do_mstep(stats)
        np.maximum(self._covars_, self.min_covar, out=self._covars_)


@dataclass
class HMMDifference:
    """log P(video | an HMM of the positives) - log P(video | an HMM of the negatives). Both are ergodic."""

    n_states: int = 5
    random_state: int = 0

    def fit(self, videos: Sequence[np.ndarray], y: np.ndarray) -> Self:
        self.hmms_ = [self._fit_one(list(compress(videos, y == label))) for label in (0, 1)]
        return self

    def decision_function(self, videos: Sequence[np.ndarray]) -> np.ndarray:
        negative, positive = self.hmms_
        return np.array([positive.score(video) - negative.score(video) for video in videos])

    def _fit_one(self, videos: list[np.ndarray]) -> GaussianHMM:
        shots = np.concatenate(videos)
        states = min(self.n_states, len(np.unique(shots, axis=0)))
        # Pseudo-counts keep an unseen transition possible and an unused state defined.
        hmm = _FlooredHMM(
            states,
            min_covar=VARIANCE_FLOOR,
            startprob_prior=2,
            transmat_prior=2,
            means_weight=1e-6,
            n_iter=HMM_ITERATIONS,
            init_params="stm",
            random_state=self.random_state,
        )
        hmm.n_features, hmm.covars_ = shots.shape[1], np.tile(shots.var(axis=0) + VARIANCE_FLOOR, (states, 1))
        return hmm.fit(shots, [len(video) for video in videos])
