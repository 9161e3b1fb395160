"""ISOMER's event model for recounting (4.1.1): a one-vs-rest linear SVM on video-level concept responses."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from indexer.analysis import Picture


@dataclass(frozen=True, eq=False)
class ConceptSVM:
    weights: np.ndarray  # (concepts,)
    bias: float

    @classmethod
    def fit(cls, positives: np.ndarray, negatives: np.ndarray) -> "ConceptSVM":
        """From two (videos, concepts) arrays of `video_response`s."""
        from sklearn.svm import LinearSVC

        truth = np.repeat([True, False], [len(positives), len(negatives)])
        svm = LinearSVC(class_weight="balanced", random_state=0).fit(np.vstack([positives, negatives]), truth)
        return cls(svm.coef_[0].astype(np.float32), float(svm.intercept_[0]))

    def log_odds(self, responses: np.ndarray) -> np.ndarray:
        """The argument of equation 2's logistic function, for (n, concepts) responses."""
        return responses @ self.weights + self.bias


def video_response(pictures: Sequence[Picture]) -> np.ndarray:
    """Equation 1 over the clips of a video: the (concepts,) mean response."""
    return np.concatenate([picture.concepts for picture in pictures]).mean(axis=0)
