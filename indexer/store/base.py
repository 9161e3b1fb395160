"""The store's interface. All that decides a result is here; a subclass only keeps records and matches terms."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence

from indexer import terms
from indexer.analysis import CHANNELS, Analysis
from indexer.archive import Damaged
from indexer.batches import batches, batches_by_size
from indexer.store import postings, records
from indexer.store.records import ConceptSequence, Record

logger = logging.getLogger(__name__)

FORMAT = 1
VIDEOS_A_BATCH = 200
VIDEOS_A_READ = 20  # whole analyses, whose sizes are not known beforehand; a ten-hour one is about 30 MB
BYTES_A_WRITE = 32 << 20  # each write ends in a flush and a refresh, so it should be large
CANDIDATES = 1000

Stored = tuple[str, str, dict[str, bytes]]
"""A fingerprint, its head, and those of its parts that were asked for."""


class Store(ABC):
    """Analyses by fingerprint, safe to share between threads and processes.

    A video is written whole or not at all, and can be read and found as soon as `put` returns.
    """

    def put(self, analyses: Iterable[Analysis]) -> None:
        """Replaces all that is stored of each video, so pass analyses that hold every channel."""
        self._write_all(map(records.encode, analyses))

    def get(self, fingerprints: Iterable[str], channels: Collection[str] = CHANNELS) -> dict[str, Analysis]:
        """The known videos, in the order asked. Other channels are not read and are empty; `versions` is whole.

        A damaged video counts as unknown, so that it spoils no page and can be indexed again.
        """
        found = {}
        for batch in batches(dict.fromkeys(fingerprints), VIDEOS_A_BATCH):
            decoded = {}
            for fingerprint, head, parts in self._read(batch, channels):
                try:
                    decoded[fingerprint] = records.decode(fingerprint, head, parts)
                except Damaged as damage:
                    logger.warning("Video %s is left out. %s", fingerprint, damage)
            found.update({fingerprint: decoded[fingerprint] for fingerprint in batch if fingerprint in decoded})
        return found

    def concept_sequence(self, fingerprint: str) -> ConceptSequence | None:
        """What `find_concepts` knows of a video. None for a sound file or an unknown video."""
        for _, _, parts in self._read([fingerprint], [records.CONCEPTS]):
            if parts:
                return records.decode_concepts(parts[records.CONCEPTS])
        return None

    def find_words(self, text: str, exact: bool = False, limit: int = CANDIDATES) -> list[str]:
        """Videos in which any of the stems is said or shown, those with more and rarer ones first.

        With `exact`, those that hold the very words, in a row. Ties go by fingerprint.
        """
        stems = terms.stems(text) if exact else terms.content_stems(text) or terms.stems(text)
        weights = postings.word_weights(self.frequencies(stems), self.count())
        return self._best(weights, postings.phrase(text) if exact else "", limit) if weights and limit > 0 else []

    def find_concepts(self, names: Iterable[str], limit: int = CANDIDATES) -> list[str]:
        """Videos with any of the concepts among a frame's strongest, those with higher peak scores first."""
        weights = postings.concept_weights(names)
        return self._best(weights, "", limit) if weights and limit > 0 else []

    def frequencies(self, stems: Iterable[str]) -> dict[str, int]:
        """In how many videos each stem is said or shown."""
        asked = {stem: postings.word_term(stem) for stem in stems}
        counts = self._count_terms(sorted(set(asked.values()))) if asked else {}
        return {stem: counts.get(term, 0) for stem, term in asked.items()}

    def rebuild(self) -> None:
        """Writes every video again under today's vocabulary and tokeniser. Run it while nothing is being indexed."""
        self._encode_into(self, self.fingerprints())

    def _encode_into(self, target: "Store", fingerprints: Iterable[str]) -> None:
        target.put(each for batch in batches(fingerprints, VIDEOS_A_READ) for each in self.get(batch).values())

    def _write_all(self, new: Iterable[Record], on_progress: Callable[[int], object] | None = None) -> int:
        written = 0
        for batch in batches_by_size(new, Record.size, BYTES_A_WRITE):
            self._write(list({record.fingerprint: record for record in batch}.values()))
            written += len(batch)
            if on_progress:
                on_progress(written)
        return written

    @abstractmethod
    def delete(self, fingerprints: Iterable[str]) -> None: ...

    @abstractmethod
    def fingerprints(self) -> Iterator[str]:
        """Every video, in order."""

    @abstractmethod
    def count(self) -> int: ...

    @abstractmethod
    def _write(self, batch: Sequence[Record]) -> None: ...

    @abstractmethod
    def _read(self, fingerprints: Sequence[str], parts: Collection[str]) -> Iterable[Stored]: ...

    @abstractmethod
    def _records(self, fingerprints: Sequence[str]) -> Iterable[Record]:
        """The known videos, just as `_write` was given them."""

    @abstractmethod
    def _count_terms(self, asked: Sequence[str]) -> dict[str, int]: ...

    @abstractmethod
    def _best(self, weights: Mapping[str, int], phrase: str, limit: int) -> list[str]:
        """Videos with any of the terms, and with `phrase` if there is one, by summed weight and then fingerprint."""


def copy_store(
    source: Store,
    target: Store,
    fingerprints: Iterable[str] | None = None,
    on_progress: Callable[[int], object] | None = None,
) -> int:
    """Copies the given videos, or all, as they are stored, and returns how many. If it is cut short, run it again."""
    keys = source.fingerprints() if fingerprints is None else dict.fromkeys(fingerprints)
    stored = (record for batch in batches(keys, VIDEOS_A_READ) for record in source._records(batch))
    return target._write_all(stored, on_progress)
