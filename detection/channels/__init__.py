"""A channel is one way of scoring clips. Fitting one may import scikit-learn; scoring with it never does."""

from typing import Protocol, Self

import numpy as np

from detection.batch import Batch
from detection.channels.actions import ActionChannel
from detection.channels.frames import FrameChannel
from detection.channels.keywords import KeywordChannel
from detection.channels.likeness import LikenessChannel
from detection.channels.linear import ConceptChannel, MotionChannel, SoundChannel, VectorChannel
from detection.channels.name import NameChannel
from detection.channels.screen_text import ScreenTextChannel
from detection.channels.sequences import HCRFChannel
from detection.channels.speech import SpeechChannel
from detection.lesson import Lesson


class Channel(Protocol):
    """A dataclass of arrays and JSON, which is all that is stored of it."""

    @classmethod
    def fit(cls, lesson: Lesson) -> tuple[Self, np.ndarray] | None:
        """The channel and its held-out score of each clip, or None if the lesson has nothing for it."""

    def scores(self, batch: Batch) -> np.ndarray:
        """(clips,) on any scale, higher for the event, and NaN where a clip lacks the channel."""


CHANNELS: dict[str, type[Channel]] = {
    "name": NameChannel,
    "keywords": KeywordChannel,
    "frames": FrameChannel,
    "likeness": LikenessChannel,
    "hcrf": HCRFChannel,
    "vectors": VectorChannel,
    "concepts": ConceptChannel,
    "motion": MotionChannel,
    "actions": ActionChannel,
    "sound": SoundChannel,
    "speech": SpeechChannel,
    "text": ScreenTextChannel,
}
ISOMER = ("vectors", "concepts", "motion", "actions", "sound", "speech", "text")
