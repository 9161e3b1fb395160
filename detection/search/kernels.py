"""The inner loop of the scan."""

from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic

from detection.search.codes import QUERY_BITS, WORDS

_MIDDLE = np.float32(WORDS * 64 * (2**QUERY_BITS - 1) / 2)


@intrinsic
def _count_ones(_context: Any, word: Any) -> Any:
    """The processor's population count."""
    return numba.int64(word), lambda _context, builder, _signature, arguments: builder.ctpop(arguments[0])


@numba.njit(cache=True, nogil=True, fastmath=True)
def add_estimates(signs: np.ndarray, scales: np.ndarray, planes: np.ndarray, step: float, sums: np.ndarray) -> None:
    """sums[i] += scales[i] (signs[i] . q), where q = step / 2 * sum over p of 2^p planes[p], and bits stand for ±1."""
    for frame in range(len(signs)):
        differing = 0
        for plane in range(QUERY_BITS):
            for word in range(WORDS):
                differing += _count_ones(signs[frame, word] ^ planes[plane, word]) << plane
        sums[frame] += scales[frame] * step * (_MIDDLE - np.float32(differing))
