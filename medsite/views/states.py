"""Hidden states: one event's (the HCRF paper's Table 5), and the knowledge base across events."""

from collections.abc import Sequence
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from medsite.models import Event, Video
from medsite.views.events import event_or_404

STATES_A_PAGE = 24
STATES_AN_EVENT = 2  # as in Table 5
FOLLOWERS = 2

State = dict[str, Any]


def of_event(request: HttpRequest, event_id: int) -> HttpResponse:
    event = event_or_404(event_id)
    states = _states(event)
    return render(request, "event/states.html", {"event": event, "states": _illustrated(states)})


def knowledge_base(request: HttpRequest) -> HttpResponse:
    """Each event's most telling states or, given a concept, every state that speaks for an event by it."""
    concept = request.GET.get("concept", "").strip()
    states = []
    for event in Event.objects.exclude(detector=None).select_related("detector").defer("kit"):
        telling = [state | {"event": event} for state in _states(event) if state["relevance"] > 0]
        if concept:
            states += [s for s in telling if any(concept.casefold() in name for name, _ in s["concepts"])]
        else:
            states += telling[:STATES_AN_EVENT]
    page = Paginator(states, STATES_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "event/knowledge.html", {"concept": concept, "page": page, "states": _illustrated(page)})


def _states(event: Event) -> list[State]:
    return event.detector.report.get("states", []) if event.detector else []


def _illustrated(states: Sequence[State]) -> list[State]:
    """With their example shots' videos, and the states that tend to follow them in the event."""
    fingerprints = {fingerprint for state in states for fingerprint, _ in state["examples"]}
    videos = Video.objects.in_bulk(fingerprints, field_name="fingerprint")

    def followers(state: State) -> list[int]:
        onward = sorted(((weight, to) for to, weight in enumerate(state["transitions"]) if weight > 0), reverse=True)
        return [to for _, to in onward[:FOLLOWERS]]

    return [
        state
        | {
            "shots": [(videos[key], time) for key, time in state["examples"] if key in videos],
            "followers": followers(state),
        }
        for state in states
    ]
