"""Asking for work, and taking it."""

import uuid
from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.db.models import F, QuerySet
from django.utils import timezone

from indexer.batches import batches
from medsite.models import Job

LEASE = timedelta(seconds=15)


def enqueue(kind: str, targets: Iterable[int], options: dict[str, Any] | None = None, restart: bool = False) -> None:
    """Make each target's job due now. One that is running carries on, unless `restart` takes it from its holder."""
    fresh = {
        "options": options or {},
        "state": Job.State.WAITING,
        "due": timezone.now(),
        "holder": "",
        "attempts": 0,
        "progress": 0,
        "message": "",
    }
    for batch in batches(targets):
        Job.objects.bulk_create([Job(kind=kind, target=target, **fresh) for target in batch], ignore_conflicts=True)
        jobs = Job.objects.filter(kind=kind, target__in=batch)
        (jobs if restart else jobs.exclude(state=Job.State.RUNNING)).update(**fresh)


def claim(jobs: QuerySet[Job]) -> Job | None:
    """Take one of these jobs: first any whose holder has died, then the one that has been due longest."""
    for state in (Job.State.RUNNING, Job.State.WAITING):
        while job := jobs.filter(state=state, due__lte=timezone.now()).order_by("due", "pk").first():
            now, holder = timezone.now(), uuid.uuid4().hex
            # Of several processes that saw this row, only the first finds it unchanged.
            Job.objects.filter(pk=job.pk, holder=job.holder, due=job.due, state=state).update(
                state=Job.State.RUNNING, holder=holder, due=now + LEASE, started=now, attempts=F("attempts") + 1
            )
            if claimed := Job.objects.filter(pk=job.pk, holder=holder).first():
                return claimed
    return None
