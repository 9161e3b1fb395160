"""Concept scores as a detector knew them when it was trained, whatever the vocabulary has become since."""

from functools import lru_cache

import numpy as np

from indexer import concepts
from indexer.analysis import Picture


def concept_names() -> list[str]:
    return [concept.name for concept in concepts.vocabulary()]


def known_concepts(picture: Picture, names: list[str]) -> np.ndarray:
    """(frames, len(names)) scores of these concepts. One that the vocabulary has lost scores 0."""
    columns = _columns(tuple(names), concepts.VERSION)
    return picture.concepts[:, columns] * (columns >= 0)


@lru_cache(maxsize=64)
def _columns(names: tuple[str, ...], _vocabulary_version: str) -> np.ndarray:
    column_of = {name: column for column, name in enumerate(concept_names())}
    return np.array([column_of.get(name, -1) for name in names])
