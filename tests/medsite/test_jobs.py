import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from indexer.errors import RecountError, Unavailable
from medsite.jobs import runner, worker
from medsite.jobs.delivery import announce
from medsite.jobs.queue import claim, enqueue
from medsite.models import Job
from tests.command_line import eventually

pytestmark = pytest.mark.usefixtures("library")
TRAIN, INDEX = Job.Kind.TRAIN, Job.Kind.INDEX


@pytest.fixture
def work(monkeypatch):
    """Sets what jobs of a kind do."""

    def assign(function, kind=TRAIN):
        monkeypatch.setitem(globals(), kind.value, function)
        monkeypatch.setitem(runner.WORK, kind, f"{__name__}.{kind.value}")

    return assign


def attempt():
    Job.objects.update(due=timezone.now())
    runner.perform(claim(Job.objects.all()), threading.Event())
    return Job.objects.get()


def fail_with(error):
    def job(target, progress):
        raise error

    return job


def test_racing_claims_take_each_job_once():
    enqueue(TRAIN, range(60))

    def take_all(_):
        taken = [job.target for job in iter(lambda: claim(Job.objects.all()), None)]
        connection.close()
        return taken

    with ThreadPoolExecutor(4) as pool:
        assert sorted(target for taken in pool.map(take_all, range(4)) for target in taken) == list(range(60))


def test_a_running_job_is_taken_over_only_when_its_lease_ends():
    enqueue(TRAIN, [1])
    first = claim(Job.objects.all())
    enqueue(TRAIN, [1])
    assert claim(Job.objects.all()) is None
    Job.objects.update(due=timezone.now() - timedelta(seconds=1))
    second = claim(Job.objects.all())
    assert (second.attempts, second.holder != first.holder) == (2, True)


def test_a_restart_cancels_the_work_under_way_and_keeps_the_job_waiting(work):
    def job(target, progress):
        enqueue(TRAIN, [target], restart=True)
        eventually(lambda: progress(0.5), seconds=30)

    work(job)
    enqueue(TRAIN, [1])
    job = attempt()
    assert (job.state, job.attempts) == (Job.State.WAITING, 0)


def test_a_fault_that_may_pass_is_tried_a_bounded_number_of_times(work):
    work(fail_with(Unavailable("The server is away.")))
    enqueue(TRAIN, [1])
    for _ in range(runner.MAX_ATTEMPTS):
        assert Job.objects.get().state == Job.State.WAITING
        with pytest.raises(Unavailable):
            attempt()
        assert claim(Job.objects.all()) is None
    assert Job.objects.values_list("state", "message").get() == (Job.State.FAILED, "The server is away.")


@pytest.mark.parametrize(("error", "reason"), [(RecountError("No labels."), "No labels."), (KeyError("x"), "KeyError")])
def test_any_other_fault_fails_the_job_at_once_with_its_reason(work, error, reason):
    work(fail_with(error))
    enqueue(TRAIN, [1])
    job = attempt()
    assert job.state == Job.State.FAILED
    assert reason in job.message


def test_a_job_that_keeps_killing_its_process_is_given_up(work):
    work(fail_with(AssertionError()))
    enqueue(TRAIN, [1])
    Job.objects.update(state=Job.State.RUNNING, attempts=runner.MAX_ATTEMPTS)
    assert "died 10 times" in attempt().message


def test_celery_wakes_the_worker_and_training_does_not_wait_behind_indexing(work, monkeypatch):
    monkeypatch.setattr(worker, "LOOK_SECONDS", 600)
    work(lambda target, progress: eventually(lambda: progress(0.25)), INDEX)
    work(lambda target, progress: None)
    enqueue(INDEX, range(100))
    announce(INDEX)
    with worker.Worker():
        eventually(Job.objects.filter(progress=0.25).exists)
        enqueue(TRAIN, [1])
        announce(TRAIN)
        eventually(Job.objects.filter(kind=TRAIN, state=Job.State.DONE).exists, seconds=60)
    # Stopping hands the running jobs back, with no attempt counted against them.
    assert set(Job.objects.filter(kind=INDEX).values_list("state", "attempts")) == {(Job.State.WAITING, 0)}
