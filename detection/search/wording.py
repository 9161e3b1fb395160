"""How well the words that are said, shown or typed in videos match those of a query."""

import math
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from detection.search.index import FrameIndex
from detection.search.tokens import KINDS, term_hash
from indexer import terms

WINDOW = 30.0  # seconds: words further apart than this are not about one thing
SURE = 0.5  # a word recognised with this confidence counts in full
ONE_WORD = 0.7  # the score of a query's only word: a hit, but behind a picture that plainly shows the thing
PHRASE = 0.6  # a video that holds the quoted words is a hit, and the rest of the query orders such hits
COVERAGE_POWER = 3  # two words in three, or one in two, are not a hit


class Matches(NamedTuple):
    """One row for each stretch of a video in which some of the words occur."""

    videos: np.ndarray  # positions among the places that were asked about
    kinds: np.ndarray
    times: np.ndarray
    scores: np.ndarray


def keywords(text: str) -> list[str]:
    """The stems to look for. Stop words count only where there is nothing else."""
    return list(dict.fromkeys(terms.content_stems(text) or terms.stems(text)))


def rarity(frequency: int, videos: int) -> float:
    """The weight of a word that occurs in `frequency` of the videos, from near 0 for all to 1 for one or none."""
    return math.log1p(max(videos, 1) / max(frequency, 1)) / math.log1p(max(videos, 1))


def match(
    index: FrameIndex, places: np.ndarray, weights: Mapping[str, float], kinds: Collection[str] = KINDS
) -> Matches:
    """Scores windows by the share of the stems' weight that they hold.

    score = share ^ COVERAGE_POWER * (1 - (1 - ONE_WORD) ^ sqrt(evidence)), where evidence counts the stems found,
    and their repeats a little.
    """
    hashes = np.array([term_hash(stem) for stem in weights], np.uint32)
    tokens, videos = _of_kinds(index, *index.mentions(places, weights), kinds)
    # Each word goes into two windows that overlap by half, so that no edge parts words that are close.
    shifts = np.repeat([0, 1], len(tokens))
    mentions, owners = np.tile(tokens, 2), np.tile(videos, 2)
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


def find_phrase(
    index: FrameIndex, places: np.ndarray, text: str, kinds: Collection[str] = KINDS, stemmed: bool = False
) -> Matches:
    """Where the words of `text`, or their stems, stand in a row."""
    rows, videos = index.mentions(places, terms.stems(text)[:1])
    column = index.tables["tokens"]["stem" if stemmed else "word"]
    for offset, term in enumerate(terms.stems(text) if stemmed else terms.words(text)):
        follows = column[rows + offset] == term_hash(term)  # every passage ends in a break, which nothing matches
        rows, videos = rows[follows], videos[follows]
    tokens, videos = _of_kinds(index, rows, videos, kinds)
    return Matches(videos, tokens["kind"], tokens["time"], np.full(len(tokens), PHRASE))


def _of_kinds(
    index: FrameIndex, rows: np.ndarray, videos: np.ndarray, kinds: Collection[str]
) -> tuple[np.ndarray, np.ndarray]:
    tokens = index.tables["tokens"].take(rows)
    searched = np.array([kind in kinds for kind in KINDS])[tokens["kind"]]
    return tokens[searched], videos[searched]
