"""Splits a shot into pieces where its picture changes, and picks the frame that stands for each."""

from typing import NamedTuple

import cv2
import numpy as np

from indexer.shots import BLANK_RANGE

SHORTEST = 1.5  # seconds; a shot with constant action gets a frame this often
LONGEST = 20.0  # and a still one this often
OPENING = 2.5  # the longest at a video's start: frames are cheap in a short clip, and each one counts
TAIL = 0.6  # a last piece shorter than this joins the one before
CHANGE = 0.4  # share of the picture that has changed x seconds, at which a piece ends
CHANGED_LEVELS = 12
NOISE_LEVELS, NOISE_SHARE = 32, 0.0005  # what compression changes in a still picture; a new word changes more


class Still(NamedTuple):
    time: float
    rgb: np.ndarray
    outline: np.ndarray  # (24, 32, 3)

    @classmethod
    def of(cls, time: float, rgb: np.ndarray) -> "Still":
        return cls(time, rgb, cv2.resize(rgb, (32, 24), interpolation=cv2.INTER_AREA).astype(np.int16))

    @property
    def blank(self) -> bool:
        """One colour all over."""
        return bool(np.ptp(self.outline, axis=(0, 1)).max() < BLANK_RANGE)

    def repeats(self, other: "Still") -> bool:
        return bool((cv2.absdiff(self.rgb, other.rgb) > NOISE_LEVELS).mean() < NOISE_SHARE and self.change(other) == 0)

    def change(self, other: "Still") -> float:
        """The share of the picture that differs."""
        return float((np.abs(self.outline - other.outline).max(axis=2) > CHANGED_LEVELS).mean())


def first_piece(stills: list[Still]) -> int:
    """How many of a shot's stills make a whole piece; 0 if it is too soon to say."""
    first = stills[0]
    later = next((n for n in reversed(range(len(stills))) if stills[-1].time - stills[n].time >= TAIL), 0)
    length = stills[later].time - first.time
    longest = min(max(first.time / 2, OPENING), LONGEST)
    return later if length >= longest or (length >= SHORTEST and first.change(stills[later]) * length >= CHANGE) else 0


def representative(stills: list[Still]) -> Still:
    """The sharpest of the most typical third, which leaves out flashes and blur. The ends may touch a cut."""
    stills = stills[1:-1] or stills
    outlines = np.array([still.outline for still in stills])
    oddness = np.abs(outlines - np.median(outlines, axis=0)).mean(axis=(1, 2, 3)).round()
    off_centre = np.abs(np.arange(len(stills)) - (len(stills) - 1) / 2)
    typical = np.lexsort((off_centre, oddness))[: min(len(stills) // 3 + 1, 4)]
    return max((stills[n] for n in typical), key=lambda still: cv2.Laplacian(still.rgb[..., 1], cv2.CV_16S).std())
