"""The bagged HCRF as a channel: shot concept sequences, with the event's name as one more concept."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from detection.batch import Batch
from detection.channels.name import NameChannel
from detection.lesson import Lesson
from detection.vocabulary import known_concepts

if TYPE_CHECKING:
    from detection.hcrf.model import FittedHCRF

ITERATIONS = 20
NAME_SCALE = 0.06  # brings the name's log odds to the range of a concept's score


@dataclass(frozen=True, eq=False)
class HCRFChannel:
    concepts: list[str]
    name: NameChannel
    arrays: dict[str, np.ndarray]

    @classmethod
    def fit(cls, lesson: Lesson) -> tuple[Self, np.ndarray] | None:
        batch, seen = lesson.batch, lesson.batch.seen
        if not lesson.teaches(seen):
            return None
        from detection.hcrf.estimators import BaggedHCRF

        untrained = cls(lesson.concepts, NameChannel(*lesson.guide.probe), {})
        sequences = list(compress(batch.split(untrained.shots(batch)), seen))
        guidance = list(compress(batch.split(lesson.guide.focus(batch)), seen))
        y, name_column = lesson.y[seen], -1 if lesson.guide.trust > 0.5 else None

        def learn(rows: np.ndarray) -> "FittedHCRF":
            bag = BaggedHCRF(max_iter=ITERATIONS, random_state=lesson.seed)
            return bag.fit(
                [sequences[row] for row in rows], y[rows], [guidance[row] for row in rows], name_column
            ).model_

        model, held_out = lesson.cross_validate(
            seen, learn, lambda model, rows: model.log_odds([sequences[row] for row in rows])
        )
        return cls(untrained.concepts, untrained.name, model.to_arrays()), held_out

    @cached_property
    def model(self) -> "FittedHCRF":
        """Made on first use, since it loads Numba."""
        from detection.hcrf.model import FittedHCRF

        return FittedHCRF.from_arrays(self.arrays)

    def shots(self, batch: Batch) -> np.ndarray:
        """(frames, concepts + 1)."""
        return np.column_stack(
            [known_concepts(batch.concepts, self.concepts), NAME_SCALE * self.name.frame_scores(batch)]
        )

    def scores(self, batch: Batch) -> np.ndarray:
        return np.where(batch.seen, self.model.log_odds(batch.split(self.shots(batch))), np.nan)

    def states(self, lesson: Lesson) -> list[dict[str, Any]]:
        """Table 5, with example shots from the positives as [fingerprint, time]."""
        from detection.hcrf.states import describe_states

        shown = Batch(list(compress(lesson.batch.clips, lesson.y & lesson.tests)))
        sequences = {str(row): shots for row, shots in enumerate(shown.split(self.shots(shown)))}

        def place(row: str, frame: int) -> list:
            clip = shown.clips[int(row)]
            return [clip.fingerprint, float(clip.picture.times[frame])]

        return [
            {**state, "examples": [place(*example) for example in state["examples"]]}
            for state in describe_states(self.model, [*self.concepts, lesson.kit.name], sequences)
        ]
