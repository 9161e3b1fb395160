"""What to call a segment (ISOMER 4.1.1): concept ranking, mapping, the whitelist, and a limit for each kind."""

from collections import Counter
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from indexer.concepts import vocabulary

MOST_OF_A_KIND = {"action": 1, "object": 2, "scene": 1}
"""The paper's limits, in the order in which the names are read."""
PRESENT = 0.2
"""The share of a frame's softmax that a general name needs, summed over its concepts, to count as in the picture."""
SPECIFIC = 0.7
"""The part of that share that one concept needs to be called by its own name."""


class Name(NamedTuple):
    concept: int  # its place in the vocabulary
    shown: str
    confidence: float


@cache
def _families() -> np.ndarray:
    """(concepts,) numbers, equal for the concepts that have the same general name."""
    return np.unique([concept.general for concept in vocabulary()], return_inverse=True)[1]


def present(response: np.ndarray) -> list[Name]:
    """What one frame's (concepts,) response shows, the surest first. The event has no say in this."""
    shares, families = response**2, _families()
    family_shares = np.bincount(families, shares)
    names = []
    for family in np.flatnonzero(family_shares >= PRESENT):
        best = int(np.argmax(shares * (families == family)))
        concept, share = vocabulary()[best], float(family_shares[family])
        specific = shares[best] >= SPECIFIC * share
        names.append(Name(best, concept.name, float(shares[best])) if specific else Name(best, concept.general, share))
    return sorted(names, key=lambda name: -name.confidence)


def select(names: list[Name], relevance: np.ndarray, whitelist: Mapping[str, bool] | None) -> list[Name]:
    """The whitelisted names of highest (concepts,) `relevance`, within the limit for each kind.

    With no whitelist, all may be named. If none is on it, the surest that is not banned still says what is shown.
    """
    concepts = vocabulary()
    if whitelist is not None:
        listed = [name for name in names if whitelist.get(concepts[name.concept].name)]
        names = listed or [name for name in names if concepts[name.concept].name not in whitelist][:1]
    room = Counter(MOST_OF_A_KIND)
    chosen = []
    for name in sorted(names, key=lambda name: -relevance[name.concept]):
        room[concepts[name.concept].kind] -= 1
        if room[concepts[name.concept].kind] >= 0:
            chosen.append(name)
    return sorted(chosen, key=lambda name: list(MOST_OF_A_KIND).index(concepts[name.concept].kind))
