"""Start the site and a worker, and print a link that signs you in.

The folders are indexed in the background and watched for new files. Each video can be searched as soon as it is done.
"""

import contextlib
import gc
import threading
from pathlib import Path
from typing import Any

from django.core.management import CommandParser
from django.db import connection

from indexer.errors import RecountError
from indexer.pipeline import prepare_models
from medsite import heap
from medsite.actions.accounts import sign_in_link
from medsite.actions.library import add_folder
from medsite.actions.search import Request, search
from medsite.actions.stores import mark_lost_analyses
from medsite.jobs.worker import Worker
from medsite.logs import start_logging
from medsite.management.base import LibraryCommand
from medsite.management.output import tell
from medsite.wsgi import create_server


class Command(LibraryCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER")
        parser.add_argument("--port", type=int, default=8000, metavar="N", help="default: 8000; 0 takes a free one")
        parser.add_argument("--host", default="127.0.0.1", help="default: this machine only")
        parser.add_argument("--no-worker", action="store_true", help="leave the jobs to `recount worker`")

    def handle(self, folders: list[Path], host: str, port: int, no_worker: bool, **_: Any) -> None:
        start_logging()
        heap.keep_trimming()
        mark_lost_analyses()
        for folder in folders:
            add_folder(folder)
        try:
            server = create_server(host, port)
        except (OSError, OverflowError, ValueError) as error:
            raise RecountError(f"Cannot listen on {host}:{port}: {error}. Choose another with --port.") from error
        prepare_models(report=tell)
        threading.Thread(target=warm_up, daemon=True).start()
        with contextlib.nullcontext() if no_worker else Worker():
            link = sign_in_link(f"http://127.0.0.1:{server.effective_port}")
            print(f"Recount is running; Ctrl-C stops it. This link signs you in, once:\n\n  {link}\n", flush=True)
            server.run()


def warm_up() -> None:
    """Loads the text model and the frame index before the first visitor needs them, who will be told of any fault."""
    with contextlib.closing(connection), contextlib.suppress(RecountError):
        search(Request("a house"))
    gc.freeze()  # or a full collection would walk all that in the middle of some page
