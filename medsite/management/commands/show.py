"""Print what indexing found in videos: their shots, speech and screen text."""

import json
from typing import Any

from django.core.management import CommandParser

from indexer import terms
from indexer.analysis import Analysis
from indexer.names import between, clock, readable
from medsite.actions.finding import VideoFinder
from medsite.analyses import analysis_of
from medsite.exports.shapes import video_json
from medsite.management.base import LibraryCommand
from medsite.management.output import harmless
from medsite.models import Video


class Command(LibraryCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("names", nargs="+", metavar="VIDEO", help="a path or a unique file name")
        parser.add_argument("--json", action="store_true", help="one line of JSON a video")

    def handle(self, names: list[str], **options: Any) -> None:
        for path, video_id in list(map(VideoFinder(names).find, names)):
            video = Video.objects.get(pk=video_id)
            analysis = analysis_of(video)
            if options["json"]:
                print(json.dumps({**video_json(video, analysis), "video": str(path)}))
            else:
                print("\n".join(map(harmless, [readable(path), *describe(analysis)])))


def describe(analysis: Analysis) -> list[str]:
    starts = [clock(start) for start, _ in analysis.picture.shots]
    return [
        f"  length  {clock(analysis.media.duration)}",
        f"  shots   {' '.join(starts) or 'none'}",
        f"  speech  {terms.join([word.text for word in analysis.speech]) or 'none'}",
        *(f"  text    {between(phrase.start, phrase.end)}  {phrase.text}" for phrase in analysis.text),
    ]
