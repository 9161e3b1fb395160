"""All the words of a video as one array, so that a thousand transcripts can be matched at once."""

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from pathlib import PurePath

import numpy as np

from indexer import terms
from indexer.analysis import Analysis, Word

KINDS = ("visual", "speech", "text", "name", "note")
"""Where a match can be. A token's `kind` is a position here."""

TOKEN = np.dtype([("word", "u4"), ("stem", "u4"), ("time", "f4"), ("confidence", "f2"), ("kind", "u1"), ("typed", "?")])
_BREAK = (0, 0, 0.0, 0.0, 0, False)  # between passages, so that no phrase runs from one into the next

# "BeachTrip2019" is also "Beach Trip 2019".
_JOINS = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[^\W\d])(?=\d)|(?<=\d)(?=[^\W\d])")


def term_hash(term: str) -> int:
    return zlib.crc32(term.encode())


@lru_cache(maxsize=1 << 16)
def _hashes(text: str) -> tuple[tuple[int, int], ...]:
    return tuple((term_hash(word), term_hash(terms.stem(word))) for word in terms.words(text))


def tokenise(
    analysis: Analysis,
    names: Iterable[str] = (),
    notes: Iterable[Sequence] = (),
    corrected: Iterable[Sequence[float]] = (),
) -> np.ndarray:
    """`notes` are times and texts, and `corrected` the starts and ends of the speech that people have retyped."""
    passages = [("text", phrase.start, phrase.text, phrase.confidence) for phrase in analysis.text]
    passages += [("note", time, text, 1.0) for time, text in notes]
    for name in names:
        spellings = dict.fromkeys([name, _JOINS.sub(" ", PurePath(name).stem)])
        passages += [("name", 0.0, spelling, 1.0) for spelling in spellings]
    rows = [*_spoken(analysis.speech), _BREAK]
    for kind, time, text, confidence in passages:
        rows += [(*pair, time, confidence, KINDS.index(kind), kind != "text") for pair in _hashes(text)]
        rows.append(_BREAK)
    tokens = np.array(rows, TOKEN)
    for start, end in corrected:
        tokens["typed"] |= (tokens["kind"] == KINDS.index("speech")) & (
            abs(tokens["time"] - (start + end) / 2) <= end - start
        )
    return tokens


def _spoken(speech: Sequence[Word]) -> Iterator[tuple]:
    """Scripts without spaces are recognised a character at a time, and their terms are pairs of characters."""
    kind = KINDS.index("speech")
    for unspaced, group in groupby(speech, lambda word: terms.join([word.text[:1]] * 2) == word.text[:1] * 2):
        run = list(group)
        if unspaced:
            pairs = _hashes(terms.join([word.text for word in run]))
            timed = [(pair, run[n * len(run) // len(pairs)]) for n, pair in enumerate(pairs)]
        else:
            timed = [(pair, word) for word in run for pair in _hashes(word.text)]
        yield from ((*pair, word.start, word.confidence, kind, False) for pair, word in timed)
