"""How well frames and videos fit a description, with no training. No score depends on the rest of the library."""

from functools import lru_cache

import numpy as np

from indexer.concepts import concept_vectors
from indexer.siglip import embed_texts

NEAREST_CONCEPTS = 16
HUB_SHARE = 0.5
POOLING_TEMPERATURE = 0.02


@lru_cache(maxsize=256)
def text_vector(text: str) -> np.ndarray:
    """The (768,) unit vector of a description. It is shared between callers, so it is read-only."""
    vector = embed_texts([text])[0]
    vector.flags.writeable = False
    return vector


def hubness(vectors: np.ndarray) -> np.ndarray:
    """(frames,): how well each frame fits any text at all, as its mean cosine with its nearest concepts."""
    cosines = vectors.astype(np.float32) @ concept_vectors().T
    return np.partition(cosines, -NEAREST_CONCEPTS, axis=1)[:, -NEAREST_CONCEPTS:].mean(axis=1)


def frame_fit(vectors: np.ndarray, query_vector: np.ndarray) -> np.ndarray:
    """(frames,): cosine with the query, less a share of the frame's hubness."""
    return vectors.astype(np.float32) @ query_vector - HUB_SHARE * hubness(vectors)


def video_fit(fits: np.ndarray) -> float:
    """The mean of a video's frame fits, weighted by their softmax. It is -inf for a video with no frames."""
    if not len(fits):
        return -np.inf
    weights = np.exp((fits - fits.max()) / POOLING_TEMPERATURE)
    return float(weights @ fits / weights.sum())
