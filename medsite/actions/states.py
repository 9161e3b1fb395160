"""Hidden states as people see them: one event's (the HCRF paper's Table 5), and the knowledge base across events."""

from collections.abc import Iterable, Sequence
from typing import Any

from medsite.models import Event, Video

STATES_AN_EVENT = 2  # as in Table 5
FOLLOWERS = 2
TELLING = 0.1  # a state that the prior holds near its cluster stays below this, on either side of 0

State = dict[str, Any]


def states_of(event: Event) -> list[State]:
    """The most relevant first. A `telling` state speaks for the event, and has its heaviest concept as its `title`."""
    states = event.detector.report.get("states", []) if event.detector else []
    return [_titled(state) for state in states]


def _titled(state: State) -> State:
    telling = state["relevance"] > TELLING
    return state | {"telling": telling, "title": state["concepts"][0][0] if telling else "other shots"}


def knowledge_base(concept: str = "") -> list[State]:
    """Each event's most telling states or, given a concept, every state that speaks for an event by it."""
    found = []
    for event in Event.objects.exclude(detector=None).select_related("detector").defer("kit"):
        telling = [state | {"event": event} for state in states_of(event) if state["telling"]]
        if concept:
            found += [state for state in telling if _leans_on(state, concept.casefold())]
        else:
            found += telling[:STATES_AN_EVENT]
    return found


def illustrated(states: Sequence[State]) -> list[State]:
    """With their example `shots` as (video, time), and the `followers` that tend to come after them in the event."""
    fingerprints = {fingerprint for state in states for fingerprint, _ in state["examples"]}
    videos = Video.objects.in_bulk(fingerprints, field_name="fingerprint")
    shots = [[(videos[key], time) for key, time in state["examples"] if key in videos] for state in states]
    return [state | {"shots": own, "followers": _followers(state)} for state, own in zip(states, shots, strict=True)]


def typical_shots(events: Iterable[Event]) -> list[tuple[Video, float] | None]:
    """For each event, the best example of its most telling state."""
    best = [states_of(event)[:1] for event in events]
    shots = (state["shots"] for state in illustrated([state for own in best for state in own]))
    return [next(iter(next(shots)), None) if own else None for own in best]


def _leans_on(state: State, concept: str) -> bool:
    return any(concept in name.casefold() and weight > 0 for name, weight in state["concepts"])


def _followers(state: State) -> list[int]:
    onward = [(weight, to) for to, weight in enumerate(state["transitions"]) if weight > 0 and to != state["state"]]
    return [to for _, to in sorted(onward, reverse=True)[:FOLLOWERS]]
