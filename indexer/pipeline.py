"""From a file to its analysis. Importing this is quick: the models and the decoder load on first use."""

from collections.abc import Callable, Collection, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from pathlib import Path

import numpy as np

from indexer.analysis import Analysis
from indexer.files import fingerprint

# Raise a channel's version when what it finds changes. That channel alone is then redone.
VERSIONS = {"picture": 1, "motion": 1, "sound": 1, "speech": 1, "text": 1}
TICK = 0.5  # seconds between reports of progress


def stale_channels(versions: Mapping[str, int], skip: Collection[str] = ()) -> set[str]:
    """The wanted channels that have not run, or ran in an older version."""
    return {name for name, version in VERSIONS.items() if name not in skip and versions.get(name, 0) < version}


def prepare_models(skip: Collection[str] = (), report: Callable[[str], object] = print) -> None:
    """Downloads and converts whatever is missing, and says so. With everything in place it needs no network."""
    from indexer import concepts, ffmpeg, siglip
    from indexer.cache import announcing

    with announcing(report):
        ffmpeg.program("ffmpeg")
        siglip.converted()
        if siglip.gpu_providers():
            siglip.converted_for_gpu()
        concepts.concept_vectors()
        if "speech" not in skip:
            from indexer import speech

            speech.prepare()


def analyse(
    path: Path,
    skip: Collection[str] = (),
    previous: Analysis | None = None,
    on_frame: Callable[[float, np.ndarray], object] | None = None,
    on_progress: Callable[[float], object] | None = None,
) -> Analysis:
    """Runs the channels that `previous` lacks, less those in `skip`, in one pass over the file. Calls may overlap.

    `on_frame(time, rgb)` gets each frame that is embedded, from any thread. `on_progress(share)` is called from this
    thread twice a second, and whatever it raises cancels the work.
    """
    channels = stale_channels(previous.versions if previous else {}, skip)
    if previous and not channels:
        return previous

    from indexer.reading import Reading

    reading = Reading(Path(path), channels, on_frame)
    with ThreadPoolExecutor(1, "read") as thread:
        work = thread.submit(reading.run)
        try:
            key = previous.fingerprint if previous else fingerprint(Path(path))
            while not work.done():
                if on_progress:
                    on_progress(reading.share())
                wait([work], TICK)
                reading.watch(TICK)
            media, found = work.result()
        except BaseException:
            reading.cancel()
            raise
    if on_progress:
        on_progress(1.0)
    analysis = previous or Analysis(key, media)
    if "picture" in channels:
        found["media"] = media
    return replace(analysis, versions=analysis.versions | {name: VERSIONS[name] for name in channels}, **found)
