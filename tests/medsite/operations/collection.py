"""Questions put to a library that holds the `collection` fixture."""

import contextlib
import shutil
import sqlite3
from functools import partial
from pathlib import Path

import pytest

from tests.media import PICTURES

OTHERS = [name for name in PICTURES if name != "sailboat"]
VIDEOS = 14
QUERIES = ("a sailboat", "snow in the mountains", '"garage sale"', "a house then a sailboat", "sailing")


def teach(recount, collection):
    recount("import_labels", collection / "labels.csv")
    recount("train")


def answers(recount):
    """Each query's ranking of the whole library, with scores and evidence. The last query names the event."""
    queries = recount.data.with_name(f"{recount.data.name}-queries.txt")
    queries.write_text("\n".join(QUERIES))
    return {
        answer["query"]: [
            (Path(result["video"]).name, result["score"], result["evidence"]) for result in answer["results"]
        ]
        for answer in recount.json("search", "--queries", queries, "--all")
    }


def roughly(answered):
    """Equal to the same rankings and evidence, whatever the order in which their scores were summed."""
    near = partial(pytest.approx, abs=1e-3)
    return {
        query: [(name, near(score), list(map(near, evidence))) for name, score, evidence in ranking]
        for query, ranking in answered.items()
    }


def copy_library(source, target):
    shutil.copytree(source.data, target.data)


def count(recount, rows):
    """How many of these rows the embedded database holds, or 0 before it is made."""
    with contextlib.suppress(sqlite3.OperationalError):
        address = f"file:{recount.data}/library.sqlite3?mode=ro"
        with contextlib.closing(sqlite3.connect(address, uri=True)) as database:
            return database.execute(f"SELECT count(*) FROM medsite_{rows}").fetchone()[0]
    return 0
