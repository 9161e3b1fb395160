"""Subtitles beside a file or inside it, as timed words."""

import html
import logging
import os
import re
import time
import unicodedata
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path

from indexer import ffmpeg, textfile
from indexer.analysis import Word
from indexer.batches import batches
from indexer.errors import RecountError
from indexer.files import QUIET_SECONDS
from indexer.names import readable
from indexer.probe import Streams, Track

SUFFIXES = (".srt", ".vtt")
TEXT_CODECS = ("subrip", "ass", "ssa", "mov_text", "webvtt", "text")  # the others hold pictures
SLOWEST = 0.3  # seconds a character; a cue that stays longer must not hide the speech after its own
LONGEST_CUE = 2000  # characters
# Languages whose two-letter code, as in file names, does not begin the three-letter one that containers use.
TWO_LETTERS = {
    "bul": "bg", "ces": "cs", "chi": "zh", "cze": "cs", "dut": "nl", "est": "et", "ger": "de", "gre": "el", "ind": "id",
    "jpn": "ja", "per": "fa", "pol": "pl", "por": "pt", "rum": "ro", "spa": "es", "swe": "sv", "tur": "tr",
}  # fmt: skip

_STAMP = r"((?:[0-9]{1,3}:){1,2}[0-9]{1,2}(?:[,.][0-9]{1,3})?)"
_TIMING = re.compile(rf"^[^\S\n]*{_STAMP}[^\S\n]*-{{1,2}}>[^\S\n]*{_STAMP}.*", re.MULTILINE)
_NEXT_NUMBER = re.compile(r"^[^\S\n]*[0-9]+[^\S\n]*\n\Z", re.MULTILINE)
_UNSPOKEN = re.compile(r"</?\w[^<>]*>|\{[^{}]*\}|\[[^\[\]]*\]|\([^()]*\)|[♪♫]")  # markup, and sounds described
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f]")
_SPEAKER = re.compile(r"^(?:-|>>)? ?[A-Z][A-Z ]+: ")

log = logging.getLogger(__name__)


def read(path: Path, streams: Streams) -> tuple[Word, ...]:
    """The words of the first track that has any, beside the file or else inside it.

    Forced tracks and those known to be in another language than the sound are left out: they are not what is said.
    """
    sources = [(language, sidecar, partial(textfile.read_text, sidecar)) for language, sidecar in _sidecars(path)]
    for track in sorted(streams.subtitles, key=lambda track: not track.default):
        if track.codec in TEXT_CODECS and not track.forced:
            sources.append((track.language, path, partial(_extract, path, track)))
    spoken = _short_code(streams.audio.language) if streams.audio else ""
    languages = {_short_code(language) for language, _, _ in sources} - {""}
    for language, source, text in sources:
        # Where nothing says which of several languages is spoken, only listening can tell.
        if language and (_short_code(language) != spoken if spoken else len(languages) > 1):
            continue
        try:
            if words := parse(text(), streams.media.duration or float("inf")):
                return words
        except RecountError as error:
            log.warning("Passing over the subtitles in %s. %s", readable(source), error)
    return ()


def parse(text: str, duration: float = float("inf")) -> tuple[Word, ...]:
    """SubRip or WebVTT. A cue's time is shared among its words by their lengths."""
    words: list[Word] = []
    shown: list[str] = []
    shown_until = 0.0
    for start, end, body in sorted(_cues(text), key=lambda cue: cue[0]):
        lines = [line for line in map(_spoken, _UNSPOKEN.sub("", body).splitlines()) if line]
        # Rolling captions repeat a line in the next cue, or the next few.
        new = [line for line in lines if line not in shown or start > shown_until]
        words += _spread(" ".join(new), start, min(end, duration))
        shown, shown_until = lines, end
    characters = "".join(word.text for word in words)
    if 4 * sum(map(str.isdigit, characters)) > len(characters):  # drones and dashboard cameras log readings this way
        return ()
    return tuple(sorted(words, key=lambda word: word.start))


def _cues(text: str) -> Iterator[tuple[float, float, str]]:
    text = _CONTROLS.sub("", re.sub(r"\r\r?\n|\r", "\n", unicodedata.normalize("NFC", text)))
    webvtt = text.lstrip("\ufeff \n").startswith("WEBVTT")
    _, *fields = _TIMING.split(text)
    if not fields and not webvtt and text.strip():
        raise RecountError("No line gives times as SubRip and WebVTT do: 00:00:01,000 --> 00:00:02,500.")
    for start, end, rest in batches(fields, 3):
        # In WebVTT, notes and the next cue's name follow an empty line. SubRip files often lack that line.
        body = rest.partition("\n\n")[0] if webvtt else _NEXT_NUMBER.sub("", rest)
        yield _seconds(start), _seconds(end), body[:LONGEST_CUE]


def _seconds(stamp: str) -> float:
    return sum(float(part) * 60**place for place, part in enumerate(reversed(stamp.replace(",", ".").split(":"))))


def _spoken(line: str) -> str:
    return _SPEAKER.sub("", " ".join(html.unescape(line).split()))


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
        names = _names_like(path)
    except OSError:
        return []
    found = []
    for name in names:
        if name.lower().endswith(SUFFIXES) and (match := pattern.fullmatch(readable(name))):
            tags = [tag for tag in match[1].lower().split(".") if tag not in ("", "cc", "sdh", "default")]
            twins = (other for other in names if other.rpartition(".")[0] == name[:-4])
            # trip.two.srt belongs to trip.two.mp4, if there is one, and not to trip.mp4.
            if not tags or ("forced" not in tags and all(twin.lower().endswith(SUFFIXES) for twin in twins)):
                found.append(("".join(tags[:1]), path.with_name(name)))
    return found


def _names_like(path: Path) -> list[str]:
    """The names beside it that are the same up to their first dot. Thousands of clips share one listing."""
    changed = path.parent.stat().st_mtime_ns
    # A folder's clock is coarse, so it may not show a second change soon after a first.
    is_settled = abs(time.time() - changed / 1e9) > QUIET_SECONDS
    return (_listing if is_settled else _listing.__wrapped__)(path.parent.absolute(), changed).get(_key(path.name), [])


@lru_cache(maxsize=8)
def _listing(folder: Path, _changed: int) -> dict[str, list[str]]:
    """Only the names that a subtitle file shares."""
    names = os.listdir(folder)  # noqa: PTH208
    groups: dict[str, list[str]] = {_key(name): [] for name in names if name.lower().endswith(SUFFIXES)}
    for name in sorted(names) if groups else ():
        groups.get(_key(name), []).append(name)
    return groups


def _key(name: str) -> str:
    return readable(name).partition(".")[0].casefold()


def _short_code(language: str) -> str:
    return TWO_LETTERS.get(language[:3], language[:2])


def _extract(path: Path, track: Track) -> str:
    output = ffmpeg.open_input(path)[str(track.index)].output("pipe:", format="srt")
    # The whole file is read to find the cues, which takes minutes on a slow drive.
    patience = ffmpeg.PATIENCE + path.stat().st_size / 5e6
    return ffmpeg.run(ffmpeg.command(output), path, patience).decode(errors="replace")
