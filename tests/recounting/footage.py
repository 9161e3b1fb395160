"""Made-up analyses whose frames leave no doubt of the concept that they show."""

from functools import cache

import numpy as np

from detection.vocabulary import concept_names
from indexer.concepts import concept_vectors
from tests.analyses import Footage, unit


class ClearFootage(Footage):
    """A subject such as "a dog" stands out from its kin, such as "puppy" and "walking a dog"."""

    def _frames(self, subjects):
        return unit(super()._frames(subjects) + [0.3 * self._telltale(subject) for subject in subjects]).astype(
            np.float16
        )

    @staticmethod
    @cache
    def _telltale(subject):
        vectors, name = concept_vectors(), str(subject).split(maxsplit=1)[-1]
        if name not in concept_names():
            return np.zeros_like(vectors[0])
        own = vectors[concept_names().index(name)]
        return 0.8 * own + unit(own - vectors[np.argsort(-vectors @ own)[1:30]].mean(axis=0))
