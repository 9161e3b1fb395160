"""A video's page: the player, its timeline, its evidence and its transcript."""

from typing import NamedTuple

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from medsite.actions.evidence import evidence_in, traced
from medsite.actions.states import states_of
from medsite.analyses import analysis_of
from medsite.exports import formats_for
from medsite.exports.transcripts import cues
from medsite.forms import valid
from medsite.forms.search import SUBJECT, SearchForm, only
from medsite.forms.video import TimeForm
from medsite.models import Event, Label, Video
from medsite.views.timeline import lanes


class Line(NamedTuple):
    """A line of speech or, with a box, of screen text."""

    start: float
    end: float
    text: str
    box: str = ""


def page(request: HttpRequest, video_id: int) -> HttpResponse:
    video = get_object_or_404(Video.objects.prefetch_related("files"), pk=video_id)
    subject = only(request.GET, SUBJECT)
    asked = SearchForm(subject).request()
    found = traced(evidence_in(video, asked))
    event = found.event
    labels, start = labels_of(video), valid(TimeForm(request.GET))["t"]
    first = next(iter(found.recounting.observations), None)
    context = {
        "video": video,
        "analysis": found.analysis,
        "start": start or 0,
        "poster": start if start is not None else first.time if first else video.duration / 2,
        "autoplay": "start" if start is not None else "evidence" if first else "",
        "subject": subject,
        "asked": asked,
        "event": event,
        "events": Event.objects.defer("kit"),
        "recounting": found.recounting,
        "lanes": lanes(found, [label for label in labels if event in (None, label.event)]),
        "states": [state for state in states_of(event) if state["state"] in found.states] if event else [],
        "labels": labels,
        "notes": video.notes.select_related("author"),
        "result_formats": formats_for("results"),
        "transcript_formats": formats_for("transcript"),
    }
    return render(request, "video/page.html", context)


def transcript(request: HttpRequest, video_id: int) -> HttpResponse:
    """Loaded after the page, so that three hours of words do not hold up the player."""
    video = get_object_or_404(Video, pk=video_id)
    analysis = analysis_of(video, ["speech", "text"])
    lines = [Line(*cue) for cue in cues(analysis.speech)]
    lines += [Line(each.start, each.end, each.text, " ".join(map(str, each.box))) for each in analysis.text]
    return render(request, "video/transcript.html", {"video": video, "lines": sorted(lines)})


def labels_of(video: Video) -> QuerySet[Label]:
    return video.labels.select_related("event").defer("event__kit").order_by("event__name", "start")
