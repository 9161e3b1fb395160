"""The jobs table is the truth about work. Celery only tells workers when to look at it."""

from django.db import models
from django.utils import timezone


class Job(models.Model):
    class Kind(models.TextChoices):
        INDEX = "index"
        TRAIN = "train"
        SCORE = "score"

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    kind = models.CharField(max_length=10, choices=Kind)
    target = models.BigIntegerField(help_text="The file to index or the event to train; 0 for scoring new videos")
    options = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    due = models.DateTimeField(default=timezone.now, help_text="When it may start, or when a running job's lease ends")
    holder = models.CharField(max_length=100, blank=True, help_text="The process that holds the lease")
    attempts = models.PositiveSmallIntegerField(default=0)
    progress = models.FloatField(default=0, help_text="From 0 to 1")
    message = models.TextField(blank=True, help_text="The step under way, or the reason for a failure")
    started = models.DateTimeField(null=True, blank=True)
    finished = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "target"], name="one_job_a_target")]
        indexes = [models.Index(fields=["kind", "state", "due"], name="jobs_next")]

    def __str__(self) -> str:
        return f"{self.kind} {self.target}: {self.state}"

    @property
    def is_open(self) -> bool:
        return self.state in (self.State.WAITING, self.State.RUNNING)
