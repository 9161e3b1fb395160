"""Time whole results pages over HTTP, for queries that the server has not seen, and a cold `recount search`.

    python -m benchmarks.search LIBRARY

`benchmarks.large_library` makes a library of any size. RECOUNT_ELASTICSEARCH_URL chooses the store as usual.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import numpy as np
import psutil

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
    times = []
    for action in actions:
        start = time.perf_counter()
        action()
        times.append(1000 * (time.perf_counter() - start))
    print(f"| {name} | {len(times)} | {np.median(times):.0f} | {np.percentile(times, 95):.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("library", type=Path, help="a RECOUNT_DATA folder")
    parser.add_argument("--pages", type=int, default=50, help="for each form of query")
    options = parser.parse_args()
    browser = build_opener(HTTPCookieProcessor(), ProxyHandler({}))

    with CommandLine(options.library.resolve()) as recount:
        server, site = recount.serve("--no-worker")
        browser.open(server.wait_for(r"http://\S+/sign-in/\S+"))

        def page(query: str) -> bytes:
            """With the weaker results, so that no page is quick for being empty."""
            return browser.open(f"{site}/?{urlencode({'q': query, 'weaker': 1})}").read()

        print("| Search | Runs | Median ms | 95% within |\n|---|---|---|---|")
        report("The server's first page", [partial(page, "the first query")])
        held = []
        for seed, (name, form) in enumerate(FORMS.items()):
            asked = zip(queries(form, seed), range(options.pages), strict=False)
            report(name, [partial(page, query) for query, _ in asked])
            memory = psutil.Process(server.pid).memory_info()
            held.append(f"{(memory.rss - getattr(memory, 'shared', 0)) / 1e6:.0f}")
        report("`recount search`, cold", [partial(recount, "search", "a dog on a beach")] * 3)
    print(f"\nMB that the server held after each form, besides mapped files: {', '.join(held)}")


if __name__ == "__main__":
    main()
