"""The concept vocabulary, which is model-written, and each frame's score for every concept."""

import csv
import hashlib
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple, cast

import numpy as np

from indexer.cache import built

Kind = Literal["object", "scene", "action"]

_CSV = Path(__file__).with_name("vocabulary.csv").read_text(encoding="utf-8")
VERSION = hashlib.sha256(_CSV.encode()).hexdigest()[:12]
PROMPT = "a photo of {}."
LOGIT_SCALE = 112.7  # what SigLIP 2 learned to multiply its cosines by


class Concept(NamedTuple):
    """`general` is true of whatever `name` is true of: a dog is an animal, and a kitchen is a room."""

    name: str
    kind: Kind
    general: str


@cache
def vocabulary() -> tuple[Concept, ...]:
    """The concepts, in the order of the columns of their scores."""
    rows = csv.DictReader(_CSV.splitlines())
    return tuple(Concept(row["name"], cast(Kind, row["kind"]), row["general"]) for row in rows)


@cache
def concept_vectors() -> np.ndarray:
    """(concepts, 768) unit vectors, embedded once for each vocabulary and then mapped from the models folder."""
    return np.asarray(np.load(built(f"concepts-{VERSION}", _embed_vocabulary) / "vectors.npy", mmap_mode="r"))


def _embed_vocabulary(folder: Path) -> None:
    from indexer.siglip import embed_texts

    np.save(folder / "vectors.npy", embed_texts([PROMPT.format(concept.name) for concept in vocabulary()]))


def concept_scores(vectors: np.ndarray) -> np.ndarray:
    """(frames, 768) unit vectors -> (frames, concepts) scores in [0, 1]: sqrt(softmax(LOGIT_SCALE * cosines)).

    SigLIP's own sigmoid is near zero for nearly every bare name, which leaves a detector nothing to learn from.
    A frame's scores depend on that frame alone, never on the library.
    """
    if not len(vectors):
        return np.empty((0, len(vocabulary())), np.float32)
    return scores_of(np.asarray(vectors, np.float32) @ concept_vectors().T)


def scores_of(cosines: np.ndarray) -> np.ndarray:
    """As `concept_scores`, from the frames' (frames, concepts) cosines."""
    roots = np.exp(LOGIT_SCALE / 2 * (cosines - cosines.max(axis=1, keepdims=True)))
    return roots / np.linalg.norm(roots, axis=1, keepdims=True)
