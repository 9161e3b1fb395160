"""Take indexing, training and scoring jobs, on any machine that sees the videos."""

import threading
from typing import Any

from indexer.pipeline import prepare_models
from medsite import heap
from medsite.jobs.worker import Worker
from medsite.logs import start_logging
from medsite.management.base import LibraryCommand
from medsite.management.output import tell


class Command(LibraryCommand):
    def handle(self, **_: Any) -> None:
        start_logging()
        heap.keep_trimming()
        prepare_models(report=tell)
        with Worker():
            print("The worker is running; Ctrl-C stops it.", flush=True)
            threading.Event().wait()
