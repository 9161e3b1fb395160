"""What editors add on a video's page: examples, notes and corrections."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from medsite.actions import events, notes
from medsite.forms import valid
from medsite.forms.video import CorrectionForm, ExampleForm, NoteForm
from medsite.models import Correction, Label, Note, Role, Video
from medsite.views.base import SignedIn, back, is_htmx, needs
from medsite.views.video import labels_of, transcript


@needs(Role.EDITOR)
@require_POST
def add_example(request: SignedIn, video_id: int) -> HttpResponse:
    video = get_object_or_404(Video, pk=video_id)
    events.label(video=video, **valid(ExampleForm(request.POST)))
    return render(request, "video/labels.html", {"labels": labels_of(video)})


@needs(Role.EDITOR)
@require_POST
def remove_example(request: SignedIn, label_id: int) -> HttpResponse:
    label = get_object_or_404(Label, pk=label_id)
    events.unlabel(label.event, label.video, label.start, label.end)
    if is_htmx(request):
        return render(request, "video/labels.html", {"labels": labels_of(label.video)})
    return back(request)


@needs(Role.EDITOR)
@require_POST
def add_note(request: SignedIn, video_id: int) -> HttpResponse:
    video = get_object_or_404(Video, pk=video_id)
    notes.add_note(video, request.user, **valid(NoteForm(request.POST)))
    return _notes(request, video)


@needs(Role.EDITOR)
@require_POST
def delete_note(request: SignedIn, note_id: int) -> HttpResponse:
    note = get_object_or_404(Note, pk=note_id)
    notes.delete_note(note, request.user)
    return _notes(request, note.video)


@needs(Role.EDITOR)
@require_POST
def correct(request: SignedIn, video_id: int) -> HttpResponse:
    notes.correct_transcript(get_object_or_404(Video, pk=video_id), **valid(CorrectionForm(request.POST)))
    return transcript(request, video_id)


@needs(Role.EDITOR)
@require_POST
def undo_correction(request: SignedIn, correction_id: int) -> HttpResponse:
    correction = get_object_or_404(Correction, pk=correction_id)
    notes.undo_correction(correction)
    return transcript(request, correction.video_id)


def _notes(request: SignedIn, video: Video) -> HttpResponse:
    return render(request, "video/notes.html", {"notes": video.notes.select_related("author")})
