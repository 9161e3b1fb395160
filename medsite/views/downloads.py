"""Thumbnails, footage and exports."""

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404

from medsite import exports
from medsite.actions.evidence import evidence_in
from medsite.forms import valid
from medsite.forms.search import SearchForm
from medsite.forms.video import TimeForm
from medsite.media.responses import play_response, thumbnail_response
from medsite.models import Video


def thumbnail(request: HttpRequest, video_id: int) -> HttpResponseBase:
    time = valid(TimeForm(request.GET))["t"] or 0.0
    return thumbnail_response(request, get_object_or_404(Video, pk=video_id), time)


def play(request: HttpRequest, video_id: int) -> HttpResponseBase:
    return play_response(request, get_object_or_404(Video, pk=video_id))


def results(request: HttpRequest, key: str) -> HttpResponseBase:
    return exports.export_search(key, SearchForm(request.GET).request(exports.most_results(key))).response()


def evidence(request: HttpRequest, video_id: int, key: str) -> HttpResponseBase:
    video = get_object_or_404(Video, pk=video_id)
    result = evidence_in(video, SearchForm(request.GET).request())
    return exports.export_results(key, video.name, [result]).response()


def transcript(request: HttpRequest, video_id: int, key: str) -> HttpResponseBase:
    return exports.export_transcript(key, get_object_or_404(Video, pk=video_id)).response()
