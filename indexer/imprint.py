"""Tells, without reading it again, whether a line of screen text is still there and still says the same."""

import cv2
import numpy as np

from indexer.analysis import Box
from indexer.strokes import CONTRAST, area_of

HEIGHT = 24  # pixels; every line is compared at this size, so the tolerances suit them all
STAYS = 0.6  # the share of its edges that a line keeps while it stays
CHANGED = 0.22  # the edges that a letter gains and loses when it becomes another, as a share of those it has


class Imprint:
    """The edges in a box. Those of a moving background are told from the line's own by the neighbouring frame."""

    def __init__(self, box: Box, grey: np.ndarray, following: np.ndarray) -> None:
        self._area = area_of(box, grey.shape)
        slopes = self._slopes(grey)
        self._edges, self._faint = slopes > CONTRAST, slopes > CONTRAST / 2
        steady = self._edges & (self._slopes(following) > CONTRAST / 2)
        if np.count_nonzero(steady) > np.count_nonzero(self._edges) * STAYS:
            self._edges = steady

    def stays(self, grey: np.ndarray) -> bool:
        kept = self._edges & (self._slopes(grey) > CONTRAST / 2)
        return bool(np.count_nonzero(kept) > STAYS * np.count_nonzero(self._edges))

    def changed(self, grey: np.ndarray, neighbour: np.ndarray) -> bool:
        """Whether some letter differs, as in "Round 2" after "Round 1"."""
        one, other = self._slopes(grey), self._slopes(neighbour)
        lost = self._edges & (np.maximum(one, other) <= CONTRAST / 2)
        gained = ~self._faint & (np.minimum(one, other) > CONTRAST)
        had, differs = (
            np.convolve(marks.sum(axis=(0, 1)), np.ones(HEIGHT // 2)) for marks in (self._edges, lost | gained)
        )
        return bool(differs.max() > CHANGED * np.percentile(had, 75))

    def _slopes(self, grey: np.ndarray) -> np.ndarray:
        """(4, HEIGHT, width): how much the box brightens to the right, down, to the left and up."""
        patch = grey[self._area]
        width = max(1, patch.shape[1] * HEIGHT // len(patch))
        patch = cv2.resize(patch, (width, HEIGHT), interpolation=cv2.INTER_AREA)
        across, down = (cv2.Sobel(patch, cv2.CV_16S, dx, 1 - dx, ksize=1) for dx in (1, 0))
        return np.stack([across, down, -across, -down])
