"""The concepts that a query names. A broad word fits no picture well, but its narrower concepts do."""

from functools import cache

import numpy as np

from detection.search.index import FrameIndex
from indexer import terms
from indexer.concepts import concept_scores, vocabulary

MAJORITY = 0.5  # of a frame's softmax over the vocabulary


def named_concepts(text: str) -> list[str]:
    """Those all of whose words are in the text, and those that are cases of it."""
    stems, cases = set(terms.content_stems(text)), _cases(text)
    return [vocabulary()[n].name for n, (name, _) in enumerate(_stems()) if name <= stems or n in cases]


def shown(index: FrameIndex, rows: np.ndarray, text: str) -> np.ndarray:
    """For each frame, whether cases of the text, such as "cooking in a kitchen" for "kitchen", describe it best."""
    if not (cases := _cases(text)):
        return np.zeros(len(rows), bool)
    return (concept_scores(index.vectors(rows))[:, cases] ** 2).sum(axis=1) >= MAJORITY


def _cases(text: str) -> list[int]:
    stems = set(terms.content_stems(text))
    return [n for n, (name, general) in enumerate(_stems()) if stems and (stems <= name or stems == general)]


@cache
def _stems() -> list[tuple[set[str], set[str]]]:
    """Of each concept's name and general name."""
    return [(set(terms.content_stems(c.name)) or {""}, set(terms.content_stems(c.general))) for c in vocabulary()]
