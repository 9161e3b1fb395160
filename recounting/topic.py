"""What an event's speech observations may be (ISOMER 4.1.2): its nouns and verbs, homophones and threshold.

The dictionaries are consulted once, in training, so recounting a video needs none of them.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from detection.kit import EventKit
from detection.search.text import text_vector
from indexer.analysis import Analysis
from indexer.terms import content_stems, stem, words
from recounting.speech import SAID_ONCE, speech_observations

LOWEST_THRESHOLD = 0.3
"""Lets through the words of an event's name and the leading words of its kit, but not a kit's passing words."""
CENTROID_WORDS = 8
FIRST_VOWEL = re.compile(r"(?P<long>[aeiouy])(?=[^aeiouwy]e[sd]?$)|igh|[aeiouy]+w?")
VOWEL_SPELLINGS = (
    {"a_e", "ai", "ay", "ei", "ey", "ea"},
    {"e_e", "ee", "ea", "ie", "ei"},
    {"e", "ea"},
    {"i_e", "y_e", "igh", "ie", "ye", "y", "uy"},
    {"o_e", "oa", "oe", "ou", "ow", "ew"},
    {"u_e", "oo", "ue", "ui", "ew"},
)
"""Each set can spell one English vowel. Metaphone drops vowels, so it alone would turn "back" into "bike"."""


@dataclass(frozen=True)
class Topic:
    weights: dict[str, float]  # a_E(w) by stem
    repairs: dict[str, str]  # the stem that was heard, and the word that was meant
    threshold: float  # of importance

    @classmethod
    def learn(
        cls,
        kit: EventKit,
        keywords: Mapping[str, float],
        learned: Mapping[str, float],
        positives: Sequence[Analysis],
        negatives: Sequence[Analysis],
    ) -> "Topic":
        """Join the speech SVM's `learned` weights with the kit's `keywords`, so that few examples or none will do."""
        spoken = (word.text for analysis in positives for word in analysis.speech)
        spellings = _spellings(spoken) | _spellings([kit.name, kit.description])
        weights = {
            term: weight
            for term in sorted({*learned, *keywords} & spellings.keys())
            if (weight := max(learned.get(term, 0), 0) + keywords.get(term, 0) / SAID_ONCE)
            and is_noun_or_verb(spellings[term], term in kit.named)
        }
        ranked = [spellings[term] for term in sorted(weights, key=lambda term: -weights[term])]
        return cls(weights, _repairs(kit, ranked), _threshold(weights, positives, negatives))


def _threshold(weights: Mapping[str, float], positives: Sequence[Analysis], negatives: Sequence[Analysis]) -> float:
    """The lowest importance that best parts the positives with speech from the negatives with speech."""
    right, wrong = (
        np.array(
            [
                max((each.importance for each in speech_observations(analysis, weights, {})), default=0.0)
                for analysis in side
                if analysis.speech
            ]
        )
        for side in (positives, negatives)
    )
    if not len(right) or not len(wrong):
        return LOWEST_THRESHOLD
    levels = sorted({LOWEST_THRESHOLD, *wrong[wrong > LOWEST_THRESHOLD].tolist()})
    return max(levels, key=lambda level: (right > level).mean() - (wrong > level).mean())


def _spellings(texts: Iterable[str]) -> dict[str, str]:
    """The commonest word for each stem."""
    counts = Counter(word for text in texts for word in words(text))
    return {stem(word): word.removesuffix("'s") for word, _ in reversed(counts.most_common())}


def is_noun_or_verb(word: str, names_the_event: bool) -> bool:
    """Auxiliaries are neither. A word that the dictionary lacks is kept: it is a name, or of another language.

    In speech, a word that can be an adverb nearly always is one: "out", "back", "well".
    """
    classes = _word_classes(word)
    is_other = "AUX" in classes or ("ADV" in classes and not names_the_event)
    return bool(content_stems(word)) and not is_other and (not classes or bool(classes & {"NOUN", "VERB"}))


def _word_classes(word: str) -> set[str]:
    from lemminflect import getAllLemmas

    return set(getAllLemmas(word))


def _repairs(kit: EventKit, ranked: Sequence[str]) -> dict[str, str]:
    """Replace each important word that is not the kit's by a homophone closer to the topic's centroid, if any."""
    pairs = [
        (heard, meant)
        for heard in ranked
        if stem(heard) not in kit.keywords
        for meant in ranked
        if meant != heard and sound_alike(heard, meant)
    ]
    if not pairs:
        return {}
    doubtful = {heard for heard, _ in pairs}
    centroid = text_vector(kit.name) + np.mean(
        [text_vector(word) for word in [kit.name, *(word for word in ranked if word not in doubtful)][:CENTROID_WORDS]],
        axis=0,
    )
    closeness = {word: float(text_vector(word) @ centroid) for pair in pairs for word in pair}
    pairs.sort(key=lambda pair: closeness[pair[1]])
    return {stem(heard): meant for heard, meant in pairs if closeness[meant] > closeness[heard]}


def sound_alike(heard: str, meant: str) -> bool:
    """The consonants agree, and so can the first vowel, unless what was heard is no word and so has no spelling."""
    from jellyfish import metaphone

    code, other = (metaphone(word) for word in (heard, meant))
    if not code or code[0] + code[1:].replace("W", "") != other[:1] + other[1:].replace("W", ""):
        return False
    vowels = {_first_vowel(heard), _first_vowel(meant)}
    return len(vowels) == 1 or any(vowels <= spellings for spellings in VOWEL_SPELLINGS) or not _word_classes(heard)


def _first_vowel(word: str) -> str:
    vowel = FIRST_VOWEL.search(word)
    return "" if not vowel else f"{vowel[0]}_e" if vowel["long"] else vowel[0][:2] if vowel[0] != "igh" else "igh"
