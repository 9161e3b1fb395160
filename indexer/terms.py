"""The one tokeniser: queries, speech and screen text all become terms here, so that they match alike."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

import Stemmer

# Thai, Lao, Burmese, Khmer, kana and Han, which put no spaces between words.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\U00020000-\U000323af"
# Python's \w leaves out combining marks, which would cut the words of Indic scripts at every vowel.
_LETTER = rf"(?:[^\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])"
_TOKEN = re.compile(rf"([{_UNSPACED}]+)|({_LETTER}+(?:'{_LETTER}+)*)")
# Accents, the optional vowel points of Hebrew and Arabic, soft hyphens and joiners: people type words without them.
_OPTIONAL = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u0640\u064b-\u065f\u0670\u00ad\u200c\u200d]")
_FULL_STOP = re.compile(r"[.?!\u2026\u3002\uff01\uff1f]\W*$")
_SPACE_IN_UNSPACED = re.compile(rf"(?<=[{_UNSPACED}\u3001\u3002]) (?=[{_UNSPACED}])")

STOP_WORDS = frozenset(
    """a about after again all also am an and any are aren't as at be because been before being between both but by
    can can't could did didn't do does doesn't doing don't during each for from had has have having he her here hers
    herself him himself his how i i'd i'll i'm i've if in into is isn't it its itself just me more most my myself no
    nor not now of oh ok okay on once only onto or other our ours same she should so some such than that the their
    theirs them themselves then there these they they're this those through to too uh um until us very was wasn't we
    we'll we're we've were what when where which while who whom why will with won't would yeah yes you you'll you're
    you've your yours yourself""".split()  # noqa: SIM905
)


def join(texts: Iterable[str]) -> str:
    """Spoken words as running text, with spaces only in the scripts that use them."""
    return _SPACE_IN_UNSPACED.sub("", " ".join(texts))


def words(text: str) -> list[str]:
    """Casefolded words without accents, in any script. Scripts without spaces give overlapping pairs of characters."""
    plain = _OPTIONAL.sub("", unicodedata.normalize("NFKD", text).casefold()).replace("\u2019", "'")
    found: list[str] = []
    for run, word in _TOKEN.findall(unicodedata.normalize("NFC", plain)):
        found += map("".join, pairwise(run)) if len(run) > 1 else [run or word]
    return found


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """The English stem of one of `words`. A stemmer cannot be shared between threads, and costs little to make."""
    return Stemmer.Stemmer("english", 0).stemWord(word)


def stems(text: str) -> list[str]:
    """One stem for each of `words(text)`."""
    return [stem for token in text.split() for stem, _ in _stemmed(token)]


def content_stems(text: str) -> list[str]:
    """The stems of the words that say what a text is about."""
    return [stem for token in text.split() for stem, is_content in _stemmed(token) if is_content]


def ends_sentence(word: str) -> bool:
    return bool(_FULL_STOP.search(word))


@lru_cache(maxsize=1 << 16)
def _stemmed(token: str) -> tuple[tuple[str, bool], ...]:
    """No word spans a space, and a library says the same few thousand over and over."""
    return tuple((stem(word), word.removesuffix("'s") not in STOP_WORDS) for word in words(token))
