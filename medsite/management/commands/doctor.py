"""Check the database, servers, disk, ffmpeg and models, and say how to fix each.

It fetches ffmpeg and the models if they are missing, after which Recount needs no network.
"""

import contextlib
import sys
from typing import Any

from django.db import DatabaseError

from medsite.actions.health import INSTALLATION, SERVICES, run_checks
from medsite.management.base import LibraryCommand
from medsite.management.output import harmless


class Command(LibraryCommand):
    needs_analyses = False

    def open(self) -> None:
        with contextlib.suppress(DatabaseError):  # the first check reports it
            super().open()

    def handle(self, **_: Any) -> None:
        healthy = True
        for finding in run_checks(SERVICES | INSTALLATION):
            print(f"{'ok' if finding.ok else 'FAULT':7}{finding.part:10}{harmless(finding.text)}", flush=True)
            healthy &= finding.ok
        if not healthy:
            sys.exit(1)
