"""A running job's hold on its row. If the process dies, the lease runs out and another takes the job."""

import contextlib
import threading
from collections.abc import Callable
from typing import Any, Self

from django.db import DatabaseError, connection
from django.utils import timezone

from medsite.jobs.queue import LEASE
from medsite.models import Job

HEARTBEAT_SECONDS = 1

Progress = Callable[..., None]
"""Takes the share that is done and, optionally, the step under way. It raises to cancel the work."""


class Interrupted(Exception):
    """The process is stopping, or the job was started afresh."""


class Lease:
    def __init__(self, job: Job, stopping: threading.Event, on_progress: Callable[[Job], None]) -> None:
        self.job, self.stopping, self.on_progress = job, stopping, on_progress
        self.ended = threading.Event()

    def __enter__(self) -> Self:
        threading.Thread(target=self._renew, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.ended.set()

    def report(self, share: float, step: str = "") -> None:
        if self.stopping.is_set() or self.ended.is_set():
            raise Interrupted
        self.job.progress, self.job.message = share, step
        self.on_progress(self.job)

    def update(self, **fields: Any) -> bool:
        """Write to the job's row, if this lease still holds it."""
        return bool(Job.objects.filter(pk=self.job.pk, holder=self.job.holder).update(**fields))

    def release(self, state: str, message: str = "", **fields: Any) -> bool:
        now = timezone.now()
        return self.update(**{"state": state, "message": message, "holder": "", "due": now, "finished": now, **fields})

    def _renew(self) -> None:
        with contextlib.closing(connection):
            while not self.ended.wait(HEARTBEAT_SECONDS):
                # A database that is away may be back before the lease runs out.
                with contextlib.suppress(DatabaseError):
                    connection.close_if_unusable_or_obsolete()
                    if not self.update(
                        due=timezone.now() + LEASE, progress=self.job.progress, message=self.job.message
                    ):
                        self.ended.set()
