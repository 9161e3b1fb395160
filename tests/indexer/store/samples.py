"""Analyses whose every value is known."""

import numpy as np

from indexer.analysis import CHANNELS, VECTOR_SIZE, Analysis, Descriptors, Media, Phrase, Picture, Word
from indexer.concepts import concept_vectors, vocabulary


def saying(fingerprint, speech, text=""):
    words = tuple(Word(index, index + 0.5, word, 0.9) for index, word in enumerate(speech.split()))
    phrases = (Phrase(0.1, 2.3, text, 0.7, (0.1, 0.2, 0.3, 0.4)),) if text else ()
    return Analysis(fingerprint, Media(10.0), {"speech": 1, "text": 1}, speech=words, text=phrases)


def showing(fingerprint, *frames):
    """Each frame is an even mix of the concepts that it names."""
    names = [concept.name for concept in vocabulary()]
    vectors = np.array([concept_vectors()[[names.index(name) for name in frame]].sum(axis=0) for frame in frames])
    return Analysis(fingerprint, Media(10.0, 640, 360), {"picture": 1}, _picture(vectors))


def whole(fingerprint, frames=3, words=5, seed=0):
    """With something in every channel."""
    random = np.random.default_rng(seed)
    spoken = saying(fingerprint, " ".join(f"word{number}" for number in random.integers(5000, size=words)), "Café\n\0")
    return Analysis(
        fingerprint,
        Media(frames * 2.0, 1920, 1080, "30000/1001", "01:00:00;02", "2020-02-29T12:00:00+00:00"),
        dict.fromkeys(CHANNELS, seed),
        _picture(random.standard_normal((frames, VECTOR_SIZE), np.float32)),
        Descriptors(random.random(7), random.random((7, 12)).astype(np.float16)),
        Descriptors(random.random(9), random.random((9, 39)).astype(np.float16)),
        spoken.speech,
        spoken.text,
        "en",
    )


def assert_same(found, expected):
    for name in ("fingerprint", "media", "versions", "speech", "text", "language"):
        assert getattr(found, name) == getattr(expected, name)
    for channel in ("picture", "motion", "sound"):
        for name in type(getattr(expected, channel)).__dataclass_fields__:
            arrays = (getattr(getattr(analysis, channel), name) for analysis in (found, expected))
            np.testing.assert_array_equal(*arrays, strict=True)


def _picture(vectors):
    pieces = 2.0 * (np.arange(len(vectors))[:, None] + np.array([0, 1]))
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return Picture(np.array([[0, pieces[-1, 1]]]), pieces, pieces.mean(axis=1), units.astype(np.float16))
