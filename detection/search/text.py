"""Descriptions as vectors, and what must be taken from a frame's cosine with one to make frames comparable."""

from functools import cache, lru_cache

import numpy as np

from indexer.concepts import PROMPT, concept_vectors
from indexer.siglip import embed_texts

NEAREST_CONCEPTS = 64


def text_vector(text: str) -> np.ndarray:
    """The (768,) unit vector of a text. It is shared between callers, so it is read-only."""
    return _mean_vector(text)


def query_vector(text: str) -> np.ndarray:
    """As `text_vector`, but halfway to the text as a caption: the model was trained on captions, not on bare words."""
    return _mean_vector(text, PROMPT.format(text))


@cache
def text_axis() -> np.ndarray:
    """The direction that all texts share, at unit length."""
    total = concept_vectors().sum(axis=0)
    return total / np.linalg.norm(total)


def hubness(vectors: np.ndarray) -> np.ndarray:
    """(frames,): how well each frame fits any text at all, as its mean cosine with its nearest concepts."""
    return hubness_of(vectors.astype(np.float32) @ concept_vectors().T)


def hubness_of(cosines: np.ndarray) -> np.ndarray:
    """As `hubness`, from the frames' (frames, concepts) cosines."""
    return np.partition(cosines, -NEAREST_CONCEPTS, axis=1)[:, -NEAREST_CONCEPTS:].mean(axis=1)


@lru_cache(maxsize=512)
def _mean_vector(*texts: str) -> np.ndarray:
    vector = embed_texts(texts).sum(axis=0)
    vector /= np.linalg.norm(vector)
    vector.flags.writeable = False
    return vector
