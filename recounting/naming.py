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
GENRES = ("footage", "television programme", "filmed drama", "video game")
SAYS_NOTHING, SAYS_LITTLE = "footage", "person"


class Bar(NamedTuple):
    """The shares from which something counts as in the picture."""

    general: float  # of all the concepts that have one general name
    own: float  # of one concept, to be called by its own name


ALONE = {"thing": Bar(0.25, 0.5), "person": Bar(0.25, 0.5), "action": Bar(0.45, 0.5), "genre": Bar(0.45, 0.5)}
"""A still frame only hints at what is being done, or at the kind of film that it is from."""
LISTED = {"thing": Bar(0.1, 0.1), "person": Bar(0.25, 0.4), "action": Bar(0.28, 0.35), "genre": Bar(0.3, 0.5)}
"""The whitelist rules out most mistakes. It is less help with roles and genres: a referee is just a man on a pitch."""
WITHIN_A_KIND = 0.2
"""Where nothing stands out, the objects alone, or the scenes, may still agree this far on a general name."""


class Name(NamedTuple):
    concept: int  # its place in the vocabulary
    shown: str
    confidence: float  # on the scale of a concept's response


class _Families(NamedTuple):
    """The concepts that have the same kind and general name."""

    of_concept: np.ndarray  # (concepts,) numbers
    kinds: np.ndarray  # (families,)
    alone: np.ndarray  # (families, 2) bars
    listed: np.ndarray


@cache
def _families() -> _Families:
    _, kinds, generals = map(np.array, zip(*vocabulary(), strict=True))
    _, firsts, numbers = np.unique(np.char.add(kinds, generals), return_index=True, return_inverse=True)
    tests = [kinds[firsts] == "action", np.isin(generals[firsts], GENRES), generals[firsts] == "person"]
    sorts = np.select(tests, ["action", "genre", "person"], "thing")
    alone, listed = (np.array([bars[sort] for sort in sorts]) for bars in (ALONE, LISTED))
    return _Families(numbers, kinds[firsts], alone, listed)


def present(shares: np.ndarray, listed: bool = False) -> list[Name]:
    """What the picture shows, the surest first. Rivals such as a wolf and a fox give way to their general name."""
    return _names(shares, _families().listed if listed else _families().alone)


def describe(
    shares: np.ndarray, relevance: np.ndarray, whitelist: Collection[str], banned: Collection[str]
) -> list[Name]:
    """The whitelisted concepts that are in the picture or, if none is, the surest thing that is not banned."""
    concepts = vocabulary()
    telling = (name for name in present(shares, listed=True) if name.shown != SAYS_LITTLE)
    if listed := [name for name in telling if concepts[name.concept].name in whitelist]:
        return most_relevant(listed, relevance)
    names = present(shares) or _within("object", shares) or _within("scene", shares)
    names.sort(key=lambda name: name.shown == SAYS_LITTLE)
    return [name for name in names if concepts[name.concept].name not in banned][:1]


def most_relevant(names: list[Name], relevance: np.ndarray) -> list[Name]:
    """Those of highest (concepts,) `relevance`, within the limit for each kind."""
    concepts, room = vocabulary(), Counter(MOST_OF_A_KIND)
    chosen = []
    for name in sorted(names, key=lambda name: -relevance[name.concept]):
        room[concepts[name.concept].kind] -= 1
        if room[concepts[name.concept].kind] >= 0:
            chosen.append(name)
    return sorted(chosen, key=lambda name: list(MOST_OF_A_KIND).index(concepts[name.concept].kind))


def _names(shares: np.ndarray, bars: np.ndarray) -> list[Name]:
    families = _families().of_concept
    totals = np.bincount(families, shares)
    margins = totals - bars[:, 0]
    names = []
    for family in sorted(np.flatnonzero(margins >= 0), key=lambda family: -margins[family]):
        best = int(np.argmax(shares * (families == family)))
        concept, is_clear = vocabulary()[best], shares[best] >= max(bars[family, 1], totals[family] / 2)
        shown, share = (concept.name, shares[best]) if is_clear else (concept.general, totals[family])
        names.append(Name(best, shown, min(1.0, math.sqrt(share))))
    return [name for name in names if name.shown != SAYS_NOTHING]


def _within(kind: str, shares: np.ndarray) -> list[Name]:
    families = _families()
    kept = shares * (families.kinds == kind)[families.of_concept]
    return _names(kept / max(kept.sum(), 1e-30), np.broadcast_to(Bar(WITHIN_A_KIND, math.inf), families.alone.shape))
