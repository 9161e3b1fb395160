"""Concept scores as a detector knew them when it was trained, whatever the vocabulary has become since."""

import numpy as np

from indexer import concepts


def concept_names() -> list[str]:
    return [concept.name for concept in concepts.vocabulary()]


def known_concepts(scores: np.ndarray, names: list[str]) -> np.ndarray:
    """These concepts' columns of scores under today's vocabulary. One that the vocabulary has lost scores 0."""
    return realigned(scores, concept_names(), names)


def realigned(values: np.ndarray, names: list[str], wanted: list[str]) -> np.ndarray:
    """Values with a last axis of `names`, along `wanted` instead. A concept that they lack gets 0."""
    column_of = {name: column for column, name in enumerate(names)}
    columns = np.array([column_of.get(name, -1) for name in wanted])
    taken = values.take(columns, axis=-1)
    taken[..., columns < 0] = 0
    return taken
