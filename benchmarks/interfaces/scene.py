"""What the steps share: a library, a real video in it, and a visitor to its site."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from benchmarks.footage import REEL_SECONDS, looped, reel
from benchmarks.search import FORMS, queries
from benchmarks.visitor import Visitor
from indexer.analysis import Analysis, Picture
from indexer.files import fingerprint
from indexer.pipeline import analyse
from indexer.store import Store, open_store
from tests.command_line import CommandLine

EVENT, EXAMPLES = "cooking", 20


class Step(NamedTuple):
    """Steps run in order, and each leaves what the later ones need."""

    name: str
    action: Callable[[], object]
    repeats: bool = True


Steps = Iterator[Step]


@dataclass
class Scene:
    recount: CommandLine
    scratch: Path
    server: str
    events: int
    visitor: Visitor = field(init=False)
    unseen: Iterator[str] = field(default_factory=lambda: queries(FORMS["Description"], seed=0))

    @property
    def tape(self) -> Path:
        return self.scratch / "videos" / "tape.mp4"

    @property
    def labels(self) -> Path:
        return self.scratch / "labels.csv"

    @cached_property
    def tape_id(self) -> int:
        return self.recount.json("show", self.tape)[0]["id"]

    @cached_property
    def library_id(self) -> str:
        with closing(sqlite3.connect(self.recount.data / "library.sqlite3")) as database:
            return database.execute("SELECT uuid FROM medsite_library").fetchone()[0]

    def open_store(self) -> Store:
        return open_store(self.recount.data, self.library_id, self.server)

    def call(self, line: str, ids: dict[str, Any] | None = None, **request: Any) -> Step:
        """A request such as "GET /videos/{tape}/". Each time, {new} is a text that the server has not seen."""
        method, address = line.split()
        known = {"tape": self.tape_id, **(ids or {})}

        def ask() -> None:
            new = next(self.unseen) if "{new}" in address else ""
            self.visitor.ask(method, address.format(new=new, **known), **request)

        return Step(f"`{line}`", ask, repeats=method == "GET")


def place_tape(scene: Scene, minutes: int) -> None:
    """A narrated reel, looped. So is its analysis, since `benchmarks.indexing` times the making of a long one."""
    _, source, analysis = _analysed_reel()
    loops = max(1, 60 * minutes // REEL_SECONDS)
    looped(source, scene.tape, loops * REEL_SECONDS)
    starts, picture = range(0, loops * REEL_SECONDS, REEL_SECONDS), analysis.picture
    times = (np.concatenate([each + at for at in starts]) for each in (picture.shots, picture.pieces, picture.times))
    long = replace(
        analysis,
        fingerprint=fingerprint(scene.tape),
        media=replace(analysis.media, duration=loops * REEL_SECONDS),
        picture=Picture(*times, np.tile(picture.vectors, (loops, 1))),
        speech=tuple(w._replace(start=w.start + at, end=w.end + at) for at in starts for w in analysis.speech),
    )
    scene.open_store().put([long])
    scene.recount("index", scene.tape)


@cache
def _analysed_reel() -> tuple[TemporaryDirectory, Path, Analysis]:
    folder = TemporaryDirectory()
    path = reel(Path(folder.name, "reel.mp4"))
    return folder, path, analyse(path)
