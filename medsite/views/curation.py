"""What counts as an event's evidence: its whitelist, mappings, speech threshold and verdicts."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from indexer.concepts import vocabulary
from medsite.actions import curation
from medsite.actions.recounting import recounter_of
from medsite.forms import valid
from medsite.forms.events import ConceptForm, ThresholdForm
from medsite.forms.video import VerdictForm
from medsite.models import Role, Video
from medsite.views.base import go, needs
from medsite.views.events import event_or_404


def page(request: HttpRequest, event_id: int) -> HttpResponse:
    event = event_or_404(event_id)
    context = {
        "event": event,
        "whitelist": curation.whitelist(event),
        "vocabulary": vocabulary(),
        "learned_threshold": recounter_of(event).speech_threshold,
        "verdicts": curation.verdict_report(event),
    }
    return render(request, "event/evidence.html", context)


@needs(Role.EDITOR)
@require_POST
def edit_concept(request: HttpRequest, event_id: int) -> HttpResponse:
    """Changes whichever of the two the form holds: the ruling, or the name shown."""
    event, asked = event_or_404(event_id), valid(ConceptForm(request.POST))
    if "allowed" in request.POST:
        curation.allow_concept(event, asked["concept"], asked["allowed"])
    if "shown_as" in request.POST:
        curation.map_concept(event, asked["concept"], asked["shown_as"])
    return render(request, "event/whitelist.html", {"event": event, "whitelist": curation.whitelist(event)})


@needs(Role.EDITOR)
@require_POST
def set_threshold(request: HttpRequest, event_id: int) -> HttpResponse:
    curation.set_speech_threshold(event_or_404(event_id), **valid(ThresholdForm(request.POST)))
    messages.success(request, "The speech threshold is set.")
    return go(request, "event-evidence", event_id)


@needs(Role.EDITOR)
@require_POST
def verdict(request: HttpRequest, event_id: int, video_id: int) -> HttpResponse:
    event, video = event_or_404(event_id), get_object_or_404(Video, pk=video_id)
    given = valid(VerdictForm(request.POST))
    curation.give_verdict(event, video, **given)
    context = {"event": event, "video": video, "observation": given, "verdict": given["right"]}
    return render(request, "parts/verdict.html", context)
