"""Copy the library's analyses from one store to another.

Then set or unset RECOUNT_ELASTICSEARCH_URL to use the new one. It is safe to run again.
"""

from typing import Any

from django.core.management import CommandParser

from indexer.errors import RecountError
from medsite.actions.stores import EMBEDDED, copy_library
from medsite.management.bars import progress_bar
from medsite.management.base import LibraryCommand
from medsite.models import Video


class Command(LibraryCommand):
    needs_analyses = False

    def add_arguments(self, parser: CommandParser) -> None:
        for name in ("source", "target"):
            parser.add_argument(name, metavar=name.upper(), help=f"a search server's URL, or `{EMBEDDED}`")

    def handle(self, source: str, target: str, **_: Any) -> None:
        total = Video.objects.count()
        with progress_bar() as bar:
            task = bar.add_task("Copying", total=total)
            copied = copy_library(source, target, lambda done: bar.update(task, completed=done))
        if copied < total:
            raise RecountError(
                f"The source holds only {copied:,} of the library's {total:,} videos. Those were copied."
            )
        print(f"{copied:,} videos copied.")
