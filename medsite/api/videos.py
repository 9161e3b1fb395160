"""One video: what is in it, its pictures and sound, and what people have written about it."""

from datetime import datetime
from typing import Any

from django.http import FileResponse, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from ninja import Query, Router, Schema, Status

from medsite import models
from medsite.actions import library, notes
from medsite.actions.evidence import evidence_in
from medsite.actions.search import Request
from medsite.analyses import analysis_of
from medsite.api.access import ADMIN, EDITOR
from medsite.api.schemas import A_FILE, Id, Observation, Seconds, Span, Subject, Text, TimedText, TranscriptFormat
from medsite.exports import export_transcript
from medsite.exports.shapes import observation_json, video_json
from medsite.media.responses import play_response, thumbnail_response
from medsite.views.base import SignedIn

router = Router(tags=["videos"])


class Moment(Schema):
    time: Seconds = 0


class NewNote(Moment):
    text: Text


class Note(NewNote):
    id: int


class Correction(TimedText):
    id: int


class Video(Schema):
    id: int
    video: str
    duration: float
    date: datetime | None
    shots: list[Span]
    speech: list[TimedText]
    text: list[TimedText]
    notes: list[Note]
    corrections: list[Correction]


class Recounting(Schema):
    summary: str
    evidence: list[Observation]


def video_or_404(video_id: int) -> models.Video:
    return get_object_or_404(models.Video, pk=video_id)


@router.get("/{video_id}", response=Video)
def show_video(request: HttpRequest, video_id: Id) -> dict[str, Any]:
    video = video_or_404(video_id)
    shown = video_json(video, analysis_of(video, ["picture", "speech", "text"]))
    return {**shown, "date": video.date, "notes": video.notes, "corrections": video.corrections}


@router.delete("/{video_id}", response={204: None}, auth=ADMIN)
def forget_video(request: HttpRequest, video_id: Id) -> None:
    """Drop a video with its labels and notes. Its file is not touched."""
    library.forget([video_or_404(video_id)])


@router.get("/{video_id}/recounting", response=Recounting)
def recount_video(request: HttpRequest, video_id: Id, subject: Query[Subject]) -> dict[str, Any]:
    """This video's evidence for a text or an event."""
    asked = Request(subject.q, get_object_or_404(models.Event, pk=subject.event) if subject.event else None)
    recounting = evidence_in(video_or_404(video_id), asked).recounting
    return {"summary": recounting.summary, "evidence": [observation_json(each) for each in recounting.observations]}


@router.get("/{video_id}/thumbnail", openapi_extra=A_FILE)
def thumbnail(request: HttpRequest, video_id: Id, moment: Query[Moment]) -> HttpResponseBase:
    return thumbnail_response(request, video_or_404(video_id), moment.time)


@router.get("/{video_id}/file", openapi_extra=A_FILE)
def original_file(request: HttpRequest, video_id: Id) -> HttpResponseBase:
    """Takes HTTP ranges."""
    return play_response(request, video_or_404(video_id))


@router.get("/{video_id}/transcript", openapi_extra=A_FILE)
def transcript(request: HttpRequest, video_id: Id, format: TranscriptFormat = "vtt") -> FileResponse:
    return export_transcript(format, video_or_404(video_id)).response()


@router.post("/{video_id}/notes", response={201: Note}, auth=EDITOR)
def add_note(request: SignedIn, video_id: Id, note: NewNote) -> Status:
    return Status(201, notes.add_note(video_or_404(video_id), request.user, note.time, note.text))


@router.delete("/{video_id}/notes/{note_id}", response={204: None}, auth=EDITOR)
def delete_note(request: SignedIn, video_id: Id, note_id: Id) -> None:
    notes.delete_note(get_object_or_404(models.Note, video=video_id, pk=note_id), request.user)


@router.post("/{video_id}/corrections", response={201: Correction}, auth=EDITOR)
def correct_transcript(request: HttpRequest, video_id: Id, words: TimedText) -> Status:
    """Replace the words heard in a span."""
    return Status(201, notes.correct_transcript(video_or_404(video_id), words.start, words.end, words.text))


@router.delete("/{video_id}/corrections/{correction_id}", response={204: None}, auth=EDITOR)
def undo_correction(request: HttpRequest, video_id: Id, correction_id: Id) -> None:
    notes.undo_correction(get_object_or_404(models.Correction, video=video_id, pk=correction_id))
