"""Index the videos and sound files in folders, or single files.

What is already done is skipped. A file that cannot be read is reported, the rest go on, and the exit status is 1.
"""

import sys
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from indexer.pipeline import prepare_models
from medsite import snapshot
from medsite.actions.library import OPTIONAL_CHANNELS, add_paths
from medsite.actions.scoring import ALL_EVENTS, versions_behind
from medsite.actions.stores import mark_lost_analyses
from medsite.jobs.queue import enqueue
from medsite.management.bars import run_with_bar
from medsite.management.base import LibraryCommand
from medsite.management.output import tell
from medsite.models import Job, Video


class Command(LibraryCommand):
    needs_analyses = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        parser.add_argument(
            "--skip",
            type=lambda text: text.lower().replace(",", " ").split(),
            default=[],
            metavar="CHANNELS",
            help=f"leave out some of {','.join(OPTIONAL_CHANNELS)}; a later run can add them",
        )

    def handle(self, paths: list[Path], skip: list[str], **_: Any) -> None:
        mark_lost_analyses()
        files = add_paths(paths, skip)
        if files:
            prepare_models(skip, report=tell)
        failed = 0
        for job in run_with_bar(Job.Kind.INDEX, {file.pk: (file.name, file.size) for file in files}):
            if job.state != Job.State.DONE:
                failed += 1
                tell(job.message)
        if versions_behind().exists():
            enqueue(Job.Kind.SCORE, [ALL_EVENTS])
            list(run_with_bar(Job.Kind.SCORE, {ALL_EVENTS: ("New videos", 1)}))
        snapshot.current()  # so that the first search need not build it
        print(f"{len(files) - failed:,} indexed, {failed:,} failed; the library holds {Video.objects.count():,}.")
        if failed:
            sys.exit(1)
