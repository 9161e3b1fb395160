"""The concepts that are cases of a query. A broad word fits no picture well, but its narrower concepts do."""

from functools import cache

import numpy as np

from detection.search.index import FrameIndex
from indexer import terms
from indexer.concepts import concept_scores, vocabulary

MAJORITY = 0.5  # of a frame's softmax over the vocabulary


def cases_of(text: str) -> list[str]:
    """The concepts whose names hold all of the text's words, or whose general name it is."""
    return [vocabulary()[n].name for n in _cases(text)]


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
    return [(set(terms.content_stems(c.name)), set(terms.content_stems(c.general))) for c in vocabulary()]
