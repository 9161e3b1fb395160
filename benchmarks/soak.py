"""Clients search without a pause while the same process indexes and retrains.

    python -m benchmarks.soak LIBRARY VIDEOS

LIBRARY is a RECOUNT_DATA folder with labelled events, and is left as it is. VIDEOS is a folder that it does not hold.
"""

import argparse
import itertools
import random
import shutil
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import psutil

from benchmarks.visitor import Visitor, visit
from indexer.concepts import vocabulary
from tests.command_line import CommandLine


def soak(recount: CommandLine, videos: Path, clients: int, minutes: int) -> None:
    server, first = visit(recount, videos)
    visitor = partial(replace, first)
    events = [event["id"] for event in visitor().json("/api/events")]
    names = [concept.name for concept in vocabulary()]
    waits: list[float] = []
    errors: list[Exception] = []
    trainings, stopping = itertools.cycle(events), threading.Event()
    trained: list[int] = []

    def search(client: Visitor) -> None:
        asked = {"event": random.choice(events)} if random.random() < 0.2 else {"q": " ".join(random.sample(names, 2))}
        start = time.perf_counter()
        client.get(random.choice(["/", "/api/search"]), **asked, weaker=1)
        waits.append(time.perf_counter() - start)

    def retrain(client: Visitor) -> None:
        client.retrain(event := next(trainings))
        trained.append(event)

    def repeat(action: Callable[[Visitor], None]) -> None:
        client = visitor()
        while not stopping.is_set():
            try:
                action(client)
            except Exception as error:
                errors.append(error)
                client = visitor()

    for action in [retrain, *[search] * clients]:
        threading.Thread(target=repeat, args=[action], daemon=True).start()
    print(
        "| Minute | Searches | Median ms | 95% ms | Errors | Indexed | Retrained | Memory MB |",
        "|---" * 8 + "|",
        sep="\n",
    )
    for minute in range(1, minutes + 1):
        memory = []
        for _ in range(60):
            time.sleep(1)
            used = psutil.Process(server.pid).memory_info()
            memory.append((used.rss - used.shared) / 1e6)  # mapped files belong to the system's cache
        recent, waits[:] = waits[:], []
        figures = (len(recent), *np.percentile(recent, [50, 95]) * 1000, len(errors))
        figures += (visitor().json("/api/progress")["indexed"], len(trained), np.median(memory))
        print(f"| {minute} |", *(f"{figure:,.0f} |" for figure in figures), flush=True)
    stopping.set()
    for error in errors[:5]:
        print(error)
    print(*(line for line in server.log.splitlines() if " INFO " not in line), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("library", type=Path)
    parser.add_argument("videos", type=Path)
    parser.add_argument("--clients", type=int, default=20)
    parser.add_argument("--minutes", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, CommandLine(Path(scratch, "library")) as command_line:
        shutil.copytree(options.library, command_line.data)
        soak(command_line, options.videos.absolute(), options.clients, options.minutes)
