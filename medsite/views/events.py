"""The list of events, and each one's kit, examples, figures and versions."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from indexer.errors import RecountError
from indexer.textfile import read_stream
from medsite.actions import events, labels, training
from medsite.actions.search import Request, search
from medsite.actions.states import typical_shots
from medsite.exports import file_stem
from medsite.forms import valid
from medsite.forms.events import EventForm, LabelsForm
from medsite.models import Event, Job, Label, Role
from medsite.views.base import go, needs

EVENTS_A_PAGE = 100
EXAMPLES_A_PAGE = 48
VERSIONS_SHOWN = 20
HITS_SHOWN = 6
COUNTS = {kind.name.lower(): Count("labels", filter=Q(labels__kind=kind)) for kind in Label.Kind}


def event_or_404(event_id: int) -> Event:
    return get_object_or_404(Event.objects.select_related("detector"), pk=event_id)


def listing(request: HttpRequest) -> HttpResponse:
    # The detectors come by a second query, so that their reports are not grouped along with the labels.
    every = Event.objects.defer("kit").prefetch_related("detector").annotate(**COUNTS).order_by(Lower("name"))
    page = Paginator(every, EVENTS_A_PAGE).get_page(request.GET.get("page"))
    jobs = Job.objects.filter(kind=Job.Kind.TRAIN)
    context = {
        "page": page,
        "rows": zip(page, typical_shots(page), strict=True),
        "training": {job.target for job in jobs if job.is_open},
    }
    return render(request, "event/list.html", context)


def overview(request: HttpRequest, event_id: int) -> HttpResponse:
    event = event_or_404(event_id)
    context: dict[str, Any] = {"event": event, "job": training.training_job(event), "counts": _counts(event)}
    if version := event.detector:
        versions = list(event.versions.all()[:VERSIONS_SHOWN])
        context |= {
            "report": version.report,
            "found": search(Request(event=event, limit=HITS_SHOWN)),
            "versions": versions,
            "other": next((each for each in versions if str(each.number) == request.GET.get("compare")), None),
        }
    return render(request, "event/overview.html", context)


def examples(request: HttpRequest, event_id: int) -> HttpResponse:
    event = event_or_404(event_id)
    kind = kind if (kind := request.GET.get("kind")) in Label.Kind.values else Label.Kind.POSITIVE
    shown = event.labels.filter(kind=kind).select_related("video").order_by("-pk")
    page = Paginator(shown, EXAMPLES_A_PAGE).get_page(request.GET.get("page"))
    return render(
        request, "event/examples.html", {"event": event, "kind": kind, "page": page, "counts": _counts(event)}
    )


@needs(Role.EDITOR)
@require_POST
def add(request: HttpRequest) -> HttpResponse:
    asked = valid(EventForm(request.POST))
    if known := events.event_named(asked["name"]):
        raise RecountError(f"There is already an event “{known}”.")
    event = events.add_event(**asked)
    training.request_training(event)
    return go(request, "event", event.pk)


@needs(Role.EDITOR)
@require_POST
def edit(request: HttpRequest, event_id: int) -> HttpResponse:
    events.edit_event(event_or_404(event_id), **valid(EventForm(request.POST)))
    messages.success(request, "Saved. The detector follows at its next training.")
    return go(request, "event", event_id)


@needs(Role.ADMIN)
@require_POST
def delete(request: HttpRequest, event_id: int) -> HttpResponse:
    events.delete_event(event_or_404(event_id))
    return redirect("events")


@needs(Role.EDITOR)
@require_POST
def import_labels(request: HttpRequest) -> HttpResponse:
    file = valid(LabelsForm(files=request.FILES))["file"]
    count, changed = labels.import_labels(read_stream(file, file.name), file.name)
    messages.success(request, f"{file.name} holds {count:,} label{pluralize(count)}; {changed:,} new or changed.")
    return redirect("events")


def export_labels(request: HttpRequest, event_id: int | None = None) -> HttpResponse:
    chosen = [event_or_404(event_id)] if event_id else []
    name = file_stem(" ".join([*map(str, chosen), "labels"]))
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.csv")}
    return HttpResponse(labels.export_labels(*chosen), "text/csv; charset=utf-8", headers=headers)


def _counts(event: Event) -> dict[str, int]:
    return Event.objects.filter(pk=event.pk).aggregate(**COUNTS)
