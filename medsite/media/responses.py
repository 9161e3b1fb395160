"""Thumbnails and playback over HTTP. The views that call these decide who may see them."""

from collections.abc import Callable

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.utils.cache import get_conditional_response

from indexer import files
from indexer.errors import RecountError
from medsite.media import playback
from medsite.media.ranges import ranged_response
from medsite.media.source import find_source
from medsite.media.thumbnails import thumbnail
from medsite.models import Video


def thumbnail_response(request: HttpRequest, video: Video, time: float) -> HttpResponseBase:
    etag = f'"{video.fingerprint}"'
    return _respond(request, etag, lambda: HttpResponse(thumbnail(video, time), content_type="image/jpeg"))


def play_response(request: HttpRequest, video: Video) -> HttpResponseBase:
    """`?plan` and `?segment=N` for static/medsite/stream.js, and otherwise the original file."""
    etag = f'"{video.fingerprint}.{video.duration}.{playback.VERSION}"'
    if "plan" in request.GET:
        return _respond(request, None, lambda: JsonResponse(playback.plan(find_source(video))))
    if (asked := request.GET.get("segment")) is None:
        return _respond(request, etag, lambda: _original(request, video, etag))
    if not (asked.isdecimal() and len(asked) < 10 and int(asked) < playback.segment_count(video.duration)):
        raise Http404("There is no such segment.")
    return _respond(request, etag, lambda: HttpResponse(playback.segment(video, int(asked)), content_type="video/mp4"))


def _original(request: HttpRequest, video: Video, etag: str) -> HttpResponseBase:
    source = find_source(video)
    content_type = (playback.original_type(source) or "application/octet-stream").partition(";")[0]
    with files.reading(source.path):
        return ranged_response(request, source.path, content_type, etag)


def _respond(request: HttpRequest, etag: str | None, make: Callable[[], HttpResponseBase]) -> HttpResponseBase:
    """Browsers keep what they get but ask each time, since an address may stand for another video after a restore."""
    try:
        response = get_conditional_response(request, etag) or make()
    except RecountError as error:
        return HttpResponse(str(error), status=404, content_type="text/plain; charset=utf-8")
    response["Cache-Control"] = "private, no-cache"
    if etag:
        response["ETag"] = etag
    return response
