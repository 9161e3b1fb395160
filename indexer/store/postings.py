"""The terms by which a video is found, made here so that neither store tokenises or weighs anything itself.

A stem or a concept earns one term for each level that it reaches in a video. A query asks for all the levels, so a
plain sum of whole weights over the matching terms puts the stronger videos first, and is exactly the same everywhere.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache

from indexer import terms

WORD_LEVELS = {1: 4, 2: 1, 4: 1, 8: 1}  # times said: weight. As in BM25, repeats add less than the first mention.
CONCEPT_LEVELS = (0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8)
MOST_ASKED = 100  # stems or concepts a query; with their levels, under the 1,024 clauses that a server allows
LONGEST_TOKEN = 60  # characters; a server splits tokens at 255

# What is left is one token to FTS5's `ascii` and Lucene's `whitespace` tokenisers alike, and syntax to neither.
NOT_IN_TOKEN = re.compile(r"[^0-9a-z\x80-\ud7ff\ue000-\U0010ffff]|\s")


def phrase(text: str) -> str:
    """The words of `text`, in order, between spaces."""
    return " ".join(filter(None, map(_token, terms.words(text))))


def word_term(stem: str, level: int = 1) -> str:
    return f"w{level}_{_token(stem)}"


def word_terms(text: str) -> list[str]:
    counts = Counter(map(_token, terms.stems(text)))
    return [word_term(stem, level) for stem, count in counts.items() for level in WORD_LEVELS if count >= level]


def concept_terms(peaks: Mapping[str, float]) -> list[str]:
    return [
        f"c{level}_{_token(name.casefold())}"
        for name, peak in peaks.items()
        for level, least in enumerate(CONCEPT_LEVELS)
        if peak >= least
    ]


def word_weights(frequencies: Mapping[str, int], videos: int) -> dict[str, int]:
    """Weights for the rarest stems that occur at all: ceil(4 ln(1 + videos / frequency)) times the level's weight."""
    rarest = sorted((count, stem) for stem, count in frequencies.items() if count)[:MOST_ASKED]
    return {
        word_term(stem, level): weight * math.ceil(4 * math.log1p(videos / count))
        for count, stem in rarest
        for level, weight in WORD_LEVELS.items()
    }


def concept_weights(names: Iterable[str]) -> dict[str, int]:
    return dict.fromkeys(concept_terms(dict.fromkeys(list(names)[:MOST_ASKED], 1.0)), 1)


@lru_cache(maxsize=1 << 16)
def _token(word: str) -> str:
    return NOT_IN_TOKEN.sub("", word)[:LONGEST_TOKEN]
