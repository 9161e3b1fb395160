"""What an event is learned from: its labels, a sample of the library, and the library's codebooks."""

import uuid
from collections.abc import Collection, Iterable, Sequence
from typing import Protocol

from django.core.files.base import ContentFile

from detection import fisher
from detection.examples import Example
from indexer.analysis import Analysis
from indexer.batches import batches
from indexer.pipeline import VERSIONS
from medsite import analyses
from medsite.models import Codebook, Video

BACKGROUND_VIDEOS = 2000
BACKGROUND_SECONDS = 20 * 3600
CODED_CHANNELS = ("motion", "sound")


class Labelled(Protocol):
    """A `Label`, or a row of a labels file."""

    @property
    def video_id(self) -> int: ...
    @property
    def kind(self) -> str: ...
    @property
    def start(self) -> float | None: ...
    @property
    def end(self) -> float | None: ...


def examples(labels: Iterable[Labelled]) -> list[Example]:
    """In order of fingerprint, so that neither the order of indexing nor that of labelling changes a detector."""
    labels = list(labels)
    ids = {label.video_id for label in labels}
    loaded = analyses.load(video for batch in batches(ids) for video in Video.objects.filter(pk__in=batch))
    found = [Example(loaded[k.video_id], k.kind, k.start, k.end) for k in labels if k.video_id in loaded]
    return sorted(found, key=lambda example: (example.analysis.fingerprint, example.start or 0, example.end or 0))


def background(labelled: Collection[int] = ()) -> list[Analysis]:
    """Unlabelled videos. Fingerprints are hashes, so the first few are a random sample, and always the same one."""
    sample: list[Video] = []
    seconds = 0.0
    for video in Video.objects.order_by("fingerprint")[: BACKGROUND_VIDEOS + len(labelled)]:
        if video.pk not in labelled and seconds < BACKGROUND_SECONDS and len(sample) < BACKGROUND_VIDEOS:
            sample.append(video)
            seconds += video.duration
    return list(analyses.load(sample).values())


def codebooks(sample: Sequence[Analysis]) -> dict[str, fisher.Codebook]:
    """The library's Fisher codebooks. One that is missing is fitted on the sample, if that has enough descriptors."""
    found = {}
    for channel in CODED_CHANNELS:
        key = {"channel": channel, "version": VERSIONS[channel]}
        row = Codebook.objects.filter(**key).first()
        if row is None:
            current = [getattr(a, channel) for a in sample if a.versions.get(channel) == VERSIONS[channel]]
            if (fitted := fisher.Codebook.fit(current)) is None:
                continue
            row, _ = Codebook.objects.get_or_create({"file": ContentFile(fitted.to_bytes(), uuid.uuid4().hex)}, **key)
        with row.file.open() as file:
            found[channel] = fisher.Codebook.from_bytes(file.read())
    return found
