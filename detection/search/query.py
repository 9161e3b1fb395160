"""What can be typed in the search box: descriptions, "quoted words", -exclusions, and one thing `then` another."""

import re
from dataclasses import dataclass

from indexer.errors import RecountError
from indexer.terms import words

MAX_LENGTH = 1000  # the picture model reads only the first 64 tokens, so this is far more than can help
MAX_PARTS = 8  # each step and each exclusion costs one run of the text model

# A minus excludes only at the start of a word, and not before a digit: "well-known" and "-5 degrees" are plain text.
_TOKEN = re.compile(r'(?P<minus>(?<!\S)-(?=[^\W\d_]|"))?(?:"(?P<quoted>[^"]*)"|(?P<word>[^\s"]+))')
_AS_TYPED = str.maketrans(
    dict.fromkeys("\u201c\u201d\u201e\u00ab\u00bb", '"') | dict.fromkeys(map(chr, range(32)), " ")
)


@dataclass(frozen=True)
class Query:
    """Every part is plain text: no operator is left in it."""

    steps: tuple[str, ...] = ()  # what to find, in the order in which it must happen
    phrases: tuple[str, ...] = ()  # must be said or written, word for word; they are part of the steps too
    excluded: tuple[str, ...] = ()  # must be neither said, written nor seen

    @property
    def text(self) -> str:
        """All that is wanted, as one description."""
        return " ".join(self.steps)


def parse(typed: str) -> Query:
    """Any text within the limits is a query. A stray quote is dropped, and `then` needs words on both sides."""
    if len(typed) > MAX_LENGTH:
        raise RecountError(f"The query has {len(typed):,} characters, and the limit is {MAX_LENGTH:,}.")
    wanted, phrases, excluded = [], [], []
    for token in _TOKEN.finditer(typed.encode(errors="replace").decode().translate(_AS_TYPED)):
        text = " ".join((token["word"] or token["quoted"]).split())
        if token["minus"]:
            excluded.append(text)
        elif text:
            wanted.append((text, token["word"] is not None and text.lower().strip(",") == "then"))
            phrases.append((token["quoted"] and text) or "")
    query = Query(_steps(wanted), _with_words(phrases), _with_words(excluded))
    if len(query.steps) + len(query.excluded) > MAX_PARTS:
        raise RecountError(f"A query can have at most {MAX_PARTS} steps and exclusions in all.")
    return query


def _steps(wanted: list[tuple[str, bool]]) -> tuple[str, ...]:
    """Split the texts at those flagged as `then`, with the "and" or comma that people put before it."""
    steps: list[list[str]] = [[]]
    for position, (text, is_then) in enumerate(wanted, 1):
        if is_then and steps[-1] and position < len(wanted):
            steps[-1] = [" ".join(steps[-1]).removesuffix(" and").rstrip(", ")]
            steps.append([])
        else:
            steps[-1].append(text)
    return tuple(filter(None, map(" ".join, steps)))


def _with_words(texts: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(words, texts)))
