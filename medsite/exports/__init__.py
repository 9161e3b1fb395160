"""Getting things out: the one table of formats that pages, the API and commands share."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Literal, NamedTuple, cast

from django.http import FileResponse
from django.utils.module_loading import import_string
from django.utils.text import slugify

from indexer.errors import RecountError, Unavailable

if TYPE_CHECKING:
    from medsite.actions.search import Request
    from medsite.exports.shapes import Result
    from medsite.models import Video

Subject = Literal["results", "transcript"]

MOST_RESULTS = 1000
MOST_AS_FOOTAGE = 20  # each of these is encoded while somebody waits


class Format(NamedTuple):
    label: str
    extension: str
    content_type: str
    subject: Subject
    writer: str  # imported when it is used, because timelines and footage load large libraries


FORMATS = {
    "csv": Format("Spreadsheet (CSV)", "csv", "text/csv; charset=utf-8", "results", "spreadsheet.write_results"),
    "json": Format("JSON", "json", "application/json", "results", "shapes.write_json"),
    "clips": Format("Clips (ZIP)", "zip", "application/zip", "results", "footage.write_clips"),
    "reel": Format("One reel (MP4)", "mp4", "video/mp4", "results", "footage.write_reel"),
    "otio": Format("OpenTimelineIO", "otio", "application/json", "results", "timelines.write_otio"),
    "edl": Format("EDL", "edl", "text/plain; charset=utf-8", "results", "timelines.write_edl"),
    "xml": Format("Final Cut XML", "xml", "application/xml", "results", "timelines.write_final_cut"),
    "srt": Format("Subtitles (SRT)", "srt", "application/x-subrip", "transcript", "transcripts.write_srt"),
    "vtt": Format("Subtitles (WebVTT)", "vtt", "text/vtt; charset=utf-8", "transcript", "transcripts.write_vtt"),
}


class Export(NamedTuple):
    filename: str
    content_type: str
    file: BinaryIO  # temporary, and gone once it is closed

    def response(self) -> FileResponse:
        return FileResponse(self.file, as_attachment=True, filename=self.filename, content_type=self.content_type)


def formats_for(subject: Subject) -> dict[str, Format]:
    return {key: format for key, format in FORMATS.items() if format.subject == subject}


def most_results(key: str) -> int:
    """How many of a search's results one export in this format holds."""
    return MOST_AS_FOOTAGE if _format(key, "results").writer.startswith("footage.") else MOST_RESULTS


def export_search(key: str, request: "Request") -> Export:
    """The results that the request asks for. More than the format holds are refused before any is looked for."""
    from medsite.actions.search import search

    if request.limit > (most := most_results(key)):
        raise RecountError(f"An export as {key} holds {most} results, not {request.limit}. Use limit and offset.")
    return export_results(key, str(request.event or request.text), search(request).hits)


def export_results(key: str, title: str, results: Sequence["Result"]) -> Export:
    """A search's hits or, as a list of one, a video's recounting. `title` is the query or the event's name."""
    return _export(_format(key, "results"), title, title, results)


def export_transcript(key: str, video: "Video") -> Export:
    """What is said in a video, with people's corrections."""
    from medsite import analyses

    format = _format(key, "transcript")
    analysis = analyses.load([video], channels=["speech"]).get(video.pk)
    if not analysis or not analysis.speech:
        raise RecountError(f"{video.name} has no transcript.")
    return _export(format, Path(video.name).stem, analysis.speech)


def file_stem(title: str) -> str:
    """Safe in a header and on any file system, at up to four bytes a character."""
    return slugify(title.replace(".", " "), allow_unicode=True)[:50].strip("-") or "recount"


def _format(key: str, subject: Subject) -> Format:
    formats = formats_for(subject)
    if key not in formats:
        raise RecountError(f"There is no format called {key!r} for {subject}. Choose one of: {', '.join(formats)}.")
    return formats[key]


def _export(format: Format, name: str, *content: Any) -> Export:
    try:
        file = cast(BinaryIO, tempfile.TemporaryFile())  # noqa: SIM115
        try:
            import_string(f"{__name__}.{format.writer}")(file, *content)
            file.seek(0)
        except BaseException:
            file.close()
            raise
    except OSError as error:
        raise Unavailable(f"Cannot write the export in {tempfile.gettempdir()}: {error.strerror}.") from error
    return Export(f"{file_stem(name)}.{format.extension}", format.content_type, file)
