"""Rank the library by a text or an event, with the evidence for each hit."""

import json
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from indexer.names import between, readable
from indexer.textfile import read_text
from medsite.actions.events import find_event
from medsite.actions.search import Page, Request, search
from medsite.exports.shapes import results_json
from medsite.management.base import LibraryCommand, positive
from medsite.management.output import harmless
from medsite.models import Video


class Command(LibraryCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        what = parser.add_mutually_exclusive_group(required=True)
        what.add_argument("text", nargs="?", metavar="TEXT", help='may hold "exact words", -word, and A then B')
        what.add_argument("--queries", type=Path, metavar="FILE", help="one text a line")
        what.add_argument("--event", metavar="NAME")
        parser.add_argument("--text-only", action="store_true", help="ignore trained events")
        parser.add_argument("--all", action="store_true", help="every video once, with no cutoff or folding")
        parser.add_argument("--limit", type=positive, metavar="N", help="default: 20, or no limit with --all")
        parser.add_argument("--json", action="store_true", help="one line of JSON a query")

    def handle(self, **options: Any) -> None:
        limit = options["limit"] or (Video.objects.count() if options["all"] else 20)
        event = None if options["event"] is None else find_event(options["event"])
        if options["queries"]:
            queries = [line.strip() for line in read_text(options["queries"]).splitlines() if line.strip()]
        else:
            queries = [event.name if event else readable(options["text"])]
        for query in queries:
            subject: dict[str, Any] = {"event": event} if event and not options["text_only"] else {"text": query}
            page = search(Request(**subject, text_only=options["text_only"], everything=options["all"], limit=limit))
            print(json.dumps(results_json(query, page.hits)) if options["json"] else describe(query, page), flush=True)


def describe(query: str, page: Page) -> str:
    lines = [query]
    for hit in page.hits:
        lines.append(f"  {hit.score:.2f}  {hit.video.file or hit.video}")
        lines += [f"        {between(o.start, o.end):17}{o.type:8}{o.text}" for o in hit.recounting.best]
    if not page.hits:
        lines.append("  Nothing matches." + (" --all lists the closest videos." if page.weaker_count else ""))
    return "\n".join(map(harmless, lines))
