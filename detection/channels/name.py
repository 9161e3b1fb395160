"""The event's name and description, matched with the picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from detection.kit import EventKit
from detection.lesson import Lesson
from detection.search.text import frame_fit, text_vector, video_fit
from indexer.analysis import Analysis, Picture

DESCRIPTION_SHARE = 0.4  # however long it is, the name says more


def kit_vector(kit: EventKit) -> np.ndarray:
    """The (768,) unit vector of a name and its description."""
    vector = text_vector(kit.name)
    if kit.passages:
        described = np.mean([text_vector(passage) for passage in kit.passages], axis=0)
        vector = (1 - DESCRIPTION_SHARE) * vector + DESCRIPTION_SHARE * described
    return vector / np.linalg.norm(vector)


@dataclass(frozen=True, eq=False)
class NameChannel:
    vector: np.ndarray

    @classmethod
    def fit(cls, lesson: Lesson) -> tuple[Self, np.ndarray]:
        channel = cls(kit_vector(lesson.kit))
        return channel, channel.scores(lesson.clips)

    def frame_scores(self, picture: Picture) -> np.ndarray:
        return frame_fit(picture.vectors, self.vector)

    def scores(self, clips: Sequence[Analysis]) -> np.ndarray:
        return np.array([video_fit(self.frame_scores(c.picture)) if len(c.picture.times) else np.nan for c in clips])
