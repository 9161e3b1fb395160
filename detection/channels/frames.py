"""The event's frames: what the examples add to the name, learned from the labels of whole clips.

This is logistic regression on each frame's vector and concept scores. A clip's log odds are a soft maximum of its
frames', so the model finds for itself which frames of a positive matter. Its prior is the name, which is why a single
example already helps, and why a name that the examples contradict soon counts for nothing.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from detection.batch import Batch
from detection.channels.name import NameChannel
from detection.lesson import Lesson
from detection.pooling import Pooling
from detection.vocabulary import known_concepts

DEVIATION = 3.0  # of the prior: how far the examples are expected to move a frame's log odds
NAME_TRUST, TRUST_DEVIATION = 0.8, 0.4  # the weight of the name's own log odds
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
        batch, name = lesson.batch, NameChannel(*lesson.probe)
        if not lesson.teaches(batch.seen):
            return None
        parts = [batch.vectors, known_concepts(batch.concepts, lesson.concepts)]
        x = np.column_stack([name.frame_scores(batch), *parts]).astype(np.float32, copy=False)
        centre = x.mean(axis=0)
        x -= centre
        # Vectors and concepts have an equal say, and a library of one kind of footage is told apart as finely as any.
        spreads = [np.full(part.shape[1], DEVIATION / np.sqrt(2 * part.var(axis=0).sum() + 1e-6)) for part in parts]
        deviations = np.concatenate([[TRUST_DEVIATION], *spreads, [BIAS_DEVIATION]])
        prior = np.concatenate([[NAME_TRUST], np.zeros(x.shape[1] - 1), [BIAS]])
        y, pooling = lesson.y[batch.seen], batch.pooling

        def learn(rows: np.ndarray) -> np.ndarray:
            return likeliest(x[pooling.frames(rows)], pooling.subset(rows), y[rows], prior, deviations)

        def predict(weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
            return pooling.subset(rows).pool(x[pooling.frames(rows)] @ weights[:-1] + weights[-1])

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


def likeliest(x: np.ndarray, pooling: Pooling, y: np.ndarray, prior: np.ndarray, deviations: np.ndarray) -> np.ndarray:
    """The weights of (frames, features) `x`, and then a bias, that are likeliest under a Gaussian prior."""
    from detection.hcrf.lbfgs import minimise

    importance = np.where(y, 1 + POSITIVE_BONUS / y.sum(), 1)

    def objective(departure: np.ndarray) -> tuple[float, np.ndarray]:
        weights = (prior + deviations * departure).astype(np.float32)
        scores = x @ weights[:-1] + weights[-1]
        odds = pooling.pool(scores)
        normaliser = np.logaddexp(0, odds)
        errors = pooling.gradient(scores, odds, importance * (np.exp(odds - normaliser) - y)).astype(np.float32)
        loss = importance @ (normaliser - y * odds) + departure @ departure / 2
        return loss, deviations * np.append(errors @ x, errors.sum()) + departure

    return (prior + deviations * minimise(objective, np.zeros(len(prior)), ITERATIONS)).astype(np.float32)
