"""The library's analyses: what the store holds, with people's corrections laid over it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from django.conf import settings

from indexer.analysis import CHANNELS, Analysis, Word
from indexer.batches import batches, batches_by_size
from indexer.errors import RecountError
from indexer.store import Store, open_store
from medsite.models import Correction, Library, Video

# A batch's concept scores take about 20 MB for each hour of video.
BATCH_SECONDS = 5 * 3600
LEAST_SECONDS = BATCH_SECONDS / 512  # what a short video counts as


@cache
def store() -> Store:
    return store_at(settings.ELASTICSEARCH_URL)


def store_at(url: str) -> Store:
    """This library's part of the server at a URL or, with none, its embedded store."""
    name = Library.current().uuid.hex
    return open_store(settings.DATA, name, url, settings.ELASTICSEARCH_API_KEY, settings.ELASTICSEARCH_CA)


def load(videos: Iterable[Video], channels: Collection[str] = CHANNELS) -> dict[int, Analysis]:
    """Each video's analysis by its id. One that the store has lost is left out."""
    analyses = {}
    for batch in batches(videos):
        stored = store().get([video.fingerprint for video in batch], tuple(channels))
        corrections = defaultdict(list)
        if "speech" in channels:
            for correction in Correction.objects.filter(video__in=batch):
                corrections[correction.video_id].append(correction)
        for video in batch:
            if analysis := stored.get(video.fingerprint):
                analyses[video.pk] = corrected(analysis, corrections[video.pk])
    return analyses


def analysis_of(video: Video, channels: Collection[str] = CHANNELS) -> Analysis:
    if analysis := load([video], channels).get(video.pk):
        return analysis
    raise RecountError(f"The store has no analysis of {video.name}. Run recount index on its file to make one.")


def stream(videos: Iterable[Video], channels: Collection[str] = CHANNELS) -> Iterator[dict[int, Analysis]]:
    """As `load`, a batch at a time, so that memory does not grow with the library."""
    for batch in batches_by_size(videos, lambda video: max(video.duration, LEAST_SECONDS), BATCH_SECONDS):
        yield load(batch, channels)


def corrected(analysis: Analysis, corrections: Sequence[Correction]) -> Analysis:
    """Each correction replaces the words centred in its span, and shares that span evenly among its own."""
    if not corrections:
        return analysis
    words = list(analysis.speech)
    for correction in corrections:
        words = [word for word in words if not correction.start <= (word.start + word.end) / 2 <= correction.end]
        texts = correction.text.split()
        edges = np.linspace(correction.start, correction.end, len(texts) + 1).tolist()
        words += [Word(edges[i], edges[i + 1], text, 1.0) for i, text in enumerate(texts)]
    return replace(analysis, speech=tuple(sorted(words, key=lambda word: word.start)))
