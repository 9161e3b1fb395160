"""Celery tells workers at once that there is work. They also look by themselves, so a lost message costs seconds."""

import contextlib
import logging
import sqlite3
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import transaction

from medsite.models import Library

if TYPE_CHECKING:
    from celery import Celery

log = logging.getLogger(__name__)

TASK = "recount.wake"
BROKER_FILE = "broker.sqlite3"


@cache
def celery_app() -> "Celery":
    from celery import Celery

    app = Celery("recount", broker=settings.REDIS_URL or f"sqla+sqlite:///{settings.DATA / BROKER_FILE}", fixups=[])
    app.conf.update(
        task_default_queue=f"recount-{Library.current().uuid.hex}",
        task_ignore_result=True,
        task_publish_retry=False,
        broker_connection_max_retries=None,
        broker_transport_options={"max_retries": 0, "socket_connect_timeout": 1} if settings.REDIS_URL else {},
        worker_enable_remote_control=False,
    )
    return app


def announce(kind: str) -> None:
    """Wake a worker for jobs of this kind, once the transaction that made them has committed."""

    def send() -> None:
        try:
            celery_app().send_task(TASK, [kind], expires=60)
        except Exception as error:  # each transport has errors of its own, and none may undo the user's request
            log.warning("Could not reach the broker; workers will find the job by themselves: %s", error)

    transaction.on_commit(send)


def listen(wake: Callable[[str], None]) -> None:
    """Call `wake` with the kind in each message. Never returns."""
    app = celery_app()
    app.set_current()  # each thread has its own, and another may have made this one

    @app.task(name=TASK, shared=False)
    def deliver(kind: str) -> None:
        wake(kind)
        if not settings.REDIS_URL:
            drop_read_messages()

    app.WorkController(pool_cls="solo", without_heartbeat=True, without_mingle=True, without_gossip=True).start()


def drop_read_messages() -> None:
    """The SQLite transport hides a message once it is read, but never deletes it."""
    with contextlib.closing(sqlite3.connect(settings.DATA / BROKER_FILE)) as broker, broker:
        broker.execute("DELETE FROM kombu_message WHERE NOT visible")
