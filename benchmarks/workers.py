"""One worker against two, on PostgreSQL, Redis and OpenSearch. A core stands for a machine: each worker is held to one.

python -m benchmarks.workers VIDEOS
"""

import argparse
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from benchmarks.visitor import visit
from tests.command_line import ROOT, CommandLine
from tests.servers import OpenSearch, PostgreSQL, Redis


def seconds_to_index(videos: Path, workers: int, settings: dict[str, str]) -> float:
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        settings = {**settings, "FILES": str(scratch / "files")}
        web = stack.enter_context(CommandLine(scratch / "web", **settings))
        _, client = visit(web, "--no-worker")
        for core in range(workers):
            program = ["taskset", "--cpu-list", str(core), sys.executable, ROOT / "manage.py"]
            machine = stack.enter_context(CommandLine(scratch / str(core), program, **settings))
            machine.start("worker").wait_for("running")
        start = time.perf_counter()
        client.ask("POST", "/api/folders", json={"path": str(videos)})
        while client.json("/api/progress")["waiting"]:
            time.sleep(0.5)
        return time.perf_counter() - start


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("videos", type=Path)
    folder = parser.parse_args().videos.absolute()
    with OpenSearch(for_speed=True) as store, Redis() as broker, PostgreSQL() as database:
        servers = {"ELASTICSEARCH_URL": store.url, "REDIS_URL": broker.url}
        one, two = (
            seconds_to_index(folder, count, {**servers, "DATABASE_URL": database.new_database(f"workers{count}")})
            for count in (1, 2)
        )
    print(f"| Workers | Seconds | Speed |\n|---|--:|--:|\n| 1 | {one:.1f} | 1 |\n| 2 | {two:.1f} | {one / two:.2f} |")
