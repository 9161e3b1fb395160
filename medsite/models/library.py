"""Folders, their files, and the videos that those files hold."""

import os
import uuid
from pathlib import Path
from typing import Any, Self

from django.db import models, transaction
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from indexer.names import readable
from medsite.models.accounts import User
from medsite.models.fields import PathField


class Library(models.Model):
    """One row. Its `uuid` names the search server's indices, and its `revision` counts changes to videos."""

    uuid = models.UUIDField(default=uuid.uuid4)
    revision = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return self.uuid.hex

    @classmethod
    def current(cls) -> "Library":
        return cls.objects.get_or_create(pk=1)[0]

    @classmethod
    def next_revision(cls) -> int:
        """Call inside a transaction: the row's lock makes revisions commit in order, so no reader skips one."""
        cls.objects.filter(pk=1).update(revision=models.F("revision") + 1)
        return cls.current().revision


class Folder(models.Model):
    """A folder that is watched for new videos."""

    path = PathField(unique=True)
    skip = models.JSONField(default=list, help_text="Channels that are left out of indexing")

    def __str__(self) -> str:
        return readable(self.path)


class Video(models.Model):
    """One content, however many files hold it. The row is written after its analysis is in the store."""

    fingerprint = models.CharField(max_length=64, unique=True)
    name = models.TextField(help_text="The name of the file that last held it")
    duration = models.FloatField()
    date = models.DateTimeField(null=True, db_index=True, help_text="When it was shot")
    versions = models.JSONField(default=dict, help_text="The version of each channel that has run")
    revision = models.BigIntegerField(db_index=True, help_text="The library's revision when it last changed")

    def __str__(self) -> str:
        return self.name

    @property
    def file(self) -> "VideoFile | None":
        """The file to play: one that is online if there is any. Prefetch `files` for a list of videos."""
        return min(self.files.all(), key=lambda file: (file.state != VideoFile.State.INDEXED, file.pk), default=None)


class VideoFiles(models.QuerySet["VideoFile"]):
    def under(self, folder: Path) -> Self:
        """The files in a folder or below it: one range of the path index, since "0" sorts right after "/"."""
        stem = os.fsencode(folder).rstrip(b"/")
        return self.filter(path__gt=stem + b"/", path__lt=stem + b"0")


class VideoFile(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        INDEXED = "indexed"
        FAILED = "failed"
        OFFLINE = "offline"

    path = PathField(unique=True)
    name = models.TextField(db_index=True, help_text="The last part of the path, readable")
    video = models.ForeignKey(Video, models.CASCADE, null=True, related_name="files")
    size = models.BigIntegerField()
    modified_ns = models.BigIntegerField()
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    error = models.TextField(blank=True)

    objects = VideoFiles.as_manager()

    def __str__(self) -> str:
        return readable(self.path)


class Note(models.Model):
    video = models.ForeignKey(Video, models.CASCADE, related_name="notes")
    author = models.ForeignKey(User, models.SET_NULL, null=True)
    time = models.FloatField(default=0)
    text = models.TextField(max_length=2000)

    class Meta:
        ordering = ["time", "pk"]

    def __str__(self) -> str:
        return self.text


class Correction(models.Model):
    """Replaces the words heard between two times. It is kept by time, so it outlives re-indexing."""

    video = models.ForeignKey(Video, models.CASCADE, related_name="corrections")
    start = models.FloatField()
    end = models.FloatField()
    text = models.TextField(max_length=2000, blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text


@receiver([post_save, post_delete], sender=Note)
@receiver([post_save, post_delete], sender=Correction)
@transaction.atomic
def mark_video_changed(instance: Note | Correction, **_: Any) -> None:
    """Search and the events' scores follow a video's words by its revision."""
    Video.objects.filter(pk=instance.video_id).update(revision=Library.next_revision())
