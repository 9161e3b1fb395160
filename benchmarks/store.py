"""Writing, reading and finding analyses in each store, on made-up videos of 10 frames and 100 words.

Run it as `python -m benchmarks.store`. The server is the tests' OpenSearch unless one is named.
"""

import argparse
import itertools
import statistics
import tempfile
import time
import uuid
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import numpy as np

from indexer.analysis import CHANNELS, VECTOR_SIZE, Analysis, Descriptors, Media, Picture, Word
from indexer.concepts import vocabulary
from indexer.store import Store, open_store
from tests.servers import OpenSearch

random = np.random.default_rng(0)


def made_up(number: int) -> Analysis:
    pieces = 3.0 * (np.arange(10)[:, None] + np.array([0, 1]))
    vectors = random.standard_normal((10, VECTOR_SIZE), np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    picture = Picture(pieces, pieces, pieces.mean(axis=1), vectors.astype(np.float16))
    sample = Descriptors(random.random(300), random.random((300, 39)).astype(np.float16))
    speech = tuple(Word(i, i + 0.3, f"w{rank % 30_000}", 0.9) for i, rank in enumerate(random.zipf(1.2, 100)))
    return Analysis(f"{number:032x}", Media(30.0, 640, 360, "25/1"), {}, picture, sample, sample, speech)


def milliseconds(action: Callable[[], object]) -> float:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def measure(store: Store, videos: int) -> dict[str, float]:
    def get(count: int, channels: tuple[str, ...]) -> None:
        store.get([f"{number:032x}" for number in random.choice(videos, count, replace=False)], channels)

    began = time.perf_counter()
    store.put(map(made_up, range(videos)))
    filling = 1000 * (time.perf_counter() - began) / videos
    later = map(made_up, itertools.count(videos))
    actions: dict[str, Callable[[], object]] = {
        "Write 1 video": lambda: store.put([next(later)]),
        "Read 20: picture, speech and text": partial(get, 20, ("picture", "speech", "text")),
        "Read 200: picture": partial(get, 200, ("picture",)),
        "Read 1,000: every channel": partial(get, 1000, CHANNELS),
        "Find two rare words": partial(store.find_words, "w900 w2000"),
        "Find a word that every video says": partial(store.find_words, "w1"),
        "Find an exact phrase of common words": partial(store.find_words, "w2 w3 w1", exact=True),
        "Find five concepts": partial(store.find_concepts, [concept.name for concept in vocabulary()[:500:100]]),
    }
    return {"Write all, for each video": filling} | {name: milliseconds(action) for name, action in actions.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--videos", type=int, default=3000, help="at least 1,000")
    parser.add_argument("--url", default="", help="a search server, on which an index is left behind")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        embedded = measure(open_store(folder, ""), options.videos)
        url = options.url or stack.enter_context(OpenSearch(for_speed=True)).url
        served = measure(open_store(folder, f"benchmark{uuid.uuid4().hex}", url), options.videos)
    print(f"| {options.videos:,} videos, median ms | Embedded | Server |\n|---|---|---|")
    for name in embedded:
        print(f"| {name} | {embedded[name]:.1f} | {served[name]:.1f} |")


if __name__ == "__main__":
    main()
