"""Make an event, or give one a new description."""

from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from indexer.textfile import read_text
from medsite.actions.events import add_event
from medsite.management.base import LibraryCommand


class Command(LibraryCommand):
    needs_analyses = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME")
        parser.add_argument("--kit", type=Path, metavar="FILE", help="a text that describes the event, of any length")

    def handle(self, name: str, kit: Path | None, **_: Any) -> None:
        event = add_event(name, read_text(kit) if kit else "")
        print(f'"{event}" can be searched now, and trained with or without labels.')
