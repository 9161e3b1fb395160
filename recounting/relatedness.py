"""Which concepts belong to an event or a query, judged by its words alone."""

from functools import cache

import numpy as np

from detection.search.text import text_axis
from indexer.concepts import concept_vectors, vocabulary

MOST_RELATED = 10
RELATED = 0.3
"""The nearest concepts to words that describe nothing visible reach about 0.25."""
SHARE_OF_NEAREST = 0.6
"""Beside a concept that is the event itself, its neighbours are other events: a wedding is no birthday party."""


@cache
def _own_lengths() -> np.ndarray:
    """Of what each concept has besides the text axis."""
    return np.sqrt(1 - (concept_vectors() @ text_axis()) ** 2)


def relatedness_to(vector: np.ndarray) -> np.ndarray:
    """(concepts,) cosines with a (768,) vector, once the direction that all texts share is taken out of both."""
    own = (vector - text_axis() * (text_axis() @ vector)).astype(np.float32)
    return concept_vectors() @ own / (_own_lengths() * np.linalg.norm(own))


def related_concepts(relatedness: np.ndarray) -> list[str]:
    nearest = np.argpartition(-relatedness, MOST_RELATED)[:MOST_RELATED]
    least = max(RELATED, SHARE_OF_NEAREST * relatedness.max())
    return [vocabulary()[n].name for n in nearest if relatedness[n] >= least]
