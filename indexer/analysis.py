"""All that Recount knows of one video. Times are seconds on the player's clock, which starts at 0."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

VECTOR_SIZE = 768
CHANNELS = ("picture", "motion", "sound", "speech", "text")

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of the upright frame."""


class Word(NamedTuple):
    """One spoken word, with the punctuation that follows it."""

    start: float
    end: float
    text: str
    confidence: float


class Phrase(NamedTuple):
    """Lines of screen text that came and went together."""

    start: float
    end: float
    text: str
    confidence: float
    box: Box


@dataclass(frozen=True)
class Media:
    """What the file says of itself. A sound file has a width and height of 0."""

    duration: float
    width: int = 0
    height: int = 0
    frame_rate: str = ""  # an exact fraction, such as "30000/1001"
    timecode: str = ""
    date: str = ""  # when it was shot, in ISO 8601
    has_sound: bool = False


@dataclass(frozen=True, eq=False)
class Picture:
    """The shots, and the frames that stand for them.

    A long shot is split into pieces with one frame each. The frames, in order, are the sequence that detectors read.
    """

    shots: np.ndarray = field(default_factory=lambda: np.empty((0, 2)))  # start and end; they tile the video
    pieces: np.ndarray = field(default_factory=lambda: np.empty((0, 2)))  # start and end, one row a frame
    times: np.ndarray = field(default_factory=lambda: np.empty(0))  # when each frame was taken
    vectors: np.ndarray = field(default_factory=lambda: np.empty((0, VECTOR_SIZE), np.float16))  # unit length

    @cached_property
    def concepts(self) -> np.ndarray:
        """The shot concept sequence: (frames, concepts) scores in [0, 1], under today's vocabulary."""
        from indexer.concepts import concept_scores

        return concept_scores(self.vectors)


@dataclass(frozen=True, eq=False)
class Descriptors:
    """A bounded sample of a channel's local descriptors, from which Fisher vectors are made."""

    times: np.ndarray = field(default_factory=lambda: np.empty(0))
    values: np.ndarray = field(default_factory=lambda: np.empty((0, 0), np.float16))  # one row a time


@dataclass(frozen=True, eq=False)
class Analysis:
    """A channel is in `versions` once it has run. It is empty if it has not run, or found nothing."""

    fingerprint: str
    media: Media
    versions: dict[str, int] = field(default_factory=dict)
    picture: Picture = field(default_factory=Picture)
    motion: Descriptors = field(default_factory=Descriptors)
    sound: Descriptors = field(default_factory=Descriptors)
    speech: tuple[Word, ...] = ()
    text: tuple[Phrase, ...] = ()
    language: str = ""

    @cached_property
    def text_spans(self) -> np.ndarray:
        """(2, phrases) their starts and ends."""
        return np.array([[phrase.start for phrase in self.text], [phrase.end for phrase in self.text]])
