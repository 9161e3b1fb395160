"""ISOMER's channels that make one vector of a clip and give it to an SVM (isomer.txt 3.1.1 to 3.1.3)."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from detection.batch import Batch
from detection.channels.svm import fit_linear
from detection.fisher import Codebook
from detection.lesson import Lesson
from detection.vocabulary import concept_names, known_concepts

CHI_SQUARED_STEP = 0.5  # the best for two samples of the kernel's spectrum


@dataclass(frozen=True, eq=False)
class Linear:
    weights: np.ndarray
    bias: float

    def features(self, batch: Batch) -> np.ndarray:
        """(clips, features), with a row of NaN where a clip lacks the channel."""
        raise NotImplementedError

    def scores(self, batch: Batch) -> np.ndarray:
        return self.features(batch) @ self.weights + self.bias

    @classmethod
    def _fit(cls, lesson: Lesson, *settings: object) -> tuple[Self, np.ndarray] | None:
        untrained = cls(np.empty(0), 0.0, *settings)
        if lesson.y.any() and (fitted := fit_linear(lesson, untrained.features(lesson.batch))):
            weights, bias, held_out = fitted
            return cls(weights, bias, *settings), held_out
        return None


@dataclass(frozen=True, eq=False)
class VectorChannel(Linear):
    """The mean frame vector, with a linear SVM."""

    @classmethod
    def fit(cls, lesson: Lesson) -> tuple[Self, np.ndarray] | None:
        return cls._fit(lesson)

    def features(self, batch: Batch) -> np.ndarray:
        return batch.mean_vectors


@dataclass(frozen=True, eq=False)
class ConceptChannel(Linear):
    """Each concept's highest score, with a chi-squared SVM."""

    concepts: list[str]

    @classmethod
    def fit(cls, lesson: Lesson) -> tuple[Self, np.ndarray] | None:
        return cls._fit(lesson, concept_names())

    def features(self, batch: Batch) -> np.ndarray:
        def mapped() -> np.ndarray:
            return chi_squared_map(known_concepts(batch.pooled(np.max, batch.concepts), self.concepts))

        return batch.shared(tuple(self.concepts), mapped)


def chi_squared_map(x: np.ndarray) -> np.ndarray:
    """Vedaldi and Zisserman's map: map(x) . map(y) is close to the kernel sum(2 x y / (x + y)).

    With it the SVM is one vector, where the kernel itself would compare every clip with every support vector.
    """
    root, phase = np.sqrt(CHI_SQUARED_STEP * x), CHI_SQUARED_STEP * np.log(np.maximum(x, 1e-12))
    wave = root * float(np.sqrt(2 / np.cosh(np.pi * CHI_SQUARED_STEP)))
    return np.concatenate([root, wave * np.cos(phase), wave * np.sin(phase)], axis=-1)


@dataclass(frozen=True, eq=False)
class FisherChannel(Linear):
    """The Fisher vector of a clip's descriptors, with a linear SVM."""

    codebook: Codebook
    source: ClassVar[str]

    @classmethod
    def fit(cls, lesson: Lesson) -> tuple[Self, np.ndarray] | None:
        return cls._fit(lesson, lesson.codebooks[cls.source]) if cls.source in lesson.codebooks else None

    def features(self, batch: Batch) -> np.ndarray:
        def encoded() -> np.ndarray:
            return np.array([self.codebook.encode(getattr(clip, self.source).values) for clip in batch.clips])

        return batch.shared((self.source, self.codebook.means.tobytes()), encoded)


class MotionChannel(FisherChannel):
    source = "motion"


class SoundChannel(FisherChannel):
    source = "sound"
