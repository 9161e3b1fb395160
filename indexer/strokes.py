"""The cheap test for screen text. Writing is a dense row of upright strokes, and most of a picture is not."""

from typing import NamedTuple

import cv2
import numpy as np

from indexer.analysis import Box

CONTRAST = 40  # grey levels across two pixels
CELL_WIDTH, CELL_HEIGHT = 16, 4
WORD_CELLS = (3, 2)  # across and down: about one small word
SPARSE = 0.05  # the share of pixels that are the side of a stroke, even in the tallest writing
MARGIN = (7, 5)  # cells down and across, for the detector to see a line's ascenders and some background
REACH = (13, 7)  # cells down and across, for it to tell whether a word-like patch is a word
ACROSS, DOWN = (1, 11), (15, 3)  # rows and columns within which a letter's opposite edges lie

Area = tuple[slice, slice]


class Suspect(NamedTuple):
    area: Area  # all that may be writing
    cores: list[Area]  # the parts of it that look most like writing


def area_of(box: Box, shape: tuple[int, ...]) -> Area:
    left, top, right, bottom = box
    return np.s_[int(top * shape[0]) : int(bottom * shape[0]) + 1, int(left * shape[1]) : int(right * shape[1]) + 1]


def shrink(grey: np.ndarray, side: int) -> np.ndarray:
    """No larger than `side` either way."""
    factor = side / max(grey.shape)
    if factor >= 1:
        return grey
    size = (max(1, round(grey.shape[1] * factor)), max(1, round(grey.shape[0] * factor)))
    # Averaging by area is quick only for a factor of two, and interpolation loses nothing above that.
    return cv2.resize(grey, size, interpolation=cv2.INTER_AREA if factor <= 0.5 else cv2.INTER_LINEAR)


def find_strokes(grey: np.ndarray) -> np.ndarray:
    """1 where the picture brightens sharply from left to right, 2 where it darkens, and else 0.

    `a & b` is then the strokes that two pictures share.
    """
    slope = cv2.Sobel(grey, cv2.CV_16S, 1, 0, ksize=1)
    return (slope > CONTRAST).view(np.uint8) + 2 * (slope < -CONTRAST).view(np.uint8)


def widen(strokes: np.ndarray) -> np.ndarray:
    """By a pixel each way, which is how far noise and compression move them."""
    return strokes | np.roll(strokes, 1, axis=1) | np.roll(strokes, -1, axis=1)


class Watch:
    """Remembers the strokes that the detector has seen for as long as they stay, so that it sees none twice."""

    def __init__(self, density: float) -> None:
        """`density` is the share of a word's pixels that must be the side of a stroke."""
        self._density = density
        self.seen = np.zeros((1, 1), np.uint8)  # takes the picture's shape on first use

    def suspects(self, grey: np.ndarray, strokes: np.ndarray, present: np.ndarray) -> list[Suspect]:
        """Where `strokes` may be new writing. They are some of the strokes of `grey`; `present` is all, widened."""
        self.seen = self.seen & present
        new = strokes & ~self.seen
        if _density(new).max() <= self._density:
            return []
        wordy = _density(new * _letter_like(grey, strokes)) > self._density
        # A tall line is dense only in places, so an area runs on through sparser cells.
        around = cv2.dilate((_density(strokes) > SPARSE).view(np.uint8), np.ones(MARGIN, np.uint8))
        _, labels = cv2.connectedComponents(around)
        near = cv2.dilate(wordy.view(np.uint8), np.ones(REACH, np.uint8)).view(bool)
        found = []
        for label in np.unique(labels[wordy]):
            (area,) = _areas(labels == label)
            self.seen[area] = present[area]
            found.append(Suspect(area, _areas((labels == label) & near)))
        return found


def _areas(cells: np.ndarray) -> list[Area]:
    """The pixels around each connected group of cells."""
    _, _, extents, _ = cv2.connectedComponentsWithStats(cells.view(np.uint8))
    corners = extents[1:, :4] * np.tile([CELL_WIDTH, CELL_HEIGHT], 2)
    return [np.s_[top : top + height, left : left + width] for left, top, width, height in corners.tolist()]


def _letter_like(grey: np.ndarray, strokes: np.ndarray) -> np.ndarray:
    """Where both sides of a stroke are near, and so are a top and a bottom: not a fence, nor one edge of a thing."""
    slope = cv2.Sobel(grey, cv2.CV_16S, 0, 1, ksize=1)
    like = np.ones(grey.shape, np.uint8)
    for marks, reach in (
        (strokes & 1, ACROSS),
        (strokes >> 1, ACROSS),
        (slope > CONTRAST, DOWN),
        (slope < -CONTRAST, DOWN),
    ):
        like &= cv2.dilate(marks.view(np.uint8), np.ones(reach, np.uint8)).view(np.uint8)
    return like


def _density(strokes: np.ndarray) -> np.ndarray:
    """For each cell, the share of strokes in the word-sized patch around it."""
    height, width = strokes.shape
    _, marks = cv2.threshold(strokes, 0, 255, cv2.THRESH_BINARY)
    marks = cv2.copyMakeBorder(marks, 0, -height % CELL_HEIGHT, 0, -width % CELL_WIDTH, cv2.BORDER_CONSTANT)
    cells = cv2.resize(marks, None, fx=1 / CELL_WIDTH, fy=1 / CELL_HEIGHT, interpolation=cv2.INTER_AREA)
    return cv2.blur(cells, WORD_CELLS) / 255
