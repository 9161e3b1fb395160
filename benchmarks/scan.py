"""Time the search for a text's 20 best frames among a million, beside NumPy and FAISS.

    RECOUNT_DATA=large python -m benchmarks.scan

Give it a library from `benchmarks.large_library`: more variations are added in memory, up to --frames. It needs
faiss-cpu, and 9 GB of memory.
"""

import argparse
import time
from collections.abc import Callable
from itertools import islice

import faiss
import numpy as np

from benchmarks.large_library import variations
from benchmarks.search import FORMS, queries
from detection.search.index import Entry, FrameIndex
from detection.search.pictures import best_places, look
from detection.search.probe import Probe
from detection.search.ranking import DEPTH
from detection.search.text import query_vector
from indexer.analysis import VECTOR_SIZE
from medsite import analyses, snapshot
from medsite.models import Video

TOP = 20
LEAST_SECONDS = 2.0  # for each way, so that a passing disturbance cannot decide a quick one's median
LISTS = 1024  # the square root of a million, as FAISS advises

Search = Callable[[np.ndarray], np.ndarray]


def library_index(frames: int) -> FrameIndex:
    index = snapshot.current()
    more = variations(list(analyses.load(Video.objects.all()[:2000], ["picture"]).values()), seed=1)
    missing = int(max(frames - index.counts.sum(), 0) / index.counts.mean())
    rows = index.new_rows([Entry(-1 - n, 1, picture=each.picture) for n, each in enumerate(islice(more, missing))])
    return FrameIndex({name: np.concatenate([old, rows[name]]) for name, old in index.tables.items()})


def recount_search(index: FrameIndex, query: np.ndarray) -> np.ndarray:
    probe = Probe(query, 0.0, 0.0)
    estimates = probe.estimate(index)
    seen = look(index, probe, best_places(estimates.peaks, DEPTH), estimates.frames)
    filled = seen.rows >= 0
    return seen.rows[filled][best_places(seen.log_odds[filled], TOP)]


def run(search: Search, asked: np.ndarray) -> tuple[float, list[np.ndarray]]:
    """The median milliseconds for one query at a time, and what each found."""
    times, found = [], []
    time.sleep(0.5)  # the last library's idle threads spin for a while
    while sum(times) < LEAST_SECONDS:
        for query in asked:
            start = time.perf_counter()
            found.append(search(query))
            times.append(time.perf_counter() - start)
    return 1000 * float(np.median(times)), found[: len(asked)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--frames", type=int, default=1_000_000)
    parser.add_argument("--queries", type=int, default=40)
    options = parser.parse_args()
    index = library_index(options.frames)
    texts = [
        text for form in ("Description", "One word") for text in islice(queries(FORMS[form], 0), options.queries // 2)
    ]
    asked, vectors = np.array([query_vector(text) for text in texts]), index.vectors(slice(None))
    baseline, truth = run(lambda query: np.argpartition(vectors @ query, -TOP)[-TOP:], asked)

    def report(name: str, search: Search) -> None:
        milliseconds, found = run(search, asked)
        recall = np.mean([np.isin(best, rows) for best, rows in zip(truth, found, strict=True)])
        print(f"| {name} | {milliseconds:.1f} | {baseline / milliseconds:.1f} | {recall:.1%} |", flush=True)

    print(f"| {len(vectors):,} frames | Median ms | Times NumPy's speed | Share of its top {TOP} |\n|---|---|---|---|")
    print(f"| NumPy float32 | {baseline:.1f} | 1.0 | 100.0% |")
    report("Recount", lambda query: recount_search(index, query))
    report("FAISS flat", lambda query: faiss.knn(query[None], vectors, TOP, faiss.METRIC_INNER_PRODUCT)[1])
    lists = faiss.index_factory(VECTOR_SIZE, f"IVF{LISTS},Flat", faiss.METRIC_INNER_PRODUCT)
    lists.train(vectors[:: max(len(vectors) // (40 * LISTS), 1)])
    lists.add(vectors)
    lists.parallel_mode = 1  # all cores on the one query
    for probed in (8, 32, 128, 256):
        lists.nprobe = probed
        report(f"FAISS IVF, {probed} of {LISTS} lists", lambda query: lists.search(query[None], TOP)[1])


if __name__ == "__main__":
    main()
