"""A library's frames and words, laid out for scanning."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from detection.search import codes
from detection.search.text import hubness
from detection.search.tokens import TOKEN, term_hash
from indexer.analysis import VECTOR_SIZE, Picture

FORMAT = 4
FORGOTTEN = -1  # the revision of a record that withdraws a video
EXACT_FRAMES = 50_000  # up to here the vectors themselves are scanned, in less time than Numba takes to load
SAMPLED_FRAMES = 4096
ONE = 2**15 - 1  # vectors are kept as whole numbers, which NumPy multiplies six times as fast as float16

RECORD = np.dtype(
    [("id", "i8"), ("revision", "i8"), ("frames", "i8"), ("tokens", "i8"), ("duration", "f8"), ("date", "f8")]
)
TABLES = {
    # A row for each time that a video was added, changed or forgotten. Its last one counts.
    "records": RECORD,
    "means": np.dtype(("i2", VECTOR_SIZE)),
    # A row for each word, in the order of the records.
    "tokens": TOKEN,
    # The stems that people typed, which the store does not know of.
    "typed_stems": np.dtype("u4"),
    "typed_records": np.dtype("u4"),
    # A row for each frame, in the order of the records.
    "vectors": np.dtype(("i2", VECTOR_SIZE)),
    "times": np.dtype("f4"),
    "signs": np.dtype(("u8", codes.WORDS)),
    "traits": np.dtype(("f4", 3)),
    # A row for each block of frames.
    "centres": np.dtype(("f4", VECTOR_SIZE)),
}


class Entry(NamedTuple):
    """One video, as it goes into the index."""

    id: int
    revision: int
    duration: float = 0.0
    date: float = np.nan  # when it was shot, in seconds since 1970
    picture: Picture = Picture()
    tokens: np.ndarray = np.empty(0, TOKEN)


class Estimates(NamedTuple):
    frames: np.ndarray  # one for each row of the frames' tables
    peaks: np.ndarray  # each video's greatest, or -inf for a sound file


class FrameIndex:
    """An unchanging view of the tables. Videos are known by their place in `ids`, which is sorted."""

    def __init__(self, tables: Mapping[str, np.ndarray]) -> None:
        self.tables = tables
        records = tables["records"]
        last = len(records) - 1 - np.unique(records["id"][::-1], return_index=True)[1]
        self._records = last[records["revision"][last] != FORGOTTEN]
        self._edges = np.append(0, np.cumsum(records["frames"]))
        self.hubness = tables["traits"][:, 2]
        self.ids, self.revisions, self.counts, self._token_counts, self.durations, self.dates = (
            records[name][self._records] for name in RECORD.names or ()
        )
        self.starts = self._edges[self._records]
        self._token_starts = (np.cumsum(records["tokens"]) - records["tokens"])[self._records]

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> "FrameIndex":
        """An index in memory."""
        return cls(cls({name: np.empty(0, row) for name, row in TABLES.items()}).new_rows(entries))

    def places(self, ids: Iterable[int]) -> np.ndarray:
        """The places of those of the videos that are in the index, in the same order."""
        asked = np.fromiter(ids, np.int64)
        found = np.searchsorted(self.ids, asked)
        return found[self.ids.take(found, mode="clip") == asked] if len(self.ids) else found[:0]

    def rows(self, place: int) -> slice:
        return slice(self.starts[place], self.starts[place] + self.counts[place])

    def vectors(self, rows: np.ndarray | slice) -> np.ndarray:
        return self.tables["vectors"][rows] * np.float32(1 / ONE)

    def products(self, rows: np.ndarray | slice, query: np.ndarray) -> np.ndarray:
        """`vectors(rows) @ query`, without a copy of them in float32."""
        vectors, query = self.tables["vectors"], query.astype(np.float32) / ONE
        if isinstance(rows, np.ndarray) and len(vectors) > EXACT_FRAMES:
            return codes.products(vectors, rows, query)
        return np.einsum("fd,d->f", vectors[rows], query)

    def blends(self, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """(blends, 768): weighted sums of frames at unit length, from (blends, frames) arrays. Row -1 is left out."""
        sums = np.zeros((len(rows), VECTOR_SIZE), np.float32)
        for total, its_rows, its_weights in zip(sums, rows, weights, strict=True):
            total += its_weights[its_rows >= 0] @ self.tables["vectors"][its_rows[its_rows >= 0]]
        return _unit(sums)

    @cached_property
    def mean_frame(self) -> np.ndarray:
        sample = self.vectors(slice(None, None, len(self.hubness) // SAMPLED_FRAMES + 1))
        return sample.sum(axis=0) / max(len(sample), 1)

    def means(self, places: np.ndarray) -> np.ndarray:
        """(videos, 768): each one's mean frame at unit length, or zeros for a sound file."""
        return self.tables["means"][self._records[places]] * np.float32(1 / ONE)

    def tokens(self, place: int) -> np.ndarray:
        return self.tables["tokens"][self._token_starts[place] :][: self._token_counts[place]]

    def mentions(self, places: np.ndarray, stems: Iterable[str]) -> tuple[np.ndarray, np.ndarray]:
        """The rows of the videos' tokens that have one of the stems, and the position in `places` of each's video."""
        column, starts, counts = self.tables["tokens"]["stem"], self._token_starts[places], self._token_counts[places]
        runs = [column[first:last] for first, last in zip(starts.tolist(), (starts + counts).tolist(), strict=True)]
        hashes = np.fromiter(map(term_hash, stems), np.uint32)
        found = np.flatnonzero(np.isin(np.concatenate([column[:0], *runs]), hashes, kind="sort"))
        ends = np.cumsum(counts)
        videos = np.searchsorted(ends, found, side="right")
        return found + (starts + counts - ends)[videos], videos

    def typed(self, stem: str) -> np.ndarray:
        """The places of the videos that have the stem in a file name, a note or a correction."""
        records = self.tables["typed_records"][self.tables["typed_stems"] == term_hash(stem)]
        places = np.searchsorted(self.ids, self.tables["records"]["id"][records])
        return places[np.append(self._records, -1)[places] == records]

    def estimate(self, query: np.ndarray, hub_weight: float, bias: float) -> Estimates:
        """frame . query - hub_weight * hubness - bias: exact in a small library, and from the codes in a large one."""
        tables = self.tables
        if len(self.hubness) > EXACT_FRAMES:
            bases = np.einsum("bd,d->b", tables["centres"], query) - np.float32(bias)
            frames, peaks = codes.estimate(tables["signs"], tables["traits"], bases, self._edges, query, hub_weight)
        else:
            frames = self.products(slice(None), query) - hub_weight * self.hubness - bias
            filled, peaks = tables["records"]["frames"] > 0, np.full(len(tables["records"]), -np.inf, np.float32)
            peaks[filled] = np.maximum.reduceat(frames, self._edges[:-1][filled])
        return Estimates(frames, peaks[self._records])

    def new_rows(self, entries: Sequence[Entry]) -> dict[str, np.ndarray]:
        """What to append to each table, to add these videos or to replace their earlier records."""
        frames = [entry.picture.vectors.astype(np.float32) for entry in entries]
        vectors = np.concatenate([np.empty((0, VECTOR_SIZE), np.float32), *frames])
        sums = np.array([each.sum(axis=0) for each in frames], np.float32).reshape(-1, VECTOR_SIZE)
        records = [(e.id, e.revision, len(e.picture.times), len(e.tokens), e.duration, e.date) for e in entries]
        typed = [np.unique(entry.tokens["stem"][entry.tokens["typed"]]) for entry in entries]
        rows = {
            "records": np.array(records, RECORD),
            "means": _whole(_unit(sums)),
            "tokens": np.concatenate([np.empty(0, TOKEN), *(entry.tokens for entry in entries)]),
            "typed_stems": np.concatenate([np.empty(0, np.uint32), *typed]),
            "typed_records": len(self.tables["records"]) + np.repeat(np.arange(len(typed)), list(map(len, typed))),
            "vectors": _whole(vectors),
            "times": np.concatenate([[], *(entry.picture.times for entry in entries)]),
            **self._new_codes(vectors),
        }
        return {name: rows[name].astype(row.base, copy=False) for name, row in TABLES.items()}

    def _new_codes(self, vectors: np.ndarray) -> dict[str, np.ndarray]:
        """A block's centre is the mean of the frames just before it, and of those that open it."""
        first, old = len(self.tables["vectors"]), self.tables["centres"]
        starts = range(len(old) * codes.BLOCK, first + len(vectors), codes.BLOCK)
        recent = np.concatenate([self.vectors(slice(-codes.BLOCK, None)), vectors]) if starts else vectors
        ends = [len(recent) - len(vectors) + start - first + codes.BLOCK for start in starts]
        new = np.array([recent[:end][-codes.BLOCK :].mean(axis=0) for end in ends], np.float32).reshape(-1, VECTOR_SIZE)
        centres = np.concatenate([old, new])[np.arange(first, first + len(vectors)) // codes.BLOCK]
        signs, traits = codes.encode(vectors - centres, hubness(vectors))
        return {"signs": signs, "traits": traits, "centres": new}


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)


def _whole(vectors: np.ndarray) -> np.ndarray:
    return np.rint(vectors.clip(-1, 1) * ONE).astype(np.int16)
