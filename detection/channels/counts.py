"""A linear model of a bag of words, which the speech and screen-text channels share."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from detection.batch import Batch
from detection.lesson import Lesson
from indexer.analysis import Analysis


@dataclass(frozen=True, eq=False)
class WordModel:
    weights: dict[str, float]  # by stem, without the zeros
    bias: float

    @staticmethod
    def features(clip: Analysis) -> dict[str, float]:
        """{stem: value}, empty where the clip lacks the channel."""
        raise NotImplementedError

    @staticmethod
    def learn(x: Any, y: np.ndarray) -> tuple[np.ndarray, float]:
        """Weights and bias from a sparse (clips, stems) matrix."""
        raise NotImplementedError

    @classmethod
    def fit(cls, lesson: Lesson) -> tuple[Self, np.ndarray] | None:
        bags = [cls.features(clip) for clip in lesson.batch.clips]
        present = np.array([bool(bag) for bag in bags], bool)
        if not lesson.teaches(present):
            return None
        from sklearn.feature_extraction import DictVectorizer

        vectoriser = DictVectorizer()
        x, y = vectoriser.fit_transform(filter(None, bags)), lesson.y[present]

        (weights, bias), held_out = lesson.cross_validate(
            present, lambda rows: cls.learn(x[rows], y[rows]), lambda model, rows: x[rows] @ model[0] + model[1]
        )
        by_stem = {vectoriser.feature_names_[i]: float(weights[i]) for i in np.flatnonzero(weights)}
        return (cls(by_stem, bias), held_out) if by_stem else None

    def score(self, bag: Mapping[str, float]) -> float:
        return self.bias + sum(self.weights.get(stem, 0.0) * value for stem, value in bag.items())

    def scores(self, batch: Batch) -> np.ndarray:
        return np.array([self.score(bag) if bag else np.nan for bag in map(self.features, batch.clips)])
