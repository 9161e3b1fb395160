"""Import labels from a CSV file, and make their events.

Its columns are event, video (a path or a unique file name), label (positive, negative or near-miss) and, for a span
of a long tape, start and end. If any row cannot be used, the rows are named and nothing is imported.
"""

from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from indexer.names import readable
from indexer.textfile import read_text
from medsite.actions.labels import import_labels
from medsite.management.base import LibraryCommand


class Command(LibraryCommand):
    needs_analyses = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, file: Path, **_: Any) -> None:
        total, changed = import_labels(read_text(file), readable(file))
        print(f"{total:,} labels read, {changed:,} of them new or changed.")
