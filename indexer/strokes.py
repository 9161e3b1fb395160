"""The cheap test for screen text. Writing is a dense row of upright strokes, and most of a picture is not."""

import cv2
import numpy as np

CONTRAST = 40  # grey levels across two pixels
CELL_WIDTH, CELL_HEIGHT = 16, 4
WORD_CELLS = (3, 2)  # across and down: about one small word
DENSITY = 0.14  # the share of a word's pixels that are the side of a stroke
MARGIN = 4  # cells above and below a row, for the detector to see its ascenders and some background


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

    def __init__(self) -> None:
        self.seen = np.zeros((1, 1), np.uint8)  # takes the picture's shape on first use

    def new_bands(self, strokes: np.ndarray, present: np.ndarray) -> list[slice]:
        """The runs of rows in which `strokes` may be new writing. `present` is all of the picture's, widened."""
        self.seen = self.seen & present
        new = _dense_rows(strokes & ~self.seen, DENSITY)
        if not new.any():
            return []
        # A tall line is dense only in places, so a band runs on through sparser rows.
        _, runs = cv2.connectedComponents(_dense_rows(strokes, DENSITY / 2).view(np.uint8))
        near = cv2.dilate(np.isin(runs, runs[new]).view(np.uint8), np.ones((2 * MARGIN + 1, 1), np.uint8))
        limits = np.flatnonzero(np.diff(near.ravel(), prepend=0, append=0)).reshape(-1, 2) * CELL_HEIGHT
        bands = [slice(top, bottom) for top, bottom in limits.tolist()]
        for band in bands:
            self.seen[band] = present[band]
        return bands


def _dense_rows(strokes: np.ndarray, density: float) -> np.ndarray:
    """(rows of cells, 1): whether any word-sized patch in each row is that dense."""
    height, width = strokes.shape
    marks = cv2.copyMakeBorder(
        cv2.compare(strokes, 0, cv2.CMP_GT), 0, -height % CELL_HEIGHT, 0, -width % CELL_WIDTH, cv2.BORDER_CONSTANT
    )
    cells = cv2.resize(marks, None, fx=1 / CELL_WIDTH, fy=1 / CELL_HEIGHT, interpolation=cv2.INTER_AREA)
    return cv2.blur(cells, WORD_CELLS).max(axis=1, keepdims=True) > 255 * density
