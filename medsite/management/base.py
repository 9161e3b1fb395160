"""What all of Recount's commands share."""

import argparse
import sys
from typing import Any

from django.core.management import BaseCommand, CommandParser

from medsite.actions.stores import check_store
from medsite.startup import open_library


class LibraryCommand(BaseCommand):
    """Its module's docstring is its help, and the library is ready before it runs."""

    needs_analyses = True
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath", "--traceback", "--no-color", "--force-color")
    }

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        self.help = sys.modules[self.__module__].__doc__ or ""
        return super().create_parser(prog_name, subcommand, **kwargs)

    def open(self) -> None:
        open_library()
        if self.needs_analyses:
            check_store()

    def execute(self, *args: Any, **options: Any) -> str | None:
        self.open()
        return super().execute(*args, **options)


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)
