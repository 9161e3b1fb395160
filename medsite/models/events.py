"""Events, what people have said about them, and what was learned from that."""

from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone

from medsite.models.accounts import User
from medsite.models.library import Video


class Event(models.Model):
    name = models.CharField(max_length=200)
    kit = models.TextField(blank=True, max_length=100_000, help_text="A description of the event, of any length")
    detector = models.ForeignKey(
        "DetectorVersion", models.SET_NULL, null=True, blank=True, related_name="+", help_text="The version in use"
    )
    speech_threshold = models.FloatField(null=True, blank=True, help_text="Empty means the one that training set")

    class Meta:
        ordering = [Lower("name")]
        constraints = [models.UniqueConstraint(Lower("name"), name="one_event_a_name")]

    def __str__(self) -> str:
        return self.name


class Label(models.Model):
    """A whole video's label, or with `start` and `end` that of a stretch of it."""

    class Kind(models.TextChoices):
        POSITIVE = "positive"
        NEGATIVE = "negative"
        NEAR_MISS = "near-miss"

    event = models.ForeignKey(Event, models.CASCADE, related_name="labels")
    video = models.ForeignKey(Video, models.CASCADE, related_name="labels")
    kind = models.CharField(max_length=10, choices=Kind)
    start = models.FloatField(null=True, blank=True)
    end = models.FloatField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["event", "video"], condition=models.Q(start=None), name="one_label_a_video"
            ),
            models.UniqueConstraint(fields=["event", "video", "start", "end"], name="one_label_a_span"),
        ]

    def __str__(self) -> str:
        return f"{self.video}: {self.kind}"


class DetectorVersion(models.Model):
    """One training's result. Only the version in use keeps its scores."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    created = models.DateTimeField(default=timezone.now)
    file = models.FileField(upload_to="detectors")
    threshold = models.FloatField(help_text="Below this probability a video is not a hit")
    report = models.JSONField(default=dict, help_text="Counts of examples, and cross-validated figures")
    scored_revision = models.BigIntegerField(default=0, help_text="Videos up to this revision have their score")

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["event", "number"], name="one_version_a_number")]

    def __str__(self) -> str:
        return f"{self.event}, version {self.number}"


class Score(models.Model):
    version = models.ForeignKey(DetectorVersion, models.CASCADE, related_name="scores", db_index=False)
    video = models.ForeignKey(Video, models.CASCADE, related_name="scores")
    probability = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["version", "video"], name="one_score_a_video")]
        indexes = [models.Index(fields=["version", "-probability"], name="scores_best_first")]

    def __str__(self) -> str:
        return f"{self.video}: {self.probability:.2f}"


class Codebook(models.Model):
    """A channel's Fisher codebook, fitted when first needed and never changed."""

    channel = models.CharField(max_length=20)
    version = models.PositiveIntegerField(help_text="The version of the channel whose descriptors it encodes")
    file = models.FileField(upload_to="codebooks")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["channel", "version"], name="one_codebook_a_version")]

    def __str__(self) -> str:
        return f"{self.channel} {self.version}"


class ConceptRule(models.Model):
    """An editor's change to the whitelist or the mapping. It is kept by name, so it outlives retraining."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="concept_rules")
    concept = models.CharField(max_length=100)
    allowed = models.BooleanField(null=True, help_text="Empty means as Recount proposes")
    shown_as = models.CharField(max_length=100, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["event", "concept"], name="one_rule_a_concept")]

    def __str__(self) -> str:
        return self.concept


class Verdict(models.Model):
    """Somebody's word on whether an observation is right."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="verdicts")
    video = models.ForeignKey(Video, models.CASCADE, related_name="verdicts")
    type = models.CharField(max_length=10)
    start = models.FloatField()
    end = models.FloatField()
    concepts = models.JSONField(default=list)
    right = models.BooleanField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["event", "video", "type", "start", "end"], name="one_verdict_a_span")
        ]

    def __str__(self) -> str:
        return f"{self.video} at {self.start:.1f} s: {'right' if self.right else 'wrong'}"


class Judgement(models.Model):
    """One answer in a blind review: does the video show the event, going by its observations alone?"""

    event = models.ForeignKey(Event, models.CASCADE, related_name="judgements")
    video = models.ForeignKey(Video, models.CASCADE, related_name="judgements")
    judge = models.ForeignKey(User, models.SET_NULL, null=True)
    shows_event = models.BooleanField()
    seconds = models.FloatField(help_text="How long the judge took")
    rating = models.PositiveSmallIntegerField(null=True, help_text="How well the texts fit, from 0 to 4")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["event", "video", "judge"], name="one_judgement_a_judge")]

    def __str__(self) -> str:
        return f"{self.video}: {'yes' if self.shows_event else 'no'}"
