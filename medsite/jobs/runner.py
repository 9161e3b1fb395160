"""Doing a job, and deciding what its failure means."""

import contextlib
import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from datetime import timedelta

from django.db import OperationalError, connection, transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from indexer.batches import batches
from indexer.errors import RecountError, Unavailable
from indexer.threads import CORES
from medsite.analyses import store
from medsite.jobs.lease import Interrupted, Lease
from medsite.jobs.queue import claim
from medsite.models import Job, VideoFile

log = logging.getLogger(__name__)

# By name, so that indexing never loads the learning libraries.
WORK: dict[str, str] = {
    Job.Kind.INDEX: "medsite.actions.indexing.index_file",
    Job.Kind.TRAIN: "medsite.actions.training.renew_detector",
    Job.Kind.SCORE: "medsite.actions.scoring.score_new_videos",
}
# More files than cores, since each also waits for the disk. Past eight, memory would grow: those share the cores.
THREADS: dict[str, int] = {Job.Kind.INDEX: min(CORES + 2, 8), Job.Kind.TRAIN: 1, Job.Kind.SCORE: 1}
MAX_ATTEMPTS = 10
PASSING_FAULTS = (Unavailable, OSError, OperationalError)


def perform(job: Job, stopping: threading.Event, on_progress: Callable[[Job], None] = lambda job: None) -> None:
    """Do a claimed job and record how it ended. A fault that may pass is recorded, then raised again."""
    if connection.vendor == "sqlite":
        # A job that a power cut undoes is done again. Only what people enter must wait for the disk.
        connection.cursor().execute("PRAGMA synchronous=NORMAL")
    with Lease(job, stopping, on_progress) as lease:
        try:
            if job.attempts > MAX_ATTEMPTS:
                raise RecountError(f"The process that worked on this died {MAX_ATTEMPTS} times. Is memory short?")
            import_string(WORK[job.kind])(job.target, lease.report, **job.options)
        except Interrupted:
            lease.release(Job.State.WAITING, attempts=job.attempts - 1)
        except PASSING_FAULTS as error:
            if job.attempts >= MAX_ATTEMPTS:
                give_up(lease, str(error))
            else:
                lease.release(Job.State.WAITING, str(error), due=timezone.now() + timedelta(seconds=2**job.attempts))
            raise
        except RecountError as error:
            give_up(lease, str(error))
        except Exception as error:
            log.exception("Job %s %s met a fault in Recount", job.kind, job.target)
            give_up(lease, f"A fault in Recount stopped this job: {error!r}")
        else:
            lease.release(Job.State.DONE, progress=1)


@transaction.atomic
def give_up(lease: Lease, reason: str) -> None:
    log.info("Job %s %s failed: %s", lease.job.kind, lease.job.target, reason)
    if lease.release(Job.State.FAILED, reason) and lease.job.kind == Job.Kind.INDEX:
        VideoFile.objects.filter(pk=lease.job.target).update(state=VideoFile.State.FAILED, error=reason)


def run_now(kind: str, targets: Sequence[int], on_progress: Callable[[Job], None] = lambda job: None) -> Iterator[Job]:
    """Do these targets' jobs in this process, and yield each when it ends. One that another process holds is awaited.

    A job that meets a passing fault is yielded unfinished, with the fault as its message.
    """
    stopping = threading.Event()

    def finish(job: Job) -> Job:
        with contextlib.closing(connection):
            while job.is_open and not stopping.is_set():
                try:
                    if claimed := claim(Job.objects.filter(pk=job.pk)):
                        perform(claimed, stopping, on_progress)
                    else:
                        stopping.wait(0.2)
                except (Unavailable, OSError) as error:
                    store().count()  # without the store no job can succeed, so its error ends them all
                    job.message = str(error)
                    break
                job.refresh_from_db()
        return job

    found = {job.target: job for batch in batches(targets) for job in Job.objects.filter(kind=kind, target__in=batch)}
    jobs = sorted((found[target] for target in targets), key=lambda job: job.state == Job.State.RUNNING)
    pool = ThreadPoolExecutor(THREADS[kind])
    try:
        for future in as_completed([pool.submit(finish, job) for job in jobs]):
            yield future.result()
    finally:
        stopping.set()
        pool.shutdown(cancel_futures=True)
