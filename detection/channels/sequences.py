"""The bagged HCRF as a channel: shot concept sequences, with the event's name as one more concept."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from detection.channels.name import NameChannel, kit_vector
from detection.lesson import Lesson
from detection.vocabulary import concept_names, known_concepts
from indexer.analysis import Analysis, Picture

if TYPE_CHECKING:
    from detection.hcrf.model import FittedHCRF

ITERATIONS = 25
NAME_SCALE = 5.0  # brings the name's fit to the range of a concept's score


@dataclass(frozen=True, eq=False)
class HCRFChannel:
    concepts: list[str]
    name: NameChannel
    arrays: dict[str, np.ndarray]

    @classmethod
    def fit(cls, lesson: Lesson) -> tuple[Self, np.ndarray] | None:
        if not lesson.teaches(lesson.seen):
            return None
        from detection.hcrf.estimators import BaggedHCRF

        untrained = cls(concept_names(), NameChannel(kit_vector(lesson.kit)), {})
        sequences = [untrained.sequence(clip.picture) for clip in lesson.clips if len(clip.picture.times)]
        y, marked = lesson.y[lesson.seen], ~lesson.tests[lesson.seen]

        def learn(rows: np.ndarray) -> "FittedHCRF":
            guidance = [np.ones(len(sequences[row])) if marked[row] else None for row in rows]
            bag = BaggedHCRF(max_iter=ITERATIONS, random_state=lesson.seed)
            return bag.fit([sequences[row] for row in rows], y[rows], guidance, name_column=-1).model_

        model, held_out = lesson.cross_validate(
            lesson.seen, learn, lambda model, rows: model.log_odds([sequences[row] for row in rows])
        )
        return cls(untrained.concepts, untrained.name, model.to_arrays()), held_out

    @cached_property
    def model(self) -> "FittedHCRF":
        """Made on first use, since it loads Numba."""
        from detection.hcrf.model import FittedHCRF

        return FittedHCRF.from_arrays(self.arrays)

    def sequence(self, picture: Picture) -> np.ndarray:
        """(frames, concepts + 1)."""
        return np.column_stack([known_concepts(picture, self.concepts), NAME_SCALE * self.name.frame_scores(picture)])

    def scores(self, clips: Sequence[Analysis]) -> np.ndarray:
        odds = self.model.log_odds(self.sequence(clip.picture) for clip in clips)
        return np.where([len(clip.picture.times) > 0 for clip in clips], odds, np.nan)

    def states(self, lesson: Lesson) -> list[dict[str, Any]]:
        """Table 5, with example shots from the positives as [fingerprint, time]."""
        from detection.hcrf.states import describe_states

        clips = {str(row): lesson.clips[row] for row in np.flatnonzero(lesson.y & lesson.tests)}
        sequences = {key: self.sequence(clip.picture) for key, clip in clips.items()}
        return [
            {
                **state,
                "examples": [
                    [clips[key].fingerprint, float(clips[key].picture.times[frame])] for key, frame in state["examples"]
                ],
            }
            for state in describe_states(self.model, [*self.concepts, lesson.kit.name], sequences)
        ]
