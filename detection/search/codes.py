"""One bit for each dimension of a frame vector, from which its cosine with a query can be estimated (RaBitQ).

With r a vector less its block's centre, and z = R r for a fixed rotation R, the code is the signs of z, and
r . q is about (sign(z) . R q) |z|^2 / sum|z|. The estimate is unbiased, and nothing is trained. Its error grows with
|q|, and half of any text's square length lies along one axis, so each frame's part along that axis is kept exactly.
"""

import hashlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np

from detection.search.text import text_axis
from indexer.analysis import VECTOR_SIZE
from indexer.threads import CORES

WORDS = VECTOR_SIZE // 64
BLOCK = 8192  # frames that share a centre, so that the centre follows the library as it grows
QUERY_BITS = 3  # a fourth would take away under 3% of the error
QUERY_STEP = 0.586  # in standard deviations: the best even step for 3 bits of a Gaussian (Max, 1960)
THREADS = min(CORES, 8)  # more than this only wait for memory

_threads = ThreadPoolExecutor(THREADS, "scan")


@cache
def rotation() -> np.ndarray:
    """Fixed random signs, then a cosine transform. Unlike a seeded generator, it is the same in every NumPy."""
    signs = np.unpackbits(np.frombuffer(hashlib.shake_128(b"recount").digest(VECTOR_SIZE // 8), np.uint8)) * 2.0 - 1
    middles = np.arange(VECTOR_SIZE) + 0.5
    return (np.cos(np.pi / VECTOR_SIZE * np.outer(middles, middles)) * signs * np.sqrt(2 / VECTOR_SIZE)).astype("f4")


def encode(residuals: np.ndarray, hubness: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The (frames, WORDS) signs and (frames, 3) traits of vectors from which their centres have been taken.

    The traits are the code's scale, the part along the text axis, and the hubness.
    """
    along = residuals @ text_axis()
    rotated = (residuals - np.outer(along, text_axis())) @ rotation().T
    scales = (rotated**2).sum(axis=1) / np.maximum(np.abs(rotated).sum(axis=1), 1e-12)
    return _pack(rotated > 0), np.column_stack([scales, along, hubness])


def estimate(
    signs: np.ndarray, traits: np.ndarray, bases: np.ndarray, edges: np.ndarray, query: np.ndarray, hub_weight: float
) -> tuple[np.ndarray, np.ndarray]:
    """About `residuals @ query - hub_weight * hubness` plus each block's base, and its peak between each two `edges`.

    It reads a thirtieth of the bytes of the vectors in float32.
    """
    from detection.search.kernels import scan  # importing Numba takes longer than a small library's search

    along = query @ text_axis()
    rotated = np.einsum("rd,d->r", rotation(), query - along * text_axis())  # BLAS would leave its threads spinning
    step = QUERY_STEP * max(float(rotated.std()), 1e-12)
    levels = np.clip(np.floor(rotated / step) + 2 ** (QUERY_BITS - 1), 0, 2**QUERY_BITS - 1).astype(np.uint8)
    planes, weights = _pack(levels >> np.arange(QUERY_BITS)[:, None] & 1), np.array([step, along, -hub_weight], "f4")
    estimates, peaks = np.empty(len(signs), np.float32), np.empty(len(edges) - 1, np.float32)

    def scan_runs(first: int, last: int) -> None:
        scan(signs, traits, planes, weights, bases, edges[first : last + 1], estimates, peaks[first:last])

    _share_out(scan_runs, [*np.searchsorted(edges, np.arange(THREADS) * len(signs) // THREADS), len(peaks)])
    return estimates, peaks


def products(vectors: np.ndarray, rows: np.ndarray, query: np.ndarray) -> np.ndarray:
    """`vectors[rows] @ query`, for the frames that the estimates put forward."""
    from detection.search.kernels import multiply

    found = np.empty(len(rows), np.float32)
    bounds = [n * len(rows) // THREADS for n in range(THREADS + 1)]
    _share_out(lambda first, last: multiply(vectors, rows[first:last], query, found[first:last]), bounds)
    return found


def _share_out(work: Callable[[int, int], None], bounds: list[int]) -> None:
    """Runs `work` between each two bounds, the first in this thread."""
    others = _threads.map(work, bounds[1:], bounds[2:])
    work(*bounds[:2])
    list(others)


def _pack(bits: np.ndarray) -> np.ndarray:
    return np.packbits(bits, axis=1).view(np.uint64)
