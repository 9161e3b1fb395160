"""Timed words as subtitles."""

import html
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO, NamedTuple

from indexer import terms
from indexer.analysis import Word

# Broadcasters' usual limits: two lines of 42 characters, for at most seven seconds.
LINE_LENGTH = 42
LONGEST_CUE = 7.0
LONGEST_PAUSE = 1.0
# SRT has no escapes, so what a player would take as a tag or a time line becomes its full-width twin.
SRT_MARKUP = str.maketrans("<>{}", "\uff1c\uff1e\uff5b\uff5d")


class Cue(NamedTuple):
    start: float
    end: float
    text: str


def cues(words: Iterable[Word]) -> Iterator[Cue]:
    """Words in runs that end at a sentence's end, at a pause, or where a subtitle is full."""
    run: list[Word] = []
    for word in words:
        if run and _starts_a_cue(word, run):
            yield Cue(run[0].start, run[-1].end, _text(run))
            run = []
        run.append(word)
    if run:
        yield Cue(run[0].start, run[-1].end, _text(run))


def write_srt(out: BinaryIO, words: Sequence[Word]) -> None:
    for number, cue in enumerate(cues(words), 1):
        out.write(f"{number}\n{_times(cue, ',')}\n{cue.text.translate(SRT_MARKUP)}\n\n".encode(errors="replace"))


def write_vtt(out: BinaryIO, words: Sequence[Word]) -> None:
    out.write(b"WEBVTT\n\n")
    for cue in cues(words):
        out.write(f"{_times(cue, '.')}\n{html.escape(cue.text, quote=False)}\n\n".encode(errors="replace"))


def _starts_a_cue(word: Word, run: list[Word]) -> bool:
    return (
        terms.ends_sentence(run[-1].text)
        or word.start - run[-1].end > LONGEST_PAUSE
        or word.end - run[0].start > LONGEST_CUE
        or not _fits([*run, word])
    )


def _fits(run: list[Word]) -> bool:
    """In two lines. Wrapping is slow, and most runs are too short to need it."""
    return sum(len(word.text) + 1 for word in run) <= LINE_LENGTH or _text(run).count("\n") < 2


def _text(run: list[Word]) -> str:
    return textwrap.fill(terms.join([word.text for word in run]), LINE_LENGTH, break_on_hyphens=False)


def _times(cue: Cue, point: str) -> str:
    start = round(cue.start * 1000)
    end = max(round(cue.end * 1000), start + 1)  # a cue must end after it starts
    return " --> ".join(
        f"{ms // 3_600_000:02}:{ms // 60_000 % 60:02}:{ms // 1000 % 60:02}{point}{ms % 1000:03}" for ms in (start, end)
    )
