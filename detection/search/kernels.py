"""The inner loops of a large library's search."""

from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic

from detection.search.codes import BLOCK, QUERY_BITS, WORDS

_MIDDLE = np.float32(WORDS * 64 * (2**QUERY_BITS - 1) / 2)
_inlined: Any = intrinsic  # its stubs count the context as an argument


@_inlined
def _count_ones(_context: Any, word: Any) -> Any:
    """The processor's population count."""
    return numba.int64(word), lambda _context, builder, _signature, arguments: builder.ctpop(arguments[0])


@numba.njit(cache=True, nogil=True, fastmath={"contract", "nnan", "nsz", "reassoc"})
def scan(
    signs: np.ndarray,
    traits: np.ndarray,
    planes: np.ndarray,
    weights: np.ndarray,
    bases: np.ndarray,
    edges: np.ndarray,
    estimates: np.ndarray,
    peaks: np.ndarray,
) -> None:
    """Fills `estimates` for the frames between the first and last `edges`, and `peaks` with each run's greatest.

    estimate = bases[frame // BLOCK] + weights . traits[frame] * (signs[frame] . q, 1, 1), where bits stand for ±1,
    and q is half the sum over p of 2^p planes[p].
    """
    low, middle, high = planes[0].copy(), planes[1].copy(), planes[2].copy()
    step, second, third = weights
    for run in range(len(peaks)):
        peak = np.float32(-np.inf)
        for frame in range(np.uint64(edges[run]), np.uint64(edges[run + 1])):
            differing = 0
            for word in range(len(low)):  # given a constant here, LLVM unrolls the loop and does not vectorise it
                bits = signs[frame, word]
                differing += (
                    _count_ones(bits ^ low[word])
                    + 2 * _count_ones(bits ^ middle[word])
                    + 4 * _count_ones(bits ^ high[word])
                )
            estimate = bases[frame // np.uint64(BLOCK)] + step * traits[frame, 0] * (_MIDDLE - np.float32(differing))
            estimate += second * traits[frame, 1] + third * traits[frame, 2]
            estimates[frame], peak = estimate, max(peak, estimate)
        peaks[run] = peak


@numba.njit(cache=True, nogil=True, fastmath=True)
def multiply(vectors: np.ndarray, rows: np.ndarray, query: np.ndarray, products: np.ndarray) -> None:
    """products = vectors[rows] @ query"""
    for n, row in enumerate(rows):
        total = np.float32(0)
        for dimension in range(len(query)):
            total += np.float32(vectors[row, dimension]) * query[dimension]
        products[n] = total
