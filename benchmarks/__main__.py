"""Prints every table of timings, each with its peers or its floor beside it. It takes about half an hour.

    python -m benchmarks LIBRARY

LIBRARY is a RECOUNT_DATA folder with a few hundred real videos, of which the large libraries are variations.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.servers import OpenSearch


def run(benchmark: str, *arguments: object, data: Path | None = None) -> None:
    print(f"\n## {benchmark}\n", flush=True)
    env = os.environ | ({"RECOUNT_DATA": str(data)} if data else {})
    subprocess.run([sys.executable, "-m", f"benchmarks.{benchmark}", *map(str, arguments)], env=env, check=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("library", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 10_000, 100_000])
    parser.add_argument("--indexer", metavar="COMMAND", help="the peer for benchmarks.indexing")
    parser.add_argument("--pyhcrf", metavar="PYTHON", help="the peer for benchmarks.hcrf, which is left out without it")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        libraries = [Path(scratch, str(size)) for size in sorted(options.sizes)]
        for library in libraries:
            run("large_library", options.library, library.name, data=library)
        with OpenSearch(for_speed=True) as server:
            run("interfaces", *libraries, "--server", server.url)
            run("store", "--url", server.url)
        run("interfaces", libraries[0], "--events", 100)
        run("search", libraries[-1])
        run("scan", data=libraries[-1])
    run("detector")
    run("indexing", "--recording", 180, "--clips", 1000, *(["--peer", options.indexer] if options.indexer else []))
    if options.pyhcrf:
        run("hcrf", options.pyhcrf)
