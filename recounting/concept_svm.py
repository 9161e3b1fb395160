"""ISOMER's event model for recounting (4.1.1): a one-vs-rest linear SVM on video-level concept responses."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from indexer.analysis import Analysis


@dataclass(frozen=True, eq=False)
class ConceptSVM:
    weights: np.ndarray  # (concepts,)
    bias: float

    @classmethod
    def fit(cls, positives: np.ndarray, negatives: np.ndarray) -> "ConceptSVM | None":
        """From two arrays of `video_responses`. There is no SVM without both."""
        if not len(positives) or not len(negatives):
            return None
        from sklearn.svm import LinearSVC

        truth = np.repeat([True, False], [len(positives), len(negatives)])
        svm = LinearSVC(class_weight="balanced", random_state=0).fit(np.vstack([positives, negatives]), truth)
        return cls(svm.coef_[0].astype(np.float32), float(svm.intercept_[0]))

    def log_odds(self, concepts: np.ndarray) -> np.ndarray:
        """(frames,) scores. The SVM is linear, so their mean over a segment is its score of the pooled response."""
        return concepts @ self.weights + self.bias


def video_responses(clips: Sequence[Analysis]) -> np.ndarray:
    """Equation 1 over whole clips: (clips, concepts) mean responses."""
    return np.array([clip.picture.concepts.mean(axis=0) for clip in clips])
