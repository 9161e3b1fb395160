"""Speech observations (ISOMER 4.1.2): important words, each highlighted in its sentence."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from detection.channels.speech import COUNT_SCALE
from indexer.analysis import Analysis, Word
from indexer.terms import ends_sentence, join, stems
from recounting.observation import MOST_OF_A_TYPE, Observation, importance_of, joined_highlights, nearest_frame_time
from recounting.segments import LENGTH

SAID_ONCE = math.log1p(COUNT_SCALE)
"""What equation 3 multiplies a word's weight by when it is clearly heard once."""
WINDOW = 1.0
CONTEXT_WORDS = 12
PAUSE = 1.5
"""Seconds of silence that end a sentence, since recognisers and subtitles can leave out the full stop."""
BARE_WORD = re.compile(r"[^\s\"'(\u201c\u00bf\u00a1].*?(?=[\s\"'),.:;?!\u201d\u3001\u3002\uff0c]*$)")


class Mention(NamedTuple):
    position: int  # in the transcript
    stem: str


def speech_observations(
    analysis: Analysis, weights: Mapping[str, float], repairs: Mapping[str, str], repeats: bool = False
) -> list[Observation]:
    """At most four, best first. A word w has the score weights[w] * log(1 + 10000 * C(w)): equation 3.

    C sums the recogniser's confidences over the video. Words said together make one observation, and their scores
    add. Each word is shown where it was heard most clearly and, unless `repeats` is set, only there.
    """
    words = analysis.speech
    mentions = list(_mentions(words, weights))
    counts: dict[str, float] = defaultdict(float)
    for position, stem in mentions:
        counts[stem] += words[position].confidence
    scores = {stem: weights[stem] * math.log1p(COUNT_SCALE * count) for stem, count in counts.items()}

    def worth(run: list[Mention]) -> tuple[float, float]:
        said = sorted({stem for _, stem in run})
        return sum(scores[stem] for stem in said), min(words[position].confidence for position, _ in run)

    runs = _runs(words, mentions)
    observations: list[Observation] = []
    while runs and len(observations) < MOST_OF_A_TYPE:
        run = max(runs, key=worth)
        score, confidence = worth(run)
        if score <= 0:
            break
        observations.append(_observation(analysis, run, repairs, importance_of(score), confidence))
        runs.remove(run)
        if not repeats:
            scores |= {stem: 0.0 for _, stem in run}
    return observations


def _mentions(words: Sequence[Word], weights: Mapping[str, float]) -> Iterator[Mention]:
    texts = {word.text for word in words} if weights else set()
    found = {text: matched for text in texts if (matched := [stem for stem in stems(text) if stem in weights])}
    # In a script without spaces a term is a pair of characters, which two words can share.
    pairs = {stem for stem in weights if len(stem) == 2 and join(list(stem)) == stem}
    for n, word in enumerate(words if found or pairs else ()):
        if word.text in found:
            yield from (Mention(n, stem) for stem in found[word.text])
        if pairs and n + 1 < len(words) and (pair := word.text[-1:] + words[n + 1].text[:1]) in pairs:
            yield from (Mention(n, pair), Mention(n + 1, pair))


def _runs(words: Sequence[Word], mentions: Sequence[Mention]) -> list[list[Mention]]:
    """Group the mentions that share a sentence and fit in one segment."""
    runs: list[list[Mention]] = []
    for mention in mentions:
        if (
            runs
            and words[mention.position].end - words[runs[-1][0].position].start <= LENGTH
            and not any(_ends_sentence(words, n) for n in range(runs[-1][-1].position, mention.position))
        ):
            runs[-1].append(mention)
        else:
            runs.append([mention])
    return runs


def _ends_sentence(words: Sequence[Word], n: int) -> bool:
    return n + 1 == len(words) or ends_sentence(words[n].text) or words[n + 1].start - words[n].end > PAUSE


def _sentence(words: Sequence[Word], first: int, last: int) -> range:
    """The positions of the sentence around some words, or of as much of it as is quick to read."""
    start, end = first, last
    while start > max(0, first - CONTEXT_WORDS) and not _ends_sentence(words, start - 1):
        start -= 1
    while end < last + CONTEXT_WORDS and not _ends_sentence(words, end):
        end += 1
    return range(start, end + 1)


def _observation(
    analysis: Analysis, run: list[Mention], repairs: Mapping[str, str], importance: float, confidence: float
) -> Observation:
    words, said = analysis.speech, dict(run)
    first, last = run[0].position, run[-1].position
    text, highlights, heard = "", [], []
    for n in _sentence(words, first, last):
        text = join([text, words[n].text]) if text else words[n].text
        if n in said and (bare := BARE_WORD.search(text, len(text) - len(words[n].text))):
            shown = repairs.get(said[n], bare[0])
            heard += [bare[0]] if said[n] in repairs else []
            text = text[: bare.start()] + shown + text[bare.end() :]
            highlights.append((bare.start(), bare.start() + len(shown)))

    middle = (words[first].start + words[last].end) / 2
    length = max(WINDOW, words[last].end - words[first].start)
    start = max(0.0, min(middle - length / 2, analysis.media.duration - length))
    return Observation(
        type="speech",
        start=start,
        end=min(start + length, analysis.media.duration),
        text=text,
        importance=importance,
        confidence=confidence,
        time=nearest_frame_time(analysis.picture.times, middle),
        highlights=joined_highlights(text, highlights),
        heard=", ".join(heard),
    )
