"""Events, their labels and their training."""

from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Field, File, Query, Router, Schema, Status, UploadedFile
from ninja.pagination import paginate

from indexer.textfile import read_stream
from medsite import models
from medsite.actions import events, labels, training
from medsite.api.access import ADMIN, EDITOR
from medsite.api.schemas import A_FILE, Id, Job, Pages, Seconds, Text
from medsite.api.videos import video_or_404
from medsite.views.events import event_or_404

router = Router(tags=["events"])


class Kit(Schema):
    name: Text
    kit: Text = Field("", description="A description of the event, of any length")


class SavedSearch(Schema):
    name: Text
    q: Text = ""
    right: list[Id] = Field([], max_length=500)
    wrong: list[Id] = Field([], max_length=500)


class Event(Kit):
    id: int
    version: int | None = Field(None, alias="detector.number", description="The number of the detector in use")


class Version(Schema):
    number: int
    created: datetime
    threshold: float
    report: dict[str, Any] = Field(description="Examples, cross-validated figures, channels and hidden states")


class Place(Schema):
    """A whole video or, with `start` and `end`, a span of it."""

    video_id: Id
    start: Seconds | None = None
    end: Seconds | None = None


class Label(Place):
    kind: models.Label.Kind


class Imported(Schema):
    labels: int
    changed: int


@router.get("/events", response=list[Event])
def list_events(request: HttpRequest) -> QuerySet[models.Event]:
    return models.Event.objects.select_related("detector").defer("detector__report")


@router.post("/events", response=Event, auth=EDITOR)
def add_event(request: HttpRequest, kit: Kit) -> models.Event:
    """The event of that name, made if it is new."""
    return events.add_event(kit.name, kit.kit)


@router.post("/saved-searches", response=Event, auth=EDITOR)
def save_search(request: HttpRequest, search: SavedSearch) -> models.Event:
    """Keep a search and its marks as an event."""
    right, wrong = ([video_or_404(pk) for pk in ids] for ids in (search.right, search.wrong))
    return events.save_search(search.name, right, wrong, search.q)


@router.get("/events/{event_id}", response=Event)
def show_event(request: HttpRequest, event_id: Id) -> models.Event:
    return event_or_404(event_id)


@router.put("/events/{event_id}", response=Event, auth=EDITOR)
def edit_event(request: HttpRequest, event_id: Id, kit: Kit) -> models.Event:
    return events.edit_event(event_or_404(event_id), kit.name, kit.kit)


@router.delete("/events/{event_id}", response={204: None}, auth=ADMIN)
def delete_event(request: HttpRequest, event_id: Id) -> None:
    events.delete_event(event_or_404(event_id))


@router.get("/events/{event_id}/labels", response=list[Label])
@paginate(Pages)
def list_labels(request: HttpRequest, event_id: Id) -> QuerySet[models.Label]:
    return event_or_404(event_id).labels.order_by("pk")


@router.put("/events/{event_id}/labels", response=Label, auth=EDITOR)
def set_label(request: HttpRequest, event_id: Id, label: Label) -> models.Label:
    return events.label(event_or_404(event_id), video_or_404(label.video_id), label.kind, label.start, label.end)


@router.delete("/events/{event_id}/labels", response={204: None}, auth=EDITOR)
def remove_label(request: HttpRequest, event_id: Id, place: Query[Place]) -> None:
    events.unlabel(event_or_404(event_id), video_or_404(place.video_id), place.start, place.end)


@router.post("/labels", response=Imported, auth=EDITOR)
def import_labels(request: HttpRequest, file: File[UploadedFile]) -> dict[str, int]:
    """A CSV file, as `recount import_labels` takes it."""
    count, changed = labels.import_labels(read_stream(file, str(file.name)), str(file.name))
    return {"labels": count, "changed": changed}


@router.get("/labels", openapi_extra=A_FILE)
def export_labels(request: HttpRequest, event: Id | None = None) -> HttpResponse:
    chosen = [event_or_404(event)] if event else []
    return HttpResponse(labels.export_labels(*chosen), "text/csv; charset=utf-8")


@router.post("/events/{event_id}/training", response={202: Job}, auth=ADMIN)
def train(request: HttpRequest, event_id: Id) -> Status:
    """Start training in the background. Search keeps the old detector until the new one is whole."""
    return Status(202, training.request_training(event_or_404(event_id)))


@router.get("/events/{event_id}/training", response=Job)
def follow_training(request: HttpRequest, event_id: Id) -> models.Job:
    return get_object_or_404(models.Job, kind=models.Job.Kind.TRAIN, target=event_id)


@router.get("/events/{event_id}/versions", response=list[Version])
@paginate(Pages)
def list_versions(request: HttpRequest, event_id: Id) -> QuerySet[models.DetectorVersion]:
    return event_or_404(event_id).versions.all()


@router.post("/events/{event_id}/versions/{number}/use", response={202: Job}, auth=ADMIN)
def use_version(request: HttpRequest, event_id: Id, number: Id) -> Status:
    """Roll back to this version, in the background."""
    return Status(202, training.use_version(get_object_or_404(models.DetectorVersion, event=event_id, number=number)))
