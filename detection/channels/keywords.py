"""The event kit's keywords, heard or read in a clip. This is how words count before there are examples."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from detection.lesson import Lesson
from indexer.analysis import Analysis
from indexer.terms import content_stems

WHOLE_NAME = 3.5  # as a z-score: enough for a hit, unless the picture speaks against it
WHOLE_DESCRIPTION = 2.5


@dataclass(frozen=True, eq=False)
class KeywordChannel:
    """Its scores are z-scores already. A clip without a keyword lacks the channel: silence proves nothing."""

    weights: dict[str, float]

    @classmethod
    def fit(cls, lesson: Lesson) -> tuple[Self, np.ndarray] | None:
        named = set(content_stems(lesson.kit.name))
        described = {stem: weight for stem, weight in lesson.kit.keywords.items() if stem not in named}
        total = max(sum(described.values()), WHOLE_DESCRIPTION)
        channel = cls(
            {stem: WHOLE_DESCRIPTION * weight / total for stem, weight in described.items()}
            | {stem: WHOLE_NAME / len(named) for stem in sorted(named)}
        )
        return (channel, channel.scores(lesson.clips)) if channel.weights else None

    def scores(self, clips: Sequence[Analysis]) -> np.ndarray:
        found = (set(content_stems(" ".join(part.text for part in (*clip.speech, *clip.text)))) for clip in clips)
        return np.array(
            [sum(self.weights[stem] for stem in sorted(stems & self.weights.keys())) or np.nan for stems in found]
        )
