"""An event as words: its name, and a description of any length."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Set
from dataclasses import dataclass
from functools import cached_property

from indexer.analysis import Analysis
from indexer.terms import content_stems

HEADING = re.compile(
    r"^[ \t#*_-]*(event name|definition|explication|evidential description|scenes?|objects?/people|objects?|people"
    r"|activities|audio)[ *_]*:[*_]*",
    re.IGNORECASE | re.MULTILINE,
)
SENTENCE_END = re.compile(r"(?<=[.!?;])(?<!e\.g\.)(?<!i\.e\.)\s+|[\u3002\uff01\uff1f]|\n\s*\n")
# "Making a sandwich" is about the sandwich: people say "make" in every kind of video.
LIGHT_VERBS = frozenset(content_stems("make made get got take took give gave go goes went put come came use"))
PASSAGE_WORDS = 40  # the text model reads 64 tokens
MAX_PASSAGES = 16  # each costs one run of the text model
SHORT_PASSAGE = 3  # words added to each passage's length, so that one keyword alone does not win
MAX_KEYWORDS = 100
GUESSED_DOCUMENTS = 20
DESCRIPTION_WEIGHT = 0.6  # of its best keyword, beside a word of the name


def stems_in(analysis: Analysis) -> set[str]:
    """Of all that is said or written in a video."""
    texts = [word.text for word in analysis.speech] + [phrase.text for phrase in analysis.text]
    return set(content_stems(" ".join(texts)))


@dataclass(frozen=True)
class EventKit:
    """The description is free text. The headings of a TRECVID event kit are understood."""

    name: str
    description: str = ""

    @cached_property
    def named(self) -> list[str]:
        """The stems of the name that say what the event is."""
        stems = set(content_stems(self.name))
        return sorted(stems - LIGHT_VERBS or stems)

    @cached_property
    def keywords(self) -> dict[str, float]:
        """The profile where nothing is known of the library."""
        return self.profile([])

    def profile(self, documents: Iterable[Set[str]]) -> dict[str, float]:
        """The TF-IDF profile, {stem: weight in (0, 1]}, given the stems of some videos. The name's words weigh 1.

        Until there are many documents, a word's length is the guess at how rare it is: common words are short.
        """
        counts = Counter(stem for stem in content_stems(HEADING.sub(" ", self.description)) if stem not in LIGHT_VERBS)
        worded = [stems for stems in documents if stems]
        holding = Counter(stem for stems in worded for stem in stems & counts.keys())

        def weight(stem: str) -> float:
            share = (holding[stem] + GUESSED_DOCUMENTS / (1 + len(stem)) ** 2) / (len(worded) + GUESSED_DOCUMENTS)
            return -math.log1p(counts[stem]) * math.log(share)

        best = Counter({stem: weight(stem) for stem in counts}).most_common(MAX_KEYWORDS)
        described = {stem: DESCRIPTION_WEIGHT * value / best[0][1] for stem, value in best}
        return described | dict.fromkeys(self.named, 1.0)

    @cached_property
    def passages(self) -> list[str]:
        """The parts of the description that say most of what can be seen, each short enough for the text model."""
        headings_and_bodies = ["", *HEADING.split(self.description)]
        passages = [
            " ".join(words[first : first + PASSAGE_WORDS])
            for heading, body in zip(headings_and_bodies[::2], headings_and_bodies[1::2], strict=True)
            if heading.lower() != "audio"
            for words in map(str.split, SENTENCE_END.split(body))
            for first in range(0, len(words), PASSAGE_WORDS)
        ]
        telling = {passage: weight for passage in passages if (weight := self._weight(passage))}
        return sorted(telling, key=lambda passage: -telling[passage])[:MAX_PASSAGES]

    def _weight(self, passage: str) -> float:
        """Its best keyword's weight, plus how densely it holds keywords."""
        weights = [self.keywords.get(stem, 0) for stem in dict.fromkeys(content_stems(passage))]
        return max(weights, default=0) + sum(weights) / (len(weights) + SHORT_PASSAGE)
