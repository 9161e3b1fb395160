"""Where a description's hits end. The best of many frames always fits a little, so first: is the thing there at all?

Fits are cosines, less a share of the frame's hubness.
"""

import numpy as np

CUTOFF = 0.5  # the least score of a hit, to which the fit that `cutoff` gives is mapped
SURE = 0.06  # a hit in a library of any size
LEAST = 0.0  # never a hit below this; about one unrelated video in a hundred reaches it
REACH = 0.03  # once the thing is there, what fits nearly as well as the best is a hit too
SPREAD = 0.008  # a fit that is higher by this much is e times as likely to be real
CHANCE = -0.007  # the library's soft mean of fits, which is reached for under one absent thing in ten
FRAMES_A_VIDEO = 9  # a longer video has more chances to fit by accident


def cutoff(fits: np.ndarray, frames: int, is_there: bool = False) -> float:
    """The least fit of a hit, from those of the best videos and the number of frames that were searched.

    The mean of exp(fit / SPREAD) over the library is a Bayes factor for "some video shows it". It asks more of a
    lone hit the larger the library is, and lets several fair fits bear each other out.
    """
    if not len(fits):
        return SURE
    soft_mean = SPREAD * (np.logaddexp.reduce(fits / SPREAD) - np.log(max(frames / FRAMES_A_VIDEO, len(fits))))
    return float(np.clip(fits.max() - REACH, LEAST, SURE)) if is_there or soft_mean >= CHANCE else SURE


def handicap(frames: np.ndarray) -> np.ndarray:
    """How much better the best of so many frames fits by accident than the best of a short video's."""
    return SPREAD * np.log(np.maximum(frames / FRAMES_A_VIDEO, 1))
