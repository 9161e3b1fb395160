"""Subtitles beside a file or inside it, as timed words."""

import html
import logging
import os
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pysubs2

from indexer import ffmpeg, textfile
from indexer.analysis import Word
from indexer.errors import RecountError
from indexer.names import readable
from indexer.probe import Streams, Track

TEXT_CODECS = ("subrip", "ass", "ssa", "mov_text", "webvtt", "text")  # the others hold pictures
SLOWEST = 0.3  # seconds a character; a cue that stays longer must not hide the speech after its own
# Languages whose two-letter code, as in file names, does not begin the three-letter one that containers use.
TWO_LETTERS = {
    "bul": "bg", "ces": "cs", "chi": "zh", "cze": "cs", "dut": "nl", "est": "et", "ger": "de", "gre": "el", "ind": "id",
    "jpn": "ja", "per": "fa", "pol": "pl", "por": "pt", "rum": "ro", "spa": "es", "swe": "sv", "tur": "tr",
}  # fmt: skip

_UNSPOKEN = re.compile(r"<[^<>]*>|\{[^{}]*\}|\[[^\[\]]*\]|\([^()]*\)|[♪♫]|^\s*(?:-|>>)?\s*[A-Z][A-Z ]+:(?= )")

log = logging.getLogger(__name__)


def read(path: Path, streams: Streams) -> tuple[Word, ...]:
    """The words of the best track that has any: one in the language spoken, and then one beside the file.

    Forced tracks are left out, since they hold signs and translations instead of the speech.
    """
    sources = [(language, partial(textfile.read_text, sidecar)) for language, sidecar in _sidecars(path)]
    for track in sorted(streams.subtitles, key=lambda track: not track.default):
        if track.codec in TEXT_CODECS and not track.forced:
            sources.append((track.language, partial(_extract, path, track)))
    spoken = _short_code(streams.audio.language) if streams.audio else ""
    sources.sort(key=lambda source: 1 if not source[0] else 0 if _short_code(source[0]) == spoken else 2)
    for _, text in sources:
        try:
            if words := parse(text(), streams.media.duration or float("inf")):
                return words
        except RecountError as error:
            log.warning("Passing over subtitles of %s. %s", readable(path), error)
    return ()


def parse(text: str, duration: float = float("inf")) -> tuple[Word, ...]:
    """SubRip or WebVTT. A cue's time is shared among its words by their lengths."""
    text = re.sub(r"\r+\n?", "\n", text)
    cues = pysubs2.SSAFile.from_string(
        text, "vtt" if text.lstrip().startswith("WEBVTT") else "srt", keep_html_tags=True
    )
    words: list[Word] = []
    shown: list[str] = []
    shown_until = 0
    for cue in sorted(cues, key=lambda cue: cue.start):
        lines = [line for line in map(_spoken, cue.text.split(r"\N")) if line]
        # Rolling captions repeat a line in the next cue, or the next few.
        new = [line for line in lines if line not in shown or cue.start > shown_until]
        words += _spread(" ".join(new), cue.start / 1000, min(cue.end / 1000, duration))
        shown, shown_until = lines, cue.end
    characters = "".join(word.text for word in words)
    if 4 * sum(map(str.isdigit, characters)) > len(characters):  # drones and dashboard cameras log readings this way
        return ()
    return tuple(sorted(words, key=lambda word: word.start))


def _spoken(line: str) -> str:
    """Without markup, speakers' names and descriptions of sounds."""
    return " ".join(html.unescape(_UNSPOKEN.sub("", line)).split())


def _spread(text: str, start: float, end: float) -> Iterator[Word]:
    pace = min((end - start) / (len(text) + 1), SLOWEST)
    for found in re.finditer(r"[^\s>-]\S*", text):
        if pace > 0 and any(map(str.isalnum, found[0])):
            yield Word(round(start + found.start() * pace, 3), round(start + found.end() * pace, 3), found[0], 1.0)


def _sidecars(path: Path) -> list[tuple[str, Path]]:
    """Each with the language that its name gives: talk.srt, talk.mp4.srt, talk.en.vtt, talk.pt-BR.sdh.srt."""
    stem, suffix = (re.escape(readable(part)) for part in (path.stem, path.suffix))
    pattern = re.compile(rf"{stem}(?:{suffix})?((?:\.[a-z]{{2,}}(?:[-_]\w+)?)*)\.(?:srt|vtt)", re.IGNORECASE)
    try:
        names = sorted(name for name in os.listdir(path.parent) if name.lower().endswith((".srt", ".vtt")))  # noqa: PTH208
    except OSError:
        return []
    tagged = [(found[1].lower().split("."), name) for name in names if (found := pattern.fullmatch(readable(name)))]
    return [("".join(tags[1:2]), path.with_name(name)) for tags, name in tagged if "forced" not in tags]


def _short_code(language: str) -> str:
    return TWO_LETTERS.get(language[:3], language[:2])


def _extract(path: Path, track: Track) -> str:
    output = ffmpeg.open_input(path)[str(track.index)].output("pipe:", format="srt")
    # The whole file is read to find the cues, which takes minutes on a slow drive.
    patience = ffmpeg.PATIENCE + path.stat().st_size / 5e6
    return ffmpeg.run(ffmpeg.command(output), path, patience).decode(errors="replace")
