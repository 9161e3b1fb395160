"""What to call a segment (ISOMER 4.1.1): concept ranking, mapping, the whitelist, and a limit for each kind.

All of it reads (concepts,) shares of the softmax over the vocabulary, which the event has no say in.
"""

import math
from collections import Counter
from collections.abc import Collection
from functools import cache
from typing import NamedTuple

import numpy as np

from indexer.concepts import vocabulary

MOST_OF_A_KIND = {"action": 1, "object": 2, "scene": 1}
"""The paper's limits, in the order in which the names are read."""
PRESENT = 0.25
"""The share that the concepts with one general name need together, to count as in the picture."""
PRESENT_IF_LISTED = 0.08
"""Enough for the whitelist, which has already ruled out most of the mistakes that could be made."""
SPECIFIC = 0.5
"""The part of its general name's share that a concept needs, to be called by its own."""
GENRES = ("footage", "television programme", "filmed drama")
GUESSWORK = 0.2
"""A still frame only hints at what is being done, or at the kind of film it is from. Those need this much more."""


class Name(NamedTuple):
    concept: int  # its place in the vocabulary
    shown: str
    confidence: float  # on the scale of a concept's response


class _Columns(NamedTuple):
    family: np.ndarray  # equal for the concepts that have the same general name
    doubt: np.ndarray  # (families,)
    is_object: np.ndarray


@cache
def _columns() -> _Columns:
    _, kinds, generals = map(np.array, zip(*vocabulary(), strict=True))
    names, firsts, families = np.unique(generals, return_index=True, return_inverse=True)
    return _Columns(families, GUESSWORK * ((kinds[firsts] == "action") | np.isin(names, GENRES)), kinds == "object")


def present(shares: np.ndarray, least: float = PRESENT) -> list[Name]:
    """What the picture shows, the surest first. Rivals such as a wolf and a fox give way to their general name."""
    families, doubt, _ = _columns()
    totals, needed = np.bincount(families, shares), least + doubt
    names = []
    for family in sorted(np.flatnonzero(totals >= needed), key=lambda family: needed[family] - totals[family]):
        best = int(np.argmax(shares * (families == family)))
        specific = shares[best] >= max(needed[family], SPECIFIC * totals[family])
        concept, share = vocabulary()[best], shares[best] if specific else totals[family]
        names.append(Name(best, concept.name if specific else concept.general, min(1.0, math.sqrt(share))))
    return names


def describe(
    shares: np.ndarray, relevance: np.ndarray, whitelist: Collection[str], banned: Collection[str]
) -> list[Name]:
    """The whitelisted concepts that are in the picture or, if none is, the surest thing that is not banned."""
    concepts = vocabulary()
    if listed := [name for name in present(shares, PRESENT_IF_LISTED) if concepts[name.concept].name in whitelist]:
        return most_relevant(listed, relevance)
    return [name for name in present(shares) or _plain_objects(shares) if concepts[name.concept].name not in banned][:1]


def most_relevant(names: list[Name], relevance: np.ndarray) -> list[Name]:
    """Those of highest (concepts,) `relevance`, within the limit for each kind."""
    concepts, room = vocabulary(), Counter(MOST_OF_A_KIND)
    chosen = []
    for name in sorted(names, key=lambda name: -relevance[name.concept]):
        room[concepts[name.concept].kind] -= 1
        if room[concepts[name.concept].kind] >= 0:
            chosen.append(name)
    return sorted(chosen, key=lambda name: list(MOST_OF_A_KIND).index(concepts[name.concept].kind))


def _plain_objects(shares: np.ndarray) -> list[Name]:
    """Where no concept stands out, the objects alone may still agree on a general name, such as "person"."""
    objects = shares * _columns().is_object
    found = present(objects / max(objects.sum(), 1e-30))
    return [name._replace(shown=vocabulary()[name.concept].general) for name in found]
