"""The process that watches folders and takes jobs. Each kind has its own threads, so none waits behind another."""

import logging
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Self

from django.db import close_old_connections, connection

from medsite.actions.library import watch_folders
from medsite.actions.scoring import request_scoring
from medsite.jobs.delivery import listen
from medsite.jobs.queue import claim
from medsite.jobs.runner import PASSING_FAULTS, THREADS, perform
from medsite.models import Job

log = logging.getLogger(__name__)

LOOK_SECONDS = 2
WATCH_SECONDS = 5
WATCH_SHARE = 0.05  # of one core's time, however many files there are
LONGEST_PAUSE = 60
STOP_SECONDS = 3


class Worker:
    """Works on background threads from entering the context until leaving it."""

    def __init__(self) -> None:
        self.stopping = threading.Event()
        self.woken = {kind: threading.Event() for kind in THREADS}
        duties = [partial(self.take_job, kind) for kind, count in THREADS.items() for _ in range(count)]
        self.threads = [
            threading.Thread(target=self.repeat, args=[duty], daemon=True)
            for duty in (*duties, self.watch, self.keep_scores_current)
        ]

    def __enter__(self) -> Self:
        threading.Thread(target=listen, args=[self.wake], daemon=True).start()
        for thread in self.threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stopping.set()
        for kind in THREADS:
            self.wake(kind)
        deadline = time.monotonic() + STOP_SECONDS
        for thread in self.threads:
            thread.join(max(0, deadline - time.monotonic()))

    def wake(self, kind: str) -> None:
        self.woken[kind].set()

    def repeat(self, duty: Callable[[], None]) -> None:
        """After a fault the thread pauses, longer each time, so that an outage does not use up every job's attempts."""
        pause = 0
        while not self.stopping.wait(pause):
            try:
                close_old_connections()
                duty()
                pause = 0
            except Exception as error:
                pause = min(2 * pause + 1, LONGEST_PAUSE)
                log.warning("Pausing for %d s: %s", pause, error, exc_info=not isinstance(error, PASSING_FAULTS))
        connection.close()

    def take_job(self, kind: str) -> None:
        if job := claim(Job.objects.filter(kind=kind)):
            perform(job, self.stopping)
        elif self.woken[kind].wait(LOOK_SECONDS):
            self.woken[kind].clear()

    def watch(self) -> None:
        started = time.monotonic()
        if watch_folders():
            self.wake(Job.Kind.INDEX)
        self.stopping.wait(max(WATCH_SECONDS, (time.monotonic() - started) / WATCH_SHARE))

    def keep_scores_current(self) -> None:
        if request_scoring():
            self.wake(Job.Kind.SCORE)
        self.stopping.wait(LOOK_SECONDS)
