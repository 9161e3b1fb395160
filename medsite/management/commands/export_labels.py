"""Print labels in the form that import_labels reads."""

from typing import Any

from django.core.management import CommandParser

from medsite.actions.events import find_event
from medsite.actions.labels import export_labels
from medsite.management.base import LibraryCommand


class Command(LibraryCommand):
    needs_analyses = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("events", nargs="*", metavar="EVENT", help="all events if none is named")

    def handle(self, events: list[str], **_: Any) -> None:
        print(export_labels(*map(find_event, events)), end="")
