"""The event kit's keywords, heard or read in a clip. This is how words count before there are examples."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from detection.batch import Batch
from detection.kit import EventKit, stems_in
from detection.lesson import Lesson
from indexer.analysis import Analysis

WHOLE_NAME = 4.0  # as a z-score: enough for a hit, unless the picture speaks against it
WHOLE_DESCRIPTION = 2.5


@dataclass(frozen=True, eq=False)
class KeywordChannel:
    """Its scores are added to the fused z-score. A clip without a keyword lacks the channel: silence proves nothing."""

    weights: dict[str, float]  # the kit's TF-IDF profile
    named: list[str]

    @classmethod
    def of(cls, kit: EventKit, library: Iterable[Analysis]) -> Self:
        return cls(kit.profile(map(stems_in, library)), kit.named)

    @classmethod
    def fit(cls, lesson: Lesson) -> tuple[Self, np.ndarray] | None:
        channel = cls.of(lesson.kit, [*lesson.batch.clips, *lesson.library])
        return (channel, channel.scores(lesson.batch)) if channel.weights else None

    def scores(self, batch: Batch) -> np.ndarray:
        return np.array([self._score(stems_in(clip) & self.weights.keys()) or np.nan for clip in batch.clips])

    def _score(self, found: set[str]) -> float:
        """Squares, so that half a name is a weak sign, and so are many common words."""
        name = len(found.intersection(self.named)) / max(len(self.named), 1)
        description = math.fsum(self.weights[stem] ** 2 for stem in found.difference(self.named))
        return WHOLE_NAME * name**2 - WHOLE_DESCRIPTION * math.expm1(-description)
