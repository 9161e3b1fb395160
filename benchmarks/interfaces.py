"""Times each command, page and API call, on libraries of several sizes and on either store.

    python -m benchmarks.interfaces LIBRARY… [--server URL] [--events N]

Each LIBRARY is a RECOUNT_DATA folder on the embedded store, such as `benchmarks.large_library` makes. It is left as
it is. With --server, a copy on that search server is timed too. Figures are milliseconds, the median of up to five.
"""

import argparse
import itertools
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.search import FORMS, queries
from benchmarks.visitor import Visitor, credentials
from indexer.concepts import vocabulary
from tests.command_line import CommandLine
from tests.media import write_video

EVENT, EXAMPLES = "cooking", 20
REPEAT_WITHIN = 2.0  # seconds; what takes longer is timed once

Steps = Iterator[tuple[str, Callable[[], object]]]


def commands(recount: CommandLine, scratch: Path, events: int) -> Steps:
    """Each step leaves what the later ones need: a real video, labels, detectors."""
    new_videos = iter([write_video(scratch / f"new{n}.mp4", "house", "sailboat", seed=n) for n in range(5)])
    (ranking,) = recount.json("search", EVENT, "--all", "--limit", 3 * EXAMPLES)
    videos, labels = [result["video"] for result in ranking["results"]], scratch / "labels.csv"
    rows = [f"{EVENT},{video},positive" for video in videos[:EXAMPLES]]
    rows += [f"{EVENT},{video},near-miss" for video in videos[-EXAMPLES:]]
    labels.write_text("\n".join(["event,video,label", *rows]))
    backups = (scratch / f"backup{n}" for n in itertools.count())

    yield "--help", partial(recount, "--help")
    yield "search TEXT", partial(recount, "search", "a dog on a beach")
    yield "show", partial(recount, "show", videos[0])
    yield "import_labels", partial(recount, "import_labels", labels)
    yield "add_event", partial(recount, "add_event", EVENT)
    yield "train", partial(recount, "train", EVENT)
    if events > 1:
        names = [concept.name for concept in vocabulary() if concept.kind == "action" and concept.name != EVENT]
        others = [f"{name},{videos[n % len(videos)]},positive" for n, name in enumerate(names[: events - 1])]
        labels.write_text("\n".join(["event,video,label", *others]))
        recount("import_labels", labels)
        yield "train, every event", partial(recount, "train")
    yield "search --event", partial(recount, "search", "--event", EVENT)
    yield "index, one new video", lambda: recount("index", next(new_videos))
    yield "index, nothing new", partial(recount, "index", scratch / "new0.mp4")
    yield "evaluate", partial(recount, "evaluate", "name", "svm-average", "--event", EVENT)
    yield "export_labels", partial(recount, "export_labels")
    yield "doctor", partial(recount, "doctor")
    yield "backup", lambda: recount("backup", next(backups))


def pages(client: Visitor, video: int, unseen: Iterator[str]) -> Steps:
    yield "Library by date", partial(client.get, "/")
    yield "Results for a new text", lambda: client.get("/", q=next(unseen), weaker=1)
    yield "Results, filtered and sorted", lambda: client.get("/", q=next(unseen), weaker=1, shortest=5, sort="newest")
    yield "Results with marks", lambda: client.get("/", q=next(unseen), weaker=1, right=[1, 2], wrong=[3])
    yield "Results, more like this", partial(client.get, "/", like=1, at=1)
    yield "Results for an event", partial(client.get, "/", event=1)
    yield "Video, with an event's lanes", partial(client.get, f"/videos/{video}/", event=1)
    yield "Thumbnail", partial(client.get, f"/videos/{video}/thumbnail/", t=1)
    yield "Events", partial(client.get, "/events/")
    yield "Knowledge base", partial(client.get, "/events/knowledge/")
    for part in ("", "examples/", "states/", "evidence/", "review/", "blind-review/"):
        yield f"Event {part.strip('/')}".strip(), partial(client.get, f"/events/1/{part}")
    yield "Library", partial(client.get, "/library/")
    yield "Health", partial(client.get, "/health")


def api_calls(client: Visitor, video: int, unseen: Iterator[str]) -> Steps:
    yield "search, a new text", lambda: client.get("/api/search", q=next(unseen), weaker=1)
    yield "search, an event", partial(client.get, "/api/search", event=1)
    for format in ("csv", "otio"):
        yield f"export as {format}", partial(client.get, "/api/search/export", event=1, format=format)
    yield "video", partial(client.get, f"/api/videos/{video}")
    yield "recounting", partial(client.get, f"/api/videos/{video}/recounting", event=1)
    yield "label", partial(client.ask, "PUT", "/api/events/1/labels", {"video_id": video, "kind": "negative"})
    yield "review queue", partial(client.get, "/api/events/1/review-queue")
    yield "files", partial(client.get, "/api/files")

    def note_then_search() -> None:
        client.ask("POST", f"/api/videos/{video}/notes", {"text": "harbour"})
        client.get("/api/search", q="harbour")

    yield "add a note, then search", note_then_search


def milliseconds(action: Callable[[], object]) -> float:
    times: list[float] = []
    while len(times) < 5 and sum(times) < REPEAT_WITHIN:
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def time_library(library: Path, server: str, events: int) -> dict[str, float]:
    figures = {}
    settings: dict[str, Any] = {"ELASTICSEARCH_URL": server}
    with tempfile.TemporaryDirectory() as scratch, CommandLine(Path(scratch, "library"), **settings) as recount:
        shutil.copytree(library, recount.data)
        if server:
            figures["Command: copy_store"] = milliseconds(partial(recount, "copy_store", "embedded", server))
        for name, action in commands(recount, Path(scratch), events):
            figures[f"Command: {name}"] = milliseconds(action)
        client = Visitor(recount.serve("--no-worker")[1], credentials(recount))
        video = client.json("/api/search", q='"new0"')["results"][0]["id"]
        unseen = queries(FORMS["Description"], seed=0)
        for kind, steps in (("Page", pages), ("API", api_calls)):
            figures |= {f"{kind}: {name}": milliseconds(action) for name, action in steps(client, video, unseen)}
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("libraries", nargs="+", type=Path, metavar="LIBRARY")
    parser.add_argument("--server", default="", help="a search server, on which indices are left behind")
    parser.add_argument("--events", type=int, default=1, help="how many trained events each library gets")
    options = parser.parse_args()
    columns = {
        f"{library.name}{', server' if server else ''}": time_library(library, server, options.events)
        for server in dict.fromkeys(["", options.server])
        for library in options.libraries
    }
    print(f"| ms | {' | '.join(columns)} |\n|---{'|--:' * len(columns)}|")
    for name in dict.fromkeys(name for figures in columns.values() for name in figures):
        print(f"| {name} |", *(f"{figures[name]:,.0f} |" if name in figures else "|" for figures in columns.values()))


if __name__ == "__main__":
    main()
