"""An event's hidden states, and the knowledge base."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from medsite.actions import states
from medsite.views.events import event_or_404

STATES_A_PAGE = 24
SHADES = 4  # of each sign, in event.css


def of_event(request: HttpRequest, event_id: int) -> HttpResponse:
    event = event_or_404(event_id)
    shown = states.illustrated(states.states_of(event))
    context = {
        "event": event,
        "states": shown,
        "telling": [state for state in shown if state["telling"]],
        "against": [state for state in shown if not state["telling"]],
        "transitions": _shaded(shown),
    }
    return render(request, "event/states.html", context)


def knowledge_base(request: HttpRequest) -> HttpResponse:
    concept = request.GET.get("concept", "").strip()
    page = Paginator(states.knowledge_base(concept), STATES_A_PAGE).get_page(request.GET.get("page"))
    context = {"concept": concept, "page": page, "states": states.illustrated(page)}
    return render(request, "event/knowledge.html", context)


def _shaded(shown: list[states.State]) -> list[tuple[states.State, list[tuple[float, int]]]]:
    """A row for each state: the weight of moving on to each, in the same order, and its shade."""
    rows = [[round(state["transitions"][to["state"]], 2) for to in shown] for state in shown]
    heaviest = max((abs(weight) for row in rows for weight in row), default=0) or 1
    cells = [[(weight, round(SHADES * abs(weight) / heaviest)) for weight in row] for row in rows]
    return list(zip(shown, cells, strict=True))
