"""Take indexing, training and scoring jobs, on any machine that sees the videos."""

import sys
import threading
from typing import Any

from indexer.pipeline import prepare_models
from medsite.jobs.worker import Worker
from medsite.logs import start_logging
from medsite.management.base import LibraryCommand


class Command(LibraryCommand):
    def handle(self, **_: Any) -> None:
        start_logging()
        prepare_models(report=lambda step: print(step, file=sys.stderr))
        with Worker():
            print("The worker is running; Ctrl-C stops it.", flush=True)
            threading.Event().wait()
