"""One bit for each dimension of a frame vector, from which its cosine with a query can be estimated (RaBitQ).

With r a vector less its block's centre, and z = R r for a fixed rotation R, the code is the signs of z, and
r . q is about (sign(z) . R q) |z|^2 / sum|z|. The estimate is unbiased, and nothing is trained.
"""

import hashlib
import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np

from indexer.analysis import VECTOR_SIZE

WORDS = VECTOR_SIZE // 64
BLOCK = 8192  # frames that share a centre, so that the centre follows the library as it grows
QUERY_BITS = 3  # a fourth would take away under 3% of the error
QUERY_STEP = 0.586  # in standard deviations: the best even step for 3 bits of a Gaussian (Max, 1960)
THREADS = min(os.cpu_count() or 1, 8)  # more than this only wait for memory

_threads = ThreadPoolExecutor(THREADS, "scan")


@cache
def rotation() -> np.ndarray:
    """Fixed random signs, then a cosine transform. Unlike a seeded generator, it is the same in every NumPy."""
    signs = np.unpackbits(np.frombuffer(hashlib.shake_128(b"recount").digest(VECTOR_SIZE // 8), np.uint8)) * 2.0 - 1
    middles = np.arange(VECTOR_SIZE) + 0.5
    return (np.cos(np.pi / VECTOR_SIZE * np.outer(middles, middles)) * signs * np.sqrt(2 / VECTOR_SIZE)).astype("f4")


def encode(residuals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The (frames, WORDS) signs and (frames,) scales of vectors from which their centres have been taken."""
    rotated = residuals @ rotation().T
    return _pack(rotated > 0), (rotated**2).sum(axis=1) / np.maximum(np.abs(rotated).sum(axis=1), 1e-12)


def estimate(signs: np.ndarray, scales: np.ndarray, centres: np.ndarray, query: np.ndarray) -> np.ndarray:
    """(frames,): about `vectors @ query`, reading a thirtieth of the bytes."""
    from detection.search.kernels import add_estimates  # importing Numba takes longer than a small library's search

    rotated = rotation() @ query
    step = QUERY_STEP * max(float(rotated.std()), 1e-12)
    levels = np.clip(np.floor(rotated / step) + 2 ** (QUERY_BITS - 1), 0, 2**QUERY_BITS - 1).astype(np.uint8)
    planes = _pack(levels >> np.arange(QUERY_BITS)[:, None] & 1)
    estimates = np.repeat(centres @ query, BLOCK)[: len(signs)]

    def scan(rows: slice) -> None:
        add_estimates(signs[rows], scales[rows], planes, np.float32(step), estimates[rows])

    share = len(signs) // THREADS + 1
    list(_threads.map(scan, [slice(first, first + share) for first in range(0, len(signs), share)]))
    return estimates


def _pack(bits: np.ndarray) -> np.ndarray:
    return np.packbits(bits, axis=1).view(np.uint64)
