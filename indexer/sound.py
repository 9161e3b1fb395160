"""The sound channel: a bounded sample of MFCCs with their first and second differences."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from indexer.analysis import Descriptors

RATE = 16_000
WINDOW, HOP, FFT = 400, 160, 512  # 25 ms, every 10 ms
BANDS, COEFFICIENTS = 40, 13
SLOPE = np.arange(-2, 3) / 10  # the least-squares slope of five frames
CONTEXT = 2 * len(SLOPE) - 1  # the frames that a second difference reads
SPAN = WINDOW + (CONTEXT - 1) * HOP
FIRST_STEP = 5 * HOP  # closer descriptors share most of their frames
LIMIT = 2048  # descriptors a video: 160 kB
QUIET = 1e-4  # root mean square; anything below -80 dB is silence, which says nothing of an event


class SoundSampler:
    """Takes descriptors at even steps, and doubles the step whenever it holds more than LIMIT."""

    def __init__(self) -> None:
        self._samples = np.empty(0, np.float32)
        self._offset = 0  # where `_samples` starts in the whole sound
        self._step = FIRST_STEP
        self._starts = np.empty(0, np.int64)
        self._values = np.empty((0, 3 * COEFFICIENTS), np.float16)

    def feed(self, samples: np.ndarray) -> None:
        """The next mono samples at 16 kHz, in pieces of any length."""
        self._samples = np.concatenate([self._samples, samples], dtype=np.float32)
        ready = len(self._samples) - SPAN + 1
        if ready <= 0:
            return
        starts = np.arange(-self._offset % self._step, ready, self._step)
        spans = sliding_window_view(self._samples, SPAN)[starts]
        audible = spans.std(axis=1) > QUIET
        self._starts = np.concatenate([self._starts, self._offset + starts[audible]])
        self._values = np.concatenate([self._values, describe(spans[audible])], dtype=np.float16)
        self._samples, self._offset = self._samples[ready:], self._offset + ready
        while len(self._starts) > LIMIT:
            self._step *= 2
            kept = self._starts % self._step == 0
            self._starts, self._values = self._starts[kept], self._values[kept]

    def finish(self) -> Descriptors:
        """Each descriptor has the time of the middle of its span."""
        return Descriptors((self._starts + SPAN / 2) / RATE, self._values)


def describe(spans: np.ndarray) -> np.ndarray:
    """(n, SPAN) samples -> (n, 39): the middle frame's MFCCs, then their first and second differences."""
    frames = sliding_window_view(spans, WINDOW, axis=1)[:, ::HOP] * np.hamming(WINDOW).astype(np.float32)
    power = np.abs(np.fft.rfft(frames, FFT)) ** 2
    cepstra = np.log(power @ _mel_filters() + QUIET**2 * WINDOW) @ _cosines()
    first = sliding_window_view(cepstra, len(SLOPE), axis=1) @ SLOPE
    return np.hstack([cepstra[:, CONTEXT // 2], first[:, len(SLOPE) // 2], SLOPE @ first])


@cache
def _mel_filters() -> np.ndarray:
    """(frequencies, BANDS) triangles, evenly spaced in mel = log(1 + hertz / 700)."""
    edges = 700 * np.expm1(np.linspace(0, np.log1p(RATE / 2 / 700), BANDS + 2))
    hertz = np.fft.rfftfreq(FFT, 1 / RATE)
    return np.stack([np.interp(hertz, edges[band : band + 3], [0, 1, 0]) for band in range(BANDS)], 1, dtype=np.float32)


@cache
def _cosines() -> np.ndarray:
    """(BANDS, COEFFICIENTS): the first columns of the type II cosine transform."""
    angles = np.outer(np.arange(BANDS) + 0.5, np.arange(COEFFICIENTS)) * np.pi / BANDS
    return (np.cos(angles) * np.sqrt(2 / BANDS)).astype(np.float32)
