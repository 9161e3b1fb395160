"""Finds cuts, dissolves and fades in a stretch of small frames, and takes no flash or shake for one."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

SIZE = (64, 48)
BINS = 64
REACH = 3.0  # seconds on either side of a frame that its verdict depends on

CUT = 0.15  # how far a cut's difference stands above those of the frames around it
NEW_PICTURE = 0.25  # the least difference across a gradual transition
FLASH_SECONDS = 0.25
DISSOLVE_HALVES = (0.16, 0.32, 0.64, 1.28)  # seconds
DISSOLVE_DETAIL = 0.6  # an even mix of two pictures has half their detail
DISSOLVE_RESIDUAL = 0.25  # 0 for a mix of still pictures, 0.75 for three unrelated ones
BLANK_RANGE = 10  # grey levels
FADE_SECONDS = 1.5


class Transitions(NamedTuple):
    starts: np.ndarray  # for each frame, whether a shot starts with it
    mixed: np.ndarray  # for each frame, whether it is part of a dissolve, a fade or a flash


class Frames:
    """What is compared of each frame. `times` is (n,), and `yuv` is (n, 48, 64, 3) uint8."""

    def __init__(self, times: np.ndarray, yuv: np.ndarray) -> None:
        self.times, self.count = times, len(times)
        yuv = without_borders(yuv)
        self.colours = np.array([colour_histogram(frame) for frame in yuv])
        luma = np.array(
            [cv2.resize(frame[..., 0], (32, 24), interpolation=cv2.INTER_AREA) for frame in yuv], np.float32
        )
        self.layouts = (luma - luma.mean(axis=(1, 2), keepdims=True)).reshape(self.count, -1)
        self.contrast = np.sqrt(squared(self.layouts) / self.layouts.shape[1])
        fine = yuv[..., 0].astype(np.float32)
        down, across = (np.diff(fine, axis=axis).reshape(self.count, -1) for axis in (1, 2))
        self.detail = squared(down) + squared(across) + 1
        grey = np.abs(yuv[:, ::8, ::8, 1:].mean(axis=(1, 2)) - 128).max(axis=1) < BLANK_RANGE
        self.blank = grey & (np.ptp(luma, axis=(1, 2)) < BLANK_RANGE)

    def difference(self, a: np.ndarray | int, b: np.ndarray | int) -> np.ndarray:
        """sqrt(Hellinger distance of the colour histograms x (1 - correlation of the layouts)), 0 to about 1.

        Both must change for it to be large: shake keeps the colours, and a change of light keeps the layout.
        """
        colour = np.sqrt(squared(self.colours[a] - self.colours[b]) / 2)
        covariance = np.einsum("...i,...i", self.layouts[a], self.layouts[b]) / self.layouts.shape[1]
        layout = 1 - covariance / (self.contrast[a] * self.contrast[b] + 1)
        return np.sqrt(colour * np.clip(layout, 0, 1))

    def around(self, index: np.ndarray | int, seconds: float) -> tuple[np.ndarray, np.ndarray]:
        """The first and last frames within so many seconds."""
        times = self.times[index]
        return np.searchsorted(self.times, times - seconds), np.searchsorted(self.times, times + seconds, "right") - 1


def find_transitions(times: np.ndarray, yuv: np.ndarray) -> Transitions:
    found = Transitions(np.zeros(len(times), bool), np.zeros(len(times), bool))
    if len(times):
        frames = Frames(times, yuv)
        mark_fades(frames, found)
        mark_cuts(frames, found)
        mark_dissolves(frames, found)
    return found


def mark_fades(frames: Frames, found: Transitions) -> None:
    """A blank stretch, with the fades on either side, ends the shot before it, unless it is only a flash."""
    edges = np.flatnonzero(np.diff(frames.blank, prepend=False, append=False))
    for first, after in edges.reshape(-1, 2):
        before, resumed = fade_end(frames, first, -1), fade_end(frames, after - 1, 1)
        found.mixed[before + 1 : resumed] = True
        if before >= 0 and after < frames.count:
            brief = frames.times[after] - frames.times[first] <= FLASH_SECONDS
            found.starts[after] = not brief or frames.difference(before, resumed) > NEW_PICTURE


def fade_end(frames: Frames, blank: int, step: int) -> int:
    """The frame at which contrast stops rising, going from a blank frame in the direction of `step`."""
    index = blank + step
    while (
        0 <= index + step < frames.count
        and abs(frames.times[index] - frames.times[blank]) < FADE_SECONDS
        and frames.contrast[index + step] > 1.02 * frames.contrast[index]
    ):
        index += step
    return index


def mark_cuts(frames: Frames, found: Transitions) -> None:
    """A cut stands out from the motion around it, and no frame just after it matches one just before."""
    index = np.arange(frames.count)
    steps = frames.difference(np.maximum(index - 1, 0), index)
    gaps = sliding_window_view(np.pad(frames.times, 4, constant_values=np.inf), 9) - frames.times[:, None]
    nearby = np.where(np.abs(gaps) < 1.1, sliding_window_view(np.pad(steps, 4), 9), 0)
    motion = np.sort(np.delete(nearby, 4, axis=1))[:, -2]  # the largest may be another cut
    for cut in np.flatnonzero(steps - motion > CUT).tolist():
        if found.mixed[cut - 1 : cut + 1].any() or found.starts[cut - 1]:
            continue
        first, last = frames.around(cut, FLASH_SECONDS)
        earlier, later = np.arange(min(int(first), cut - 1), cut), np.arange(cut, last + 1)
        found.starts[cut] = frames.difference(earlier[:, None], later).min() - motion[cut] > CUT


def mark_dissolves(frames: Frames, found: Transitions) -> None:
    """A dissolve's middle is the mean of two different pictures, and has less detail than they do."""
    candidates: list[tuple[float, int, int, int]] = []
    middle = np.arange(frames.count)
    for half in DISSOLVE_HALVES:
        a, b = frames.around(middle, half + 0.01)
        detail = 2 * frames.detail / (frames.detail[a] + frames.detail[b])
        m = middle[(detail < DISSOLVE_DETAIL) & (a < middle) & (middle < b)]
        a, b, layouts = a[m], b[m], frames.layouts
        residual = squared(layouts[m] - (layouts[a] + layouts[b]) / 2) / (squared(layouts[a] - layouts[b]) + 1)
        mixes = (residual < DISSOLVE_RESIDUAL) & (frames.difference(a, b) > NEW_PICTURE)
        candidates += zip((residual + detail[m])[mixes], a[mixes], m[mixes], b[mixes], strict=True)
    for _, first, centre, last in sorted(candidates):
        if not (
            found.starts[first + 1 : last + 1].any() or found.mixed[centre] or frames.blank[first : last + 1].any()
        ):
            found.starts[centre] = True
            way = frames.layouts[last] - frames.layouts[first]
            progress = np.einsum("ni,i", frames.layouts[first:last] - frames.layouts[first], way) / squared(way)
            found.mixed[first:last] |= np.abs(progress - 0.5) < 0.35


def without_borders(yuv: np.ndarray) -> np.ndarray:
    """Black bars would make all frames look alike."""
    lit = yuv[..., 0].max(axis=0) > 16 + BLANK_RANGE
    rows, columns = np.flatnonzero(lit.any(axis=1)), np.flatnonzero(lit.any(axis=0))
    if len(rows) < SIZE[1] / 4 or len(columns) < SIZE[0] / 4:
        return yuv
    return yuv[:, rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]


def colour_histogram(yuv: np.ndarray) -> np.ndarray:
    """The square roots of smoothed histograms of Y, U and V in each quarter of the frame; of unit length."""
    counts = np.bincount(((yuv >> 2) + first_bins(*yuv.shape[:2])).ravel(), minlength=12 * BINS).astype(np.float32)
    return np.sqrt(cv2.GaussianBlur(counts.reshape(12, BINS), (5, 1), 0).ravel() / yuv.size)


@cache
def first_bins(height: int, width: int) -> np.ndarray:
    row, column, plane = np.ogrid[:height, :width, :3]
    return ((2 * row // height * 6 + 2 * column // width * 3 + plane) * BINS).astype(np.uint16)


def squared(rows: np.ndarray) -> np.ndarray:
    return np.einsum("...i,...i", rows, rows)
