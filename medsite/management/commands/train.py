"""Train events on their labels, and score the library with them."""

import sys
from typing import Any

from django.core.management import CommandParser

from indexer.errors import RecountError
from medsite.actions.events import find_event
from medsite.jobs.queue import enqueue
from medsite.management.bars import run_with_bar
from medsite.management.base import LibraryCommand
from medsite.management.output import tell
from medsite.models import Event, Job


class Command(LibraryCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("names", nargs="*", metavar="EVENT", help="all events if none is named")

    def handle(self, names: list[str], **_: Any) -> None:
        events = {event.pk: event for event in (map(find_event, names) if names else Event.objects.all())}
        if not events:
            raise RecountError("There is no event to train. Make one with add_event or import_labels.")
        enqueue(Job.Kind.TRAIN, events, restart=True)
        failed = False
        for job in run_with_bar(Job.Kind.TRAIN, {pk: (event.name, 1) for pk, event in events.items()}):
            event = Event.objects.get(pk=job.target)
            if job.state != Job.State.DONE or event.detector is None:
                failed = True
                tell(job.message)
            else:
                hits = event.detector.scores.filter(probability__gte=event.detector.threshold).count()
                print(f"{event.detector}: {hits:,} hits")
        if failed:
            sys.exit(1)
