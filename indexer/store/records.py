"""An analysis as both stores keep it: a small head, and one part for each channel, so each can be read alone."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from indexer import archive, terms
from indexer.analysis import CHANNELS, Analysis, Descriptors, Media, Phrase, Picture, Word
from indexer.store import postings

CONCEPTS = "concepts"  # the part that holds the shot concept sequence
PARTS = (*CHANNELS, CONCEPTS)
CONCEPTS_A_FRAME = 10  # scores fall off steeply, so the rest of the vocabulary is close to zero
FRAMES_A_BATCH = 1024  # ten hours of dense scores would take over 100 MB


class ConceptSequence(NamedTuple):
    """Each frame's strongest concepts, under the vocabulary of the day it was stored."""

    vocabulary: str
    frames: list[dict[str, float]]


class Record(NamedTuple):
    fingerprint: str
    head: str  # JSON
    parts: dict[str, bytes]  # an empty channel has none
    words: str  # in order, for exact matches
    terms: list[str]  # what it is found by

    def size(self) -> int:
        """Roughly, in bytes of memory."""
        return sum(map(len, [self.head, self.words, *self.parts.values()])) + 64 * (len(self.terms) + 100)


def encode(analysis: Analysis) -> Record:
    head = {"media": asdict(analysis.media), "versions": analysis.versions, "language": analysis.language}
    parts = _channel_parts(analysis)
    text = "\n".join([terms.join(word.text for word in analysis.speech), *(phrase.text for phrase in analysis.text)])
    found_by = postings.word_terms(text)
    if len(analysis.picture.vectors):
        parts[CONCEPTS], peaks = _concept_part(analysis.picture.vectors)
        found_by += postings.concept_terms(peaks)
    return Record(analysis.fingerprint, json.dumps(head, default=float), parts, postings.phrase(text), found_by)


def decode(fingerprint: str, head: str, parts: Mapping[str, bytes]) -> Analysis:
    """Channels whose part is not given are left empty."""
    fields = json.loads(head)
    channels = {name: _channel(name, data) for name, data in parts.items()}
    return Analysis(fingerprint, Media(**fields["media"]), fields["versions"], language=fields["language"], **channels)


def decode_concepts(data: bytes) -> ConceptSequence:
    meta, arrays = archive.unpack(CONCEPTS, data)
    rows = zip(arrays["concepts"].tolist(), arrays["scores"].tolist(), strict=True)
    frames = [{meta["names"][index]: score for index, score in zip(*row, strict=True)} for row in rows]
    return ConceptSequence(meta["vocabulary"], frames)


def _channel_parts(analysis: Analysis) -> dict[str, bytes]:
    parts = {}
    picture = analysis.picture
    if len(picture.shots) or len(picture.times):
        arrays = {"shots": picture.shots, "pieces": picture.pieces, "times": picture.times, "vectors": picture.vectors}
        parts["picture"] = archive.pack("picture", {}, arrays)
    for name, sample in (("motion", analysis.motion), ("sound", analysis.sound)):
        if len(sample.times):
            parts[name] = archive.pack(name, {}, {"times": sample.times, "values": sample.values})
    for name, items in (("speech", analysis.speech), ("text", analysis.text)):
        if items:
            numbers = [(item.start, item.end, item.confidence, *getattr(item, "box", ())) for item in items]
            meta = {"texts": [item.text for item in items]}
            parts[name] = archive.pack(name, meta, {"numbers": np.array(numbers, np.float64)})
    return parts


def _channel(name: str, data: bytes) -> Any:
    meta, arrays = archive.unpack(name, data)
    if name == "picture":
        return Picture(**arrays)
    if name in ("motion", "sound"):
        return Descriptors(**arrays)
    starts, ends, confidences, *box = arrays["numbers"].T.tolist()
    if name == "speech":
        # Word's own constructor is Python, and would take most of the time of reading a transcript.
        return tuple(map(partial(tuple.__new__, Word), zip(starts, ends, meta["texts"], confidences, strict=True)))
    return tuple(map(Phrase, starts, ends, meta["texts"], confidences, zip(*box, strict=True)))


def _concept_part(vectors: np.ndarray) -> tuple[bytes, dict[str, float]]:
    """The sparse shot concept sequence, and each of its concepts' highest score."""
    from indexer import concepts  # only writers pay for loading it

    chosen, chosen_scores = [], []
    for start in range(0, len(vectors), FRAMES_A_BATCH):
        dense = concepts.concept_scores(vectors[start : start + FRAMES_A_BATCH])
        chosen.append(np.argpartition(dense, -CONCEPTS_A_FRAME)[:, -CONCEPTS_A_FRAME:].copy())
        chosen_scores.append(np.take_along_axis(dense, chosen[-1], axis=1))
    scores = np.concatenate(chosen_scores).astype(np.float16)
    used, indices = np.unique(np.concatenate(chosen), return_inverse=True)
    vocabulary = concepts.vocabulary()
    names = [vocabulary[index].name for index in used]
    peaks = np.zeros(len(used))
    np.maximum.at(peaks, indices, scores)
    meta = {"vocabulary": concepts.VERSION, "names": names}
    part = archive.pack(CONCEPTS, meta, {"concepts": indices.astype(np.uint16), "scores": scores})
    return part, dict(zip(names, peaks.tolist(), strict=True))
