"""What people write about a video. It is kept by time in the database, so it outlives re-indexing."""

from django.core.exceptions import PermissionDenied

from indexer.errors import RecountError
from indexer.names import clock
from medsite.actions.events import END_SLACK, check_span
from medsite.models import Correction, Note, User, Video

MAX_TEXT = 2000


def add_note(video: Video, author: User, time: float, text: str) -> Note:
    if not 0 <= time <= video.duration + END_SLACK:
        raise RecountError(f"A note's time is from 0:00 to {clock(video.duration)}, the video's end.")
    if not text.strip():
        raise RecountError("A note needs some words.")
    return Note.objects.create(video=video, author=author, time=time, text=_plain(text))


def delete_note(note: Note, by: User) -> None:
    if note.author != by and not by.is_admin:
        raise PermissionDenied("Only its author or an admin can delete a note.")
    note.delete()


def correct_transcript(video: Video, start: float, end: float, text: str) -> Correction:
    """Replace the words heard in a span. An empty text removes them."""
    check_span(start, end, video.duration)
    return Correction.objects.create(video=video, start=start, end=end, text=_plain(text))


def undo_correction(correction: Correction) -> None:
    """Bring back the words that were heard."""
    correction.delete()


def _plain(text: str) -> str:
    if len(text) > MAX_TEXT or "\0" in text:
        raise RecountError(f"Write plain text of at most {MAX_TEXT:,} characters.")
    return text.strip()
