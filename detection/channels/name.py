"""The event's name and description, matched with the picture as a text search matches them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from detection.batch import Batch
from detection.lesson import Lesson
from detection.search.probe import Probe


@dataclass(frozen=True, eq=False)
class NameChannel:
    """The fields of a `Probe`. Its scores are log odds."""

    vector: np.ndarray
    hub_weight: float
    bias: float

    @classmethod
    def fit(cls, lesson: Lesson) -> tuple[Self, np.ndarray]:
        channel = cls(*lesson.guide.probe)
        return channel, channel.scores(lesson.batch)

    def frame_scores(self, batch: Batch) -> np.ndarray:
        return batch.log_odds(Probe(self.vector, self.hub_weight, self.bias))

    def scores(self, batch: Batch) -> np.ndarray:
        return batch.by_clip(batch.pooling.pool(self.frame_scores(batch)))
