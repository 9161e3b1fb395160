"""Copy the library to a new folder, even while it is in use.

The copy holds labels, events, accounts, analyses, detectors and uploads, but not the videos in your own folders.
"""

from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from medsite.actions.backups import back_up
from medsite.management.base import LibraryCommand


class Command(LibraryCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path, metavar="FOLDER")

    def handle(self, folder: Path, **_: Any) -> None:
        print(f"{back_up(folder):,} videos backed up.")
