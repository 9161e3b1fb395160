"""Time whole results pages over HTTP, for queries that the server has not seen.

    python -m benchmarks.search LIBRARY

`benchmarks.large_library` makes a library of any size. RECOUNT_ELASTICSEARCH_URL chooses the store as usual.
"""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import psutil

from benchmarks.timing import seconds
from benchmarks.visitor import visit
from indexer.concepts import vocabulary
from tests.command_line import CommandLine

FORMS = {
    "Description": "a person is {action} with a {object} in a {scene}",
    "One word": "{object}",
    "Exclusion": "{action} -{object}",
    "Sequence": "{scene} then {action}",
}


def queries(form: str, seed: int) -> Iterator[str]:
    """No two are alike."""
    random, kinds = np.random.default_rng(seed), ("object", "scene", "action")
    names = [random.permutation([each.name for each in vocabulary() if each.kind == kind]) for kind in kinds]
    return (form.format(**dict(zip(kinds, drawn, strict=True))) for drawn in zip(*names, strict=False))


def report(name: str, actions: list[Callable[[], object]]) -> None:
    times = [1000 * seconds(action) for action in actions]
    print(f"| {name} | {len(times)} | {np.median(times):.0f} | {np.percentile(times, 95):.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("library", type=Path, help="a RECOUNT_DATA folder")
    parser.add_argument("--pages", type=int, default=50, help="for each form of query")
    options = parser.parse_args()

    with CommandLine(options.library.resolve()) as recount:
        server, visitor = visit(recount, "--no-worker")

        def page(query: str) -> object:
            """With the weaker results, so that no page is quick for being empty."""
            return visitor.get("/", q=query, weaker=1)

        print("| Search | Runs | Median ms | 95% within |\n|---|---|---|---|")
        report("The server's first page", [partial(page, "the first query")])
        held = []
        for seed, (name, form) in enumerate(FORMS.items()):
            asked = zip(queries(form, seed), range(options.pages), strict=False)
            report(name, [partial(page, query) for query, _ in asked])
            memory = psutil.Process(server.pid).memory_info()
            held.append(f"{(memory.rss - getattr(memory, 'shared', 0)) / 1e6:.0f}")
    print(f"\nMB that the server held after each form, besides mapped files: {', '.join(held)}")


if __name__ == "__main__":
    main()
