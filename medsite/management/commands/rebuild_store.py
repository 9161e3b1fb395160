"""Rewrite the store's search index under today's vocabulary and mapping.

Nothing is decoded, and searches go on meanwhile. Run it while nothing is being indexed.
"""

from typing import Any

from medsite.analyses import store
from medsite.management.base import LibraryCommand


class Command(LibraryCommand):
    def handle(self, **_: Any) -> None:
        store().rebuild()
        print(f"{store().count():,} videos rewritten.")
