"""Near copies: the same footage encoded again. Hiding a distinct video is the worse error, so all must agree."""

import numpy as np

from detection.search.index import FrameIndex
from detection.search.tokens import KINDS

SAME_LENGTH = 0.25  # seconds: encoders pad and trim a few frames
SAME_GIST = 0.96
SAME_FRAME = 0.85  # the least alike: the two may have had frames picked a second apart
SAME_FRAMES = 0.93  # the median
SAME_WORDS = 0.7
STILL = 0.97  # every frame this close to the mean
COMPARED_FRAMES = 64


def likely_copies(index: FrameIndex, place: int, others: np.ndarray) -> np.ndarray:
    """The positions in `others` of the videos that have the same length, pictures and words as the one at `place`."""
    alike = np.flatnonzero(np.abs(index.durations[others] - index.durations[place]) <= SAME_LENGTH)
    gist = index.means(np.array([place]))[0]
    alike = alike[index.means(others[alike]) @ gist >= SAME_GIST]
    if len(alike) and index.products(index.rows(place), gist).min() >= STILL and not _stems(index, place, "speech"):
        # A fixed camera's recordings all look the same. If nobody speaks, only their dates tell them apart.
        alike = alike[index.dates[others[alike]] == index.dates[place]]
    return np.array(
        [n for n in alike if _same_frames(index, place, others[n]) and _same_words(index, place, others[n])], int
    )


def _same_frames(index: FrameIndex, one: int, other: int) -> bool:
    """Each one's frames have their like in the other at about the same time."""
    for here, there in ((index.rows(one), index.rows(other)), (index.rows(other), index.rows(one))):
        rows = np.unique(np.linspace(here.start, here.stop - 1, COMPARED_FRAMES).astype(int))
        after = there.start + np.searchsorted(index.tables["times"][there], index.tables["times"][rows])
        near = np.clip(after[:, None] + [-1, 0, 1], there.start, there.stop - 1)
        cosines = np.einsum("fd,fnd->fn", index.vectors(rows), index.vectors(near)).max(axis=1)
        if cosines.min() < SAME_FRAME or np.median(cosines) < SAME_FRAMES:
            return False
    return True


def _same_words(index: FrameIndex, one: int, other: int) -> bool:
    for kind in ("speech", "text"):
        first, second = _stems(index, one, kind), _stems(index, other, kind)
        if len(first & second) < SAME_WORDS * len(first | second):
            return False
    return True


def _stems(index: FrameIndex, place: int, kind: str) -> set[int]:
    tokens = index.tokens(place)
    return set(tokens["stem"][tokens["kind"] == KINDS.index(kind)].tolist())
