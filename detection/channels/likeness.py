"""Likeness to the examples: a linear discriminant between the positives' best frames and the whole library's.

The frame model learns from where the classes meet. This learns from what is typical of each, and errs elsewhere.
"""

from dataclasses import dataclass

import numpy as np

from detection.batch import Batch
from detection.lesson import Lesson

SCALE = 2.0  # log odds to a z-score, for pooling


@dataclass(frozen=True, eq=False)
class LikenessChannel:
    vector: np.ndarray
    bias: float

    @classmethod
    def fit(cls, lesson: Lesson) -> tuple["LikenessChannel", np.ndarray] | None:
        batch, background = lesson.batch, lesson.guide.background
        if not lesson.teaches(batch.seen):
            return None
        gists, y = lesson.guide.gists(batch)[batch.seen], lesson.y[batch.seen]

        def learn(rows: np.ndarray) -> "LikenessChannel":
            vector = SCALE * background.direction(gists[rows[y[rows]]].mean(axis=0))
            return cls(vector, -float(vector @ background.centre))

        return lesson.cross_validate(batch.seen, learn, lambda model, rows: model.scores(batch)[batch.seen][rows])

    def frame_scores(self, batch: Batch) -> np.ndarray:
        return batch.vectors @ self.vector + self.bias

    def scores(self, batch: Batch) -> np.ndarray:
        return batch.by_clip(batch.pooling.pool(self.frame_scores(batch)))
