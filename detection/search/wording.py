"""How well the words that are said, shown or typed in videos match those of a query."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from detection.search.tokens import KINDS, term_hash
from indexer import terms

WINDOW = 30.0  # seconds: words further apart than this are not about one thing
SURE = 0.5  # a word recognised with this confidence counts in full
ONE_WORD = 0.7  # the score of a query's only word: a hit, but behind a picture that plainly shows the thing
COVERAGE_POWER = 3  # two words in three, or one in two, are not a hit


class Matches(NamedTuple):
    """One row for each stretch of a video in which some of the words occur."""

    videos: np.ndarray
    kinds: np.ndarray
    times: np.ndarray
    scores: np.ndarray


def keywords(text: str) -> list[str]:
    """The stems to look for. Stop words count only where there is nothing else."""
    return list(dict.fromkeys(terms.content_stems(text) or terms.stems(text)))


def rarity(frequency: int, videos: int) -> float:
    """The weight of a word that occurs in `frequency` of the videos, from near 0 for all to 1 for one or none."""
    return math.log1p(max(videos, 1) / max(frequency, 1)) / math.log1p(max(videos, 1))


def match(tokens: np.ndarray, videos: np.ndarray, weights: Mapping[str, float]) -> Matches:
    """Scores windows by the share of the stems' weight that they hold. `videos` numbers each token's video.

    score = share ^ COVERAGE_POWER * (1 - (1 - ONE_WORD) ^ sqrt(evidence)), where evidence counts the stems found,
    and their repeats a little.
    """
    hashes = np.array([term_hash(stem) for stem in weights], np.uint32)
    found = np.flatnonzero(np.isin(tokens["stem"], hashes))
    # Each word goes into two windows that overlap by half, so that no edge parts words that are close.
    shifts = np.repeat([0, 1], len(found))
    mentions, owners = np.tile(tokens[found], 2), np.tile(videos[found], 2)
    windows = 2 * (mentions["time"] / WINDOW + shifts / 2).astype(np.int64) + shifts
    keys = (owners * len(KINDS) + mentions["kind"]) << 32 | windows
    _, firsts, groups, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    held = np.zeros((len(firsts), len(hashes)))
    which = np.nonzero(mentions["stem"][:, None] == hashes)
    np.maximum.at(held, (groups[which[0]], which[1]), np.minimum(mentions["confidence"][which[0]] / SURE, 1.0))
    share = held @ np.fromiter(weights.values(), float) / (sum(weights.values()) or 1)
    distinct = np.maximum((held > 0).sum(axis=1), 1)
    scores = share**COVERAGE_POWER * (1 - (1 - ONE_WORD) ** np.sqrt(distinct + np.log(counts / distinct)))
    return Matches(owners[firsts], mentions["kind"][firsts], mentions["time"][firsts], scores)


def find_phrase(tokens: np.ndarray, text: str, stemmed: bool = False) -> np.ndarray:
    """The positions at which the words of `text`, or their stems, stand in a row."""
    column = np.ascontiguousarray(tokens["stem" if stemmed else "word"])
    first, *rest = map(term_hash, terms.stems(text) if stemmed else terms.words(text))
    positions = np.flatnonzero(column == first)
    for offset, term in enumerate(rest, 1):
        positions = positions[column.take(positions + offset, mode="clip") == term]
    return positions
