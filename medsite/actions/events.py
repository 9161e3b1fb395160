"""Making events, and labelling videos for them."""

import unicodedata
from collections.abc import Iterable

from django.db import transaction

from indexer.errors import RecountError
from indexer.names import readable
from medsite.models import Event, Job, Label, Video

MAX_NAME = 200
MAX_KIT = 100_000
END_SLACK = 1.0  # people round a video's length up


def clean_name(name: str) -> str:
    name = " ".join(readable(name).split())
    if not name or len(name) > MAX_NAME or any(unicodedata.category(letter) == "Cc" for letter in name):
        raise RecountError(f"An event needs a name of 1 to {MAX_NAME} printable characters.")
    return name


def event_named(name: str) -> Event | None:
    """Letter case and spacing do not tell events apart. SQLite folds only ASCII, so the names are compared here."""
    wanted = " ".join(readable(name).split()).casefold()
    ids = [pk for pk, known in Event.objects.values_list("pk", "name") if known.casefold() == wanted]
    return Event.objects.select_related("detector").filter(pk__in=ids).first()


def find_event(name: str) -> Event:
    if event := event_named(name):
        return event
    raise RecountError(f'There is no event "{readable(name)}". Make it with add_event or import_labels.')


@transaction.atomic
def add_event(name: str, kit: str = "") -> Event:
    """The event of that name, made if it is new. A kit replaces the one that it had."""
    event = event_named(name) or Event.objects.create(name=clean_name(name))
    return edit_event(event, event.name, kit) if kit else event


def edit_event(event: Event, name: str, kit: str) -> Event:
    if len(kit) > MAX_KIT or "\0" in kit:
        raise RecountError(f"An event kit is plain text of at most {MAX_KIT:,} characters.")
    if kit.startswith("{\\rtf"):
        raise RecountError("This event kit is rich text (RTF). Save it as plain text.")
    if event_named(name) not in (None, event):
        raise RecountError(f'There is already an event "{name}".')
    event.name, event.kit = clean_name(name), "\n".join(kit.strip().splitlines())
    event.save(update_fields=["name", "kit"])
    return event


@transaction.atomic
def delete_event(event: Event) -> None:
    for version in event.versions.all():
        transaction.on_commit(lambda file=version.file: file.delete(save=False))  # type: ignore[misc]
    Job.objects.filter(kind=Job.Kind.TRAIN, target=event.pk).delete()
    event.delete()


def check_span(start: float | None, end: float | None, duration: float) -> None:
    if start is None and end is None:
        return
    if start is None or end is None:
        raise RecountError("A span needs both a start and an end.")
    if not 0 <= start < end:
        raise RecountError(f"The span from {start:g} s to {end:g} s does not run forwards from 0 or later.")
    if start >= duration or end > duration + END_SLACK:
        raise RecountError(f"The span from {start:g} s to {end:g} s passes the video's end, at {duration:.1f} s.")


def label(event: Event, video: Video, kind: str, start: float | None = None, end: float | None = None) -> Label:
    """Label a video, or a span of it, replacing the label that it had."""
    if kind not in Label.Kind.values:
        raise RecountError(f"A label is one of {', '.join(Label.Kind.values)}.")
    check_span(start, end, video.duration)
    return Label.objects.update_or_create({"kind": kind}, event=event, video=video, start=start, end=end)[0]


def unlabel(event: Event, video: Video, start: float | None = None, end: float | None = None) -> None:
    event.labels.filter(video=video, start=start, end=end).delete()


def ground_truth(event: Event) -> dict[int, bool]:
    """Whether each labelled video shows the event. A negative stretch says nothing of the rest of its video."""
    labels = list(event.labels.values_list("video", "kind", "start"))
    negatives = {video: False for video, _, start in labels if start is None}
    return negatives | {video: True for video, kind, _ in labels if kind == Label.Kind.POSITIVE}


@transaction.atomic
def save_search(name: str, right: Iterable[Video], wrong: Iterable[Video], query: str = "") -> Event:
    """Keep a search as an event: its words describe it, and its marks are its first labels.

    A wrong result looked right to the search, which makes it a near miss.
    """
    event = add_event(name)
    if not event.kit and event_named(query) != event:
        edit_event(event, event.name, query)
    for videos, kind in ((right, Label.Kind.POSITIVE), (wrong, Label.Kind.NEAR_MISS)):
        for video in videos:
            label(event, video, kind)
    return event
