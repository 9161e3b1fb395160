"""Folders, uploads, and how indexing is going."""

from typing import Any, Literal

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, File, Router, Schema, Status, UploadedFile
from ninja.pagination import paginate

from medsite import models
from medsite.actions import library
from medsite.api.access import ADMIN
from medsite.api.schemas import Id, Pages, Text

router = Router(tags=["library"])


class Progress(Schema):
    indexed: int
    waiting: int
    failed: int
    offline: int
    seconds_left: float | None


class NewFolder(Schema):
    path: Text = Field(min_length=1, description="On the machine that runs Recount")
    skip: list[Literal[*library.OPTIONAL_CHANNELS]] = []  # type: ignore[valid-type]


class OnDisk(Schema):
    id: int
    path: str

    @staticmethod
    def resolve_path(row: models.Folder | models.VideoFile) -> str:
        return str(row)


class Folder(OnDisk):
    skip: list[str]


class VideoFile(OnDisk):
    state: models.VideoFile.State
    error: str
    video_id: int | None


@router.get("/progress", response=Progress)
def show_progress(request: HttpRequest) -> dict[str, Any]:
    progress = library.progress()
    return {**vars(progress), "seconds_left": progress.time_left.total_seconds() if progress.time_left else None}


@router.get("/folders", response=list[Folder])
def list_folders(request: HttpRequest) -> QuerySet[models.Folder]:
    return models.Folder.objects.order_by("pk")


@router.post("/folders", response={202: Folder}, auth=ADMIN)
def add_folder(request: HttpRequest, folder: NewFolder) -> Status:
    """Watch a folder, and index it in the background."""
    return Status(202, library.add_folder(folder.path, folder.skip))


@router.delete("/folders/{folder_id}", response={204: None}, auth=ADMIN)
def remove_folder(request: HttpRequest, folder_id: Id) -> None:
    """Stop watching a folder. Its videos stay."""
    library.remove_folder(get_object_or_404(models.Folder, pk=folder_id))


@router.get("/files", response=list[VideoFile])
@paginate(Pages)
def list_files(request: HttpRequest, state: models.VideoFile.State | None = None) -> QuerySet[models.VideoFile]:
    files = models.VideoFile.objects.order_by("pk")
    return files.filter(state=state) if state else files


@router.post("/files", response={202: VideoFile}, auth=ADMIN)
def upload(request: HttpRequest, file: File[UploadedFile]) -> Status:
    return Status(202, library.upload(file))


@router.post("/files/{file_id}/retry", response={204: None}, auth=ADMIN)
def retry(request: HttpRequest, file_id: Id) -> None:
    library.retry(get_object_or_404(models.VideoFile, pk=file_id))
