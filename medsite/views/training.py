"""Retraining, rolling back, and watching either."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from medsite.actions import training
from medsite.models import DetectorVersion, Event, Role
from medsite.views.base import go, is_htmx, needs
from medsite.views.events import event_or_404


@needs(Role.ADMIN)
@require_POST
def retrain(request: HttpRequest, event_id: int) -> HttpResponse:
    training.request_training(event_or_404(event_id))
    return go(request, "event", event_id)


@needs(Role.ADMIN)
@require_POST
def retrain_all(request: HttpRequest) -> HttpResponse:
    for event in Event.objects.defer("kit"):
        training.request_training(event)
    return go(request, "events")


@needs(Role.ADMIN)
@require_POST
def use_version(request: HttpRequest, event_id: int, number: int) -> HttpResponse:
    training.use_version(get_object_or_404(DetectorVersion, event=event_id, number=number))
    return go(request, "event", event_id)


def progress(request: HttpRequest, event_id: int) -> HttpResponse:
    """Polled while a job is open. Its end reloads the page, whose figures have all changed."""
    event = event_or_404(event_id)
    job = training.training_job(event)
    if is_htmx(request) and not (job and job.is_open):
        return HttpResponseClientRefresh()
    return render(request, "event/training.html", {"event": event, "job": job})
