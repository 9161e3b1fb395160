"""Screen-text observations (ISOMER 4.1.3 and 4.1.4): phrases that match a keyword profile."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from indexer.analysis import Analysis, Phrase
from indexer.terms import content_stems, stems
from recounting.observation import MOST_OF_A_TYPE, Observation, importance_of, joined_highlights
from recounting.segments import LENGTH

TOKEN = re.compile(r"[^\s\"(),.:;?!|/\u201c\u201d]+")
SHORTEST_SUBSTRING = 6
"""The reader runs words together, so keywords match inside longer ones. Shorter keywords would do so by chance."""
RELEVANT = 0.25
"""The weight of keywords that a phrase needs: a word of the event's name, or a leading word of its kit."""
FEWEST_VIDEOS, LEAST_SHARE, LIFT = 2, 0.2, 4
"""A word joins the profile if so many positives show it, and it is this many times commoner in them than elsewhere."""
VOUCHED = 0.6
"""The weight of such a word, which is that of a kit's leading word."""


def keyword_profile(
    keywords: Mapping[str, float], positives: Sequence[Analysis], negatives: Sequence[Analysis]
) -> dict[str, float]:
    """The kit's TF-IDF `keywords`, and the words that recur on screen in the positives and seldom in other videos."""
    right, wrong = (
        Counter(stem for each in side for stem in set(content_stems(" ".join(phrase.text for phrase in each.text))))
        for side in (positives, negatives)
    )
    least = max(FEWEST_VIDEOS, LEAST_SHARE * sum(bool(each.text) for each in positives))
    return dict(keywords) | {
        stem: max(VOUCHED, keywords.get(stem, 0))
        for stem, count in sorted(right.items())
        if count >= least and count * len(negatives) >= LIFT * wrong[stem] * len(positives)
    }


def text_observations(
    analysis: Analysis, keywords: Mapping[str, float], posterior: Callable[[str], float | None] | None = None
) -> list[Observation]:
    """At most four different phrases, best first. Importance is the `posterior`, or else the keywords' weight."""
    clearest = {phrase.text.casefold(): phrase for phrase in sorted(analysis.text, key=lambda each: each.confidence)}
    long_keywords = [stem for stem in keywords if len(stem) >= SHORTEST_SUBSTRING] if clearest else []
    matches = {
        token: {stem for stem in stems(token) if stem in keywords} or {stem for stem in long_keywords if stem in token}
        for token in set(TOKEN.findall(" ".join(clearest)))
    }
    selected = []
    for text, phrase in clearest.items():
        weight = sum(keywords[stem] for stem in {stem for token in TOKEN.findall(text) for stem in matches[token]})
        if weight >= RELEVANT:
            selected.append(((posterior and posterior(phrase.text)) or importance_of(weight), phrase))
    selected.sort(key=lambda each: (-each[0], each[1].start))
    return [_observation(analysis, phrase, importance, matches) for importance, phrase in selected[:MOST_OF_A_TYPE]]


def _observation(analysis: Analysis, phrase: Phrase, importance: float, matches: Mapping[str, set[str]]) -> Observation:
    # The box is drawn on the thumbnail, so an indexed frame serves only if the phrase is on screen in it.
    times, middle = analysis.picture.times, (phrase.start + phrase.end) / 2
    during = times[(times >= phrase.start) & (times < phrase.end)]
    time = float(during[np.abs(during - middle).argmin()]) if len(during) else middle
    start = max(phrase.start, min(time - LENGTH / 2, phrase.end - LENGTH))
    matched = (token.span() for token in TOKEN.finditer(phrase.text) if matches.get(token[0].casefold()))
    return Observation(
        type="text",
        start=start,
        end=min(phrase.end, start + LENGTH),
        text=phrase.text,
        importance=importance,
        confidence=phrase.confidence,
        time=time,
        box=phrase.box,
        highlights=joined_highlights(phrase.text, matched),
    )
