"""Prints every table of timings, with peers and floors beside them. It takes about an hour, and 25 GB of disk.

    python -m benchmarks LIBRARY --plain-stack COMMAND --pyhcrf PYTHON > benchmarks/results.md

LIBRARY is a RECOUNT_DATA folder with a few hundred real videos, of which the large libraries are variations.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from indexer.threads import CORES
from tests.servers import OpenSearch


def run(benchmark: str, *arguments: object, data: Path | None = None) -> None:
    env = os.environ | ({"RECOUNT_DATA": str(data)} if data else {})
    subprocess.run([sys.executable, "-m", f"benchmarks.{benchmark}", *map(str, arguments)], env=env, check=True)


def heading(title: str) -> None:
    print(f"\n## {title}\n", flush=True)


parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("library", type=Path)
parser.add_argument("--sizes", type=int, nargs="+", default=[100, 10_000, 100_000])
parser.add_argument("--plain-stack", default="", metavar="COMMAND", help="the peer for benchmarks.indexing")
parser.add_argument("--pyhcrf", metavar="PYTHON", help="the peer for benchmarks.hcrf, which is left out without it")
options = parser.parse_args()

print(f"# Timings\n\nFrom `python -m benchmarks`, on {CORES} cores. Each table is one run.", end=" ")
print("[Benchmarks](../docs/benchmarks.md) has the machine and the methods.")
heading("Indexing")
run("indexing", "--peer", options.plain_stack)
run("indexing", "phone=60", "recording=180", "clips=2000")
heading("Training")
if options.pyhcrf:
    run("hcrf", options.pyhcrf)
    print(flush=True)
run("detector")
with tempfile.TemporaryDirectory() as scratch:
    libraries = [Path(scratch, str(size)) for size in sorted(options.sizes)]
    for library in libraries:
        run("large_library", options.library, library.name, data=library)
    heading("Search")
    run("search", libraries[-1])
    print(flush=True)
    run("scan", data=libraries[-1])
    heading("Interfaces")
    with OpenSearch(for_speed=True) as server:
        run("interfaces", *libraries, "--server", server.url, "--events", 100, "--minutes", 180)
