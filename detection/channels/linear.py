"""ISOMER's channels that make one vector of a clip and give it to an SVM (isomer.txt 3.1.1 to 3.1.3)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from detection.channels.svm import fit_linear
from detection.fisher import Codebook
from detection.lesson import Lesson
from detection.vocabulary import concept_names, known_concepts
from indexer.analysis import Analysis

CHI_SQUARED_STEP = 0.5  # the best for two samples of the kernel's spectrum


@dataclass(frozen=True, eq=False)
class Linear:
    weights: np.ndarray
    bias: float

    def features(self, clip: Analysis) -> np.ndarray | None:
        raise NotImplementedError

    def scores(self, clips: Sequence[Analysis]) -> np.ndarray:
        return np.array(
            [np.nan if x is None else x @ self.weights + self.bias for x in map(self.features, clips)], float
        )

    @classmethod
    def _fit(cls, lesson: Lesson, *settings: object) -> tuple[Self, np.ndarray] | None:
        if not lesson.y.any():
            return None
        untrained = cls(np.empty(0), 0.0, *settings)
        if fitted := fit_linear(lesson, [untrained.features(clip) for clip in lesson.clips]):
            weights, bias, held_out = fitted
            return cls(weights, bias, *settings), held_out
        return None


@dataclass(frozen=True, eq=False)
class VectorChannel(Linear):
    """The mean frame vector, with a linear SVM."""

    @classmethod
    def fit(cls, lesson: Lesson) -> tuple[Self, np.ndarray] | None:
        return cls._fit(lesson)

    def features(self, clip: Analysis) -> np.ndarray | None:
        if not len(clip.picture.times):
            return None
        mean = clip.picture.vectors.mean(axis=0, dtype=np.float32)
        return mean / np.linalg.norm(mean)


@dataclass(frozen=True, eq=False)
class ConceptChannel(Linear):
    """Each concept's highest score, with a chi-squared SVM."""

    concepts: list[str]

    @classmethod
    def fit(cls, lesson: Lesson) -> tuple[Self, np.ndarray] | None:
        return cls._fit(lesson, concept_names())

    def features(self, clip: Analysis) -> np.ndarray | None:
        picture = clip.picture
        return chi_squared_map(known_concepts(picture, self.concepts).max(axis=0)) if len(picture.times) else None


def chi_squared_map(x: np.ndarray) -> np.ndarray:
    """Vedaldi and Zisserman's map: map(x) . map(y) is close to the kernel sum(2 x y / (x + y)).

    With it the SVM is one vector, where the kernel itself would compare every clip with every support vector.
    """
    root, phase = np.sqrt(CHI_SQUARED_STEP * x), CHI_SQUARED_STEP * np.log(np.maximum(x, 1e-12))
    wave = root * float(np.sqrt(2 / np.cosh(np.pi * CHI_SQUARED_STEP)))
    return np.concatenate([root, wave * np.cos(phase), wave * np.sin(phase)])


@dataclass(frozen=True, eq=False)
class FisherChannel(Linear):
    """The Fisher vector of a clip's descriptors, with a linear SVM."""

    codebook: Codebook
    source: ClassVar[str]

    @classmethod
    def fit(cls, lesson: Lesson) -> tuple[Self, np.ndarray] | None:
        return cls._fit(lesson, lesson.codebooks[cls.source]) if cls.source in lesson.codebooks else None

    def features(self, clip: Analysis) -> np.ndarray | None:
        return self.codebook.vector(getattr(clip, self.source))


class MotionChannel(FisherChannel):
    source = "motion"


class SoundChannel(FisherChannel):
    source = "sound"
