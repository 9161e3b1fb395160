"""Labels to and from files."""

from functools import cache
from typing import NamedTuple

from django.db import transaction

from indexer.errors import RecountError
from medsite.actions.events import add_event, check_span, clean_name
from medsite.actions.finding import VideoFinder
from medsite.exports.spreadsheet import write_csv
from medsite.label_file import COLUMNS, parse_kind, parse_seconds, read_rows
from medsite.models import Event, Label, Video

MAX_FAULTS_SHOWN = 20


class FileLabel(NamedTuple):
    event: str
    video_id: int
    kind: str
    start: float | None
    end: float | None


def read_labels(text: str, name: str) -> list[FileLabel]:
    """Every label in a file, each once, or an error that names all the rows that cannot be used."""
    rows = read_rows(text, name)
    find_video = cache(VideoFinder(row.video for row in rows).find)
    durations = cache(lambda: dict(Video.objects.values_list("pk", "duration")))
    spellings: dict[str, str] = {}
    labels: dict[tuple, tuple[int, FileLabel]] = {}
    faults = []
    for row in rows:
        try:
            if not row.video:
                raise RecountError("It names no video.")
            event, (_, video_id) = clean_name(row.event), find_video(row.video)
            event = spellings.setdefault(event.casefold(), event)
            new = FileLabel(event, video_id, parse_kind(row.label), parse_seconds(row.start), parse_seconds(row.end))
            if row.start or row.end:
                check_span(new.start, new.end, durations()[video_id])
            number, first = labels.setdefault((event, video_id, new.start, new.end), (row.number, new))
            if first.kind != new.kind:
                raise RecountError(f"Row {number} calls the same video {first.kind}.")
        except RecountError as error:
            faults.append(f"  row {row.number}: {error}")
    if faults:
        more = [f"  and {len(faults) - MAX_FAULTS_SHOWN} more"] if len(faults) > MAX_FAULTS_SHOWN else []
        heading = f"{name} has rows that cannot be used, so none of it was taken:"
        raise RecountError("\n".join([heading, *faults[:MAX_FAULTS_SHOWN], *more]))
    if not labels:
        raise RecountError(f"{name} has a header but no labels.")
    return [label for _, label in labels.values()]


def import_labels(text: str, name: str) -> tuple[int, int]:
    """Import all of a file or none of it, making its events. Returns how many labels it holds and how many changed."""
    labels = read_labels(text, name)
    with transaction.atomic():
        events = {name: add_event(name) for name in dict.fromkeys(label.event for label in labels)}
        known = {(k.event_id, k.video_id, k.start, k.end): k for k in Label.objects.filter(event__in=events.values())}
        new, changed = [], []
        for label in labels:
            event = events[label.event]
            row = known.get((event.pk, label.video_id, label.start, label.end))
            if row is None:
                new.append(Label(**{**label._asdict(), "event": event}))
            elif row.kind != label.kind:
                row.kind = label.kind
                changed.append(row)
        Label.objects.bulk_create(new, batch_size=500)
        Label.objects.bulk_update(changed, ["kind"], batch_size=500)
    return len(labels), len(new) + len(changed)


def export_labels(*events: Event) -> str:
    """The labels of these events, or of all, as CSV that `import_labels` reads."""
    labels = Label.objects.filter(event__in=events) if events else Label.objects.all()
    labels = labels.select_related("event", "video").prefetch_related("video__files").order_by("event_id", "pk")
    rows = ((k.event.name, str(k.video.file or k.video), k.kind, k.start, k.end) for k in labels.iterator(2000))
    return write_csv(COLUMNS, rows)
