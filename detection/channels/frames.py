"""The event's frames: what the examples add to the name, learned from the labels of whole clips.

This is logistic regression on each frame's vector and concept scores. A clip's log odds are a soft maximum of its
frames', so the model finds for itself which frames of a positive matter. Its prior is the name, so a few
examples are enough, and a name that the examples contradict soon counts for nothing.
"""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from detection.batch import Batch
from detection.channels.name import NameChannel
from detection.lesson import Lesson
from detection.pooling import SHARPNESS, Pooling
from detection.vocabulary import known_concepts

DEVIATION = 4.0  # of the prior: how far the examples are expected to move a frame's log odds
NAME_WEIGHT, NAME_DEVIATION = 1.1, 0.4  # the weight of the name's own log odds
BIAS, BIAS_DEVIATION = -6.0, 3.0
POSITIVE_BONUS = 3.0  # the positives together count as so many more, so that a lone one is not taken for noise
ITERATIONS = 30


@dataclass(frozen=True, eq=False)
class FrameChannel:
    """A frame's log odds are name_weight * the name's + vector . vector_weights + concepts . concept_weights + bias."""

    name: NameChannel
    name_weight: float
    vector_weights: np.ndarray
    concepts: list[str]
    concept_weights: np.ndarray
    bias: float

    @classmethod
    def fit(cls, lesson: Lesson) -> tuple[Self, np.ndarray] | None:
        batch, name = lesson.batch, NameChannel(*lesson.guide.probe)
        if not lesson.teaches(batch.seen):
            return None
        from detection.hcrf.training import Prior  # it loads Numba, which scoring frames must not

        parts = [batch.vectors, known_concepts(batch.concepts, lesson.concepts)]
        x = np.column_stack([name.frame_scores(batch), *parts]).astype(np.float32, copy=False)
        centre = x.mean(axis=0)
        x -= centre
        # Vectors and concepts have an equal say, and a library of one kind of footage is told apart as finely as any.
        spreads = [np.full(part.shape[1], DEVIATION / np.sqrt(2 * part.var(axis=0).sum() + 1e-6)) for part in parts]
        deviations = np.concatenate([[NAME_DEVIATION], *spreads, [BIAS_DEVIATION]])
        prior = np.concatenate([[NAME_WEIGHT * lesson.guide.trust], np.zeros(x.shape[1] - 1), [BIAS]])
        y, pooling = lesson.y[batch.seen], batch.pooling

        def learn(rows: np.ndarray) -> np.ndarray:
            part, frames = pooling.subset(rows)
            objective = partial(loss, x[frames], part, y[rows])
            return Prior(prior, deviations).likeliest(objective, prior, ITERATIONS).astype(np.float32)

        def predict(weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
            return pooling.pool(x @ weights[:-1] + weights[-1])[rows]

        weights, held_out = lesson.cross_validate(batch.seen, learn, predict)
        by_name, by_vector, by_concept = np.split(weights[:-1], [1, 1 + batch.vectors.shape[1]])
        bias = float(weights[-1] - centre @ weights[:-1])
        return cls(name, float(by_name[0]), by_vector, lesson.concepts, by_concept, bias), held_out

    def frame_scores(self, batch: Batch) -> np.ndarray:
        learned = (
            batch.vectors @ self.vector_weights + known_concepts(batch.concepts, self.concepts) @ self.concept_weights
        )
        return self.name_weight * self.name.frame_scores(batch) + learned + self.bias

    def scores(self, batch: Batch) -> np.ndarray:
        return batch.by_clip(batch.pooling.pool(self.frame_scores(batch)))


def loss(x: np.ndarray, pooling: Pooling, y: np.ndarray, weights: np.ndarray) -> tuple[float, np.ndarray]:
    """The clips' negative log-likelihood and its gradient, for (frames, features) `x`. The last weight is a bias."""
    scores, importance = x @ weights[:-1].astype(x.dtype) + weights[-1], np.where(y, 1 + POSITIVE_BONUS / y.sum(), 1)
    odds = pooling.pool(scores)
    normaliser = np.logaddexp(0, odds)
    errors = (importance * (np.exp(odds - normaliser) - y)).repeat(pooling.lengths) * pooling.shares(SHARPNESS * scores)
    return importance @ (normaliser - y * odds), np.append(errors.astype(x.dtype) @ x, errors.sum())
