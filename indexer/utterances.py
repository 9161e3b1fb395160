"""Finds the stretches of a sound in which somebody speaks, and packs them into windows for Whisper."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from indexer.analysis import Word
from indexer.sound import RATE

WINDOW = 14 * RATE  # a sentence or two of context; the encoder's cost grows faster than the length
PAUSE_MS, MARGIN_MS, SHORTEST_MS = 600, 250, 200
BREATH = RATE // 4  # longer than the silence inside a word, before a p or a t
SUBTITLE_SLACK = 1.0  # seconds by which a subtitle may lead or trail its speech


class Utterance(NamedTuple):
    start: float
    samples: np.ndarray

    @property
    def end(self) -> float:
        return self.start + len(self.samples) / RATE


Window = list[Utterance]
"""Utterances that Whisper hears end to end, without the gaps between them."""


def find_utterances(start: float, samples: np.ndarray, skipped: np.ndarray) -> Iterator[Utterance]:
    """The speech outside the `skipped` spans, by Silero's voice detector, in pieces that fit a window."""
    uncovered = _outside((skipped - start) * RATE, len(samples))
    if not uncovered.any() or not samples.any():
        return
    from faster_whisper.vad import VadOptions, get_speech_timestamps

    options = VadOptions(min_speech_duration_ms=SHORTEST_MS, min_silence_duration_ms=PAUSE_MS, speech_pad_ms=MARGIN_MS)
    voiced = np.zeros(len(samples), bool)
    for span in get_speech_timestamps(samples, options):
        voiced[span["start"] : span["end"]] = True
    for first, last in np.flatnonzero(np.diff(voiced & uncovered, prepend=False, append=False)).reshape(-1, 2).tolist():
        while last - first > WINDOW:
            # Aim at equal pieces, since a short last one would be heard without context.
            even = (last - first) // -(-(last - first) // WINDOW)
            cut = quietest(samples, first + even - 2 * RATE, first + min(even + 2 * RATE, WINDOW))
            yield Utterance(start + first / RATE, samples[first:cut].copy())
            first = cut
        if last - first > (SHORTEST_MS + MARGIN_MS) * RATE / 1000:
            yield Utterance(start + first / RATE, samples[first:last].copy())


def subtitled(subtitles: Sequence[Word]) -> np.ndarray:
    """(words, 2): the seconds between which there is no need to listen."""
    return np.array([(word.start - SUBTITLE_SLACK, word.end + SUBTITLE_SLACK) for word in subtitles]).reshape(-1, 2)


def _outside(spans: np.ndarray, count: int) -> np.ndarray:
    """Which of `count` samples lie in none of the spans."""
    outside = np.ones(count, bool)
    for first, last in spans[(spans[:, 1] > 0) & (spans[:, 0] < count)].clip(0).astype(int):
        outside[first:last] = False
    return outside


def quietest(samples: np.ndarray, first: int, last: int) -> int:
    """The middle of the quietest BREATH between two samples: the likeliest gap between words."""
    energy = np.cumsum(np.square(samples[first:last], dtype=float))
    return first + int(np.argmin(energy[BREATH:] - energy[:-BREATH])) + BREATH // 2


def length(window: Window) -> int:
    return sum(len(utterance.samples) for utterance in window)


def pack(windows: list[Window], utterance: Utterance) -> None:
    if windows and length(windows[-1]) + len(utterance.samples) <= WINDOW:
        windows[-1].append(utterance)
    else:
        windows.append([utterance])


def unpack(window: Window, word: Word) -> Word:
    """From the window's clock to the video's. A word stays inside one utterance."""
    offsets = np.cumsum([0, *(len(utterance.samples) / RATE for utterance in window[:-1])])
    # Alignment often starts a word in the pause before it, so its end says more than its middle does.
    inside = max((word.start + word.end) / 2, word.end - 1.2 * MARGIN_MS / 1000)
    index = int(np.searchsorted(offsets, inside, side="right")) - 1
    utterance = window[index]
    times = np.array([word.start, word.end]) - offsets[index] + utterance.start
    start, end = times.clip(utterance.start, utterance.end).round(2).tolist()
    return word._replace(start=start, end=end)
