"""Fill an empty library from a backup, on any database and store."""

from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from medsite.actions.backups import restore
from medsite.management.base import LibraryCommand


class Command(LibraryCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path, metavar="FOLDER")

    def handle(self, folder: Path, **_: Any) -> None:
        print(f"{restore(folder):,} videos restored.")
