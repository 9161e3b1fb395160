"""Every command, page, API call and public Python class, timed on a copy of a library."""

import shutil
import tempfile
from pathlib import Path

from benchmarks.interfaces import api, classes, commands, pages
from benchmarks.interfaces.scene import Scene, Steps, place_tape
from benchmarks.timing import milliseconds
from tests.command_line import CommandLine


def time_library(library: Path, server: str = "", events: int = 1, minutes: int = 0, runs: int = 5) -> dict[str, dict]:
    """Milliseconds by interface and step. `minutes` is the length of the one video that steps look into."""

    def timed(steps: Steps) -> dict[str, float]:
        return {step.name: milliseconds(step.action, runs if step.repeats else 1) for step in steps}

    with (
        tempfile.TemporaryDirectory() as scratch,
        CommandLine(Path(scratch, "library"), ELASTICSEARCH_URL=server) as recount,
    ):
        shutil.copytree(library, recount.data)
        scene = Scene(recount, Path(scratch), server, events)
        moving = timed(commands.moving(scene))
        place_tape(scene, minutes)
        return {
            "Command": timed(commands.steps(scene)) | moving,
            "Python": timed(classes.steps(scene)),
            "Page": timed(pages.steps(scene)),
            "API": timed(api.steps(scene)),
        }
