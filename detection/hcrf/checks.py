"""Checks of what callers hand an HCRF."""

from collections.abc import Iterable, Sequence
from numbers import Integral, Real

import numpy as np

from indexer.errors import RecountError


class BadInput(RecountError, ValueError):
    """A ValueError too, as scikit-learn's conventions ask."""


def checked_videos(videos: Iterable, concepts: int | None = None) -> list[np.ndarray]:
    """Each video as a (shots, concepts) float32 array. A video may have no shots."""
    sequences = []
    for number, video in enumerate(videos):
        try:
            shots = np.asarray(video, np.float32)
        except (TypeError, ValueError) as error:
            raise BadInput(f"Video {number} is not an array of numbers: {error}") from error
        if shots.ndim != 2 or not shots.shape[1]:
            raise BadInput(f"Video {number} has the shape {shots.shape}; each video must be (shots, concepts).")
        concepts = concepts or shots.shape[1]
        if shots.shape[1] != concepts:
            raise BadInput(f"Video {number} has {shots.shape[1]} concepts where {concepts} are expected.")
        sequences.append(shots)
    return sequences


def is_positive(value: object) -> bool:
    return isinstance(value, Real) and 0 < float(value) < np.inf


def require(estimator: object, name: str, valid: bool, wanted: str) -> None:
    if not valid:
        raise BadInput(f"{name} must be {wanted}, not {getattr(estimator, name)!r}.")


def require_whole(estimator: object, **least: int) -> None:
    for name, bound in least.items():
        value = getattr(estimator, name)
        require(estimator, name, isinstance(value, Integral) and int(value) >= bound, f"a whole number from {bound}")


def checked_labels(y: Sequence | np.ndarray, videos: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The two classes, and each video's as 0 or 1."""
    if np.shape(y) != (len(videos),):
        raise BadInput(f"There are {len(videos)} videos, but the labels have the shape {np.shape(y)}.")
    classes, labels = np.unique(y, return_inverse=True)
    if len(classes) != 2 or not np.array_equal(classes, classes):
        raise BadInput(f"Training needs two distinct labels, positive and negative, not {classes[:5].tolist()}.")
    if len({label for label, video in zip(labels, videos, strict=True) if len(video)}) < 2:
        raise BadInput("Training needs a positive and a negative video that have shots.")
    return classes, labels


def checked_guidance(guidance: Sequence[np.ndarray | None] | None, videos: list[np.ndarray]) -> list[np.ndarray | None]:
    if guidance is None:
        return [None] * len(videos)
    if len(guidance) != len(videos):
        raise BadInput(f"There are {len(videos)} videos, but guidance for {len(guidance)}.")
    arrays = [None if shares is None else np.asarray(shares, np.float64) for shares in guidance]
    for number, (shares, video) in enumerate(zip(arrays, videos, strict=True)):
        if shares is not None and not (shares.shape == (len(video),) and np.all((shares >= 0) & (shares <= 1))):
            raise BadInput(f"The guidance for video {number} must be {len(video)} numbers in [0, 1], one a shot.")
    return arrays
