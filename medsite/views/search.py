"""The search page: results, marks, and searching by a picture."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import push_url, replace_url

from detection.search.example import MAX_BYTES as MAX_PICTURE_BYTES
from indexer.errors import RecountError, Unavailable
from medsite.actions import events, training
from medsite.actions.accounts import require
from medsite.actions.search import picture_token, search
from medsite.exports import formats_for, most_results
from medsite.forms import valid
from medsite.forms.search import FILTERS, MOST_AT_ONCE, PAGE_SIZE, SUBJECT, MarkForm, PictureForm, SearchForm, only
from medsite.models import Event, Label, Role, Video, VideoFile
from medsite.views.base import go, needs

LABEL_OF_MARK = {"right": Label.Kind.POSITIVE, "wrong": Label.Kind.NEAR_MISS}
EVENTS_OFFERED = 12


def page(request: HttpRequest) -> HttpResponse:
    state, status = only(request.GET), 200
    try:
        context = _results(state)
    except RecountError as error:
        # The box stays on the page, so that the search can be put right.
        context, status = (
            {"state": state, "title": "Search", "failure": error},
            503 if isinstance(error, Unavailable) else 400,
        )
    context |= {
        "form": SearchForm(state),
        "filtered": bool(only(state, FILTERS)),
        "event_names": Event.objects.values_list("name", flat=True),
    }
    return render(request, "search/page.html", context, status=status)


def results(request: HttpRequest) -> HttpResponse:
    """The part of the page under the box or, from an offset, the next results of the endless scroll."""
    state = only(request.GET)
    if "offset" in state:
        return render(request, "search/hits.html", _results(state))
    return push_url(render(request, "search/results.html", _results(state)), _address(state))


@require_POST
def mark(request: HttpRequest) -> HttpResponse:
    """A mark lives in the address and re-ranks this search. An editor's mark on an event's results is a label too."""
    marked, state = valid(MarkForm(request.POST)), only(request.GET)
    video = get_object_or_404(Video, pk=marked["video"])
    if event := marked["label_for"]:
        require(request.user, Role.EDITOR)
        if kind := LABEL_OF_MARK.get(marked["mark"]):
            events.label(event, video, kind)
        else:
            events.unlabel(event, video)
    for side in LABEL_OF_MARK:
        others = [each for each in state.getlist(side) if each != str(video.pk)]
        state.setlist(side, [*others, str(video.pk)] if side == marked["mark"] else others)
    context = _results(only(state), min(max(marked["shown"], PAGE_SIZE), MOST_AT_ONCE))
    return replace_url(render(request, "search/results.html", context), _address(state))


@require_POST
def by_picture(request: HttpRequest) -> HttpResponse:
    state = only(request.GET, FILTERS)
    state["picture"] = picture_token(valid(PictureForm(files=request.FILES))["file"].read(MAX_PICTURE_BYTES + 1))
    return redirect(_address(state))


@needs(Role.EDITOR)
@require_POST
def save_as_event(request: HttpRequest) -> HttpResponse:
    asked = valid(SearchForm(request.GET))
    right, wrong = (Video.objects.filter(pk__in=asked[side]) for side in ("right", "wrong"))
    event = events.save_search(request.POST.get("name", ""), right, wrong, asked["q"])
    if event.detector is None:
        training.request_training(event)
    messages.success(request, "The search is saved, with your marks as examples.")
    return go(request, "event", event.pk)


def _address(state: QueryDict) -> str:
    return f"{reverse('search')}?{state.urlencode()}".rstrip("?")


def _results(state: QueryDict, limit: int = PAGE_SIZE) -> dict[str, Any]:
    asked = SearchForm(state).request(limit)
    found = search(asked)
    state.pop("offset", None)
    subject, event = only(state, SUBJECT), found.event or asked.event
    right, wrong = set(asked.right), set(asked.wrong)
    if event:
        shown = event.labels.filter(video__in=[hit.video for hit in found.hits], start=None)
        for video, kind in shown.values_list("video", "kind"):
            (right if kind == Label.Kind.POSITIVE else wrong).add(video)
    context: dict[str, Any] = {
        "state": state,
        "subject": subject,
        "title": asked.event or asked.text or "Search",
        "asked": asked,
        "page": found,
        "event": event,
        "right": right,
        "wrong": wrong,
        "shown": asked.offset + len(found.hits),
        "mark_url": f"{reverse('mark')}?{state.urlencode()}",
        "filtered": bool(only(state, FILTERS)),
        "kept": [(name, value) for name in (*SUBJECT[1:], "right", "wrong") for value in state.getlist(name)],
        "like": asked.like and Video.objects.filter(pk=asked.like[0]).first(),
        "rejected": Video.objects.filter(pk__in=asked.wrong),
        "formats": formats_for("results"),
        "most_as_footage": most_results("reel"),
    }
    if not subject:
        context["events"] = Event.objects.defer("kit")[:EVENTS_OFFERED]
    return context | {"waiting": VideoFile.objects.filter(state=VideoFile.State.WAITING).count()}
