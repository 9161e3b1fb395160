"""Drop videos from the library, with their labels and notes. No file is touched."""

from typing import Any

from django.core.management import CommandParser

from indexer.errors import RecountError
from medsite.actions.finding import VideoFinder
from medsite.actions.library import forget, offline_videos, watch_folders
from medsite.management.base import LibraryCommand
from medsite.models import Video


class Command(LibraryCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("names", nargs="*", metavar="VIDEO", help="a path or a unique file name")
        parser.add_argument("--offline", action="store_true", help="every video whose files are all missing")

    def handle(self, names: list[str], offline: bool, **_: Any) -> None:
        if bool(names) == offline:
            raise RecountError("Name the videos to forget, or give --offline.")
        if offline:
            watch_folders()  # a drive may be back since the last look
            videos = offline_videos()
        else:
            finder = VideoFinder(names)
            videos = Video.objects.filter(pk__in=[finder.find(name)[1] for name in names])
        print(f"{forget(videos):,} forgotten.")
