"""Fill the library in RECOUNT_DATA with variations on the videos of a real one.

    RECOUNT_DATA=large python -m benchmarks.large_library REAL_LIBRARY 100000

The new videos have frames, words and names, but no files, motion or sound.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
from django.db import transaction

import benchmarks.django_library  # noqa: F401
from indexer.analysis import Analysis, Word
from indexer.batches import batches
from indexer.concepts import vocabulary
from indexer.store import open_store
from medsite import analyses, snapshot
from medsite.models import Library, Video, VideoFile

# These leave a frame at a cosine of about 0.9 from its original: another take of the same subject.
VIDEO_SHIFT, FRAME_SHIFT, NOISE = 0.4, 0.2, 0.1
SPOKEN_WORDS = 50


def real_analyses(library: Path) -> list[Analysis]:
    """Those with frames, from a library that uses the embedded store."""
    store = open_store(library, "")
    stored = store.get(store.fingerprints(), ["picture", "speech", "text"]).values()
    return [analysis for analysis in stored if len(analysis.picture.times)]


def variations(real: Sequence[Analysis], seed: int = 0) -> Iterator[Analysis]:
    """Endless. Frames move along differences between real frames, so they vary as real footage does.

    Every other silent video is given speech, drawn from the words of the vocabulary by Zipf's law.
    """
    random = np.random.default_rng(seed)
    frames = np.concatenate([analysis.picture.vectors for analysis in real]).astype(np.float32)
    noise = random.standard_normal(frames.shape, np.float32) / np.sqrt(frames.shape[1], dtype=np.float32)
    words = random.permutation(sorted({word for concept in vocabulary() for word in concept.name.split()})).tolist()

    def differences(rows: np.ndarray, count: int) -> np.ndarray:
        return rows[random.integers(len(rows), size=count)] - rows[random.integers(len(rows), size=count)]

    while True:
        original = real[random.integers(len(real))]
        count = len(original.picture.times)
        vectors = original.picture.vectors + VIDEO_SHIFT * differences(frames, 1)
        vectors += FRAME_SHIFT * differences(frames, count) + NOISE * differences(noise, count)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        speech = original.speech
        if not speech and random.random() < 0.5:
            starts = np.linspace(0, original.media.duration, SPOKEN_WORDS, endpoint=False).tolist()
            ranks = (len(words) ** random.random(SPOKEN_WORDS)).astype(int) - 1
            speech = tuple(
                Word(start, start + 0.1, words[rank], 0.9) for start, rank in zip(starts, ranks, strict=True)
            )
        picture = replace(original.picture, vectors=vectors.astype(np.float16))
        yield replace(original, fingerprint=random.bytes(16).hex(), picture=picture, speech=speech)


def fill(real: Sequence[Analysis], videos: int) -> None:
    """Add videos until the library has that many, and build its snapshot."""
    first = Video.objects.count()
    for batch in batches(zip(range(first, videos), variations(real, first), strict=False), 2000):
        analyses.store().put(analysis for _, analysis in batch)
        with transaction.atomic():
            revision = Library.next_revision()
            rows = Video.objects.bulk_create(
                Video(
                    fingerprint=analysis.fingerprint,
                    name=f"clip_{number:06}.mp4",
                    duration=analysis.media.duration,
                    date=datetime(2010, 1, 1, tzinfo=UTC) + timedelta(hours=number),
                    versions=analysis.versions,
                    revision=revision,
                )
                for number, analysis in batch
            )
            VideoFile.objects.bulk_create(
                VideoFile(
                    path=Path(f"/large/{video.date.year}/{video.name}"),
                    name=video.name,
                    video=video,
                    size=1,
                    modified_ns=0,
                    state=VideoFile.State.INDEXED,
                )
                for video in rows
            )
    snapshot.current()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("real", type=Path, help="the RECOUNT_DATA folder of a library of real videos")
    parser.add_argument("videos", type=int)
    arguments = parser.parse_args()
    fill(real_analyses(arguments.real), arguments.videos)
