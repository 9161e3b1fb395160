"""The library: its folders and uploads, how indexing is going, and the files that failed."""

from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from indexer.errors import RecountError
from medsite.actions import library
from medsite.forms import valid
from medsite.forms.library import FileFilter, FolderForm
from medsite.models import Folder, Role, VideoFile
from medsite.views.base import back, go, needs

FILES_A_PAGE = 50


def page(request: HttpRequest) -> HttpResponse:
    wanted = valid(FileFilter(request.GET))
    files = VideoFile.objects.select_related("video").order_by("-pk")
    if wanted["state"]:
        files = files.filter(state=wanted["state"])
    if wanted["name"]:
        files = files.filter(name__icontains=wanted["name"])
    context = {
        "page": Paginator(files, FILES_A_PAGE).get_page(request.GET.get("page")),
        "wanted": wanted,
        "states": VideoFile.State.choices,
        "folders": Folder.objects.order_by("pk"),
        "form": FolderForm(),
        "most_bytes": settings.MAX_UPLOAD_BYTES,
    }
    return render(request, "library/page.html", context | _progress())


def status(request: HttpRequest) -> HttpResponse:
    """Polled. When the counts have moved it says so, and the list of files reloads itself."""
    context = _progress()
    response = render(request, "library/status.html", context)
    return (
        response if request.GET.get("counts") == context["counts"] else trigger_client_event(response, "files-changed")
    )


@needs(Role.ADMIN)
def subfolders(request: HttpRequest) -> HttpResponse:
    """The folders whose paths begin with what has been typed."""
    parent, slash, begun = request.GET.get("path", "").rpartition("/")
    names = []
    with suppress(OSError, RuntimeError, ValueError):
        inside = Path(parent + slash).expanduser().iterdir() if slash else iter(())
        names = [each.name for each in inside if each.name.startswith(begun) and each.is_dir()]
    offered = sorted(name for name in names if name.isprintable() and (begun or not name.startswith(".")))
    return render(
        request, "library/subfolders.html", {"paths": [f"{parent}/{name}/" for name in offered[:FILES_A_PAGE]]}
    )


@needs(Role.ADMIN)
@require_POST
def add_folder(request: HttpRequest) -> HttpResponse:
    asked = valid(FolderForm(request.POST))
    folder = library.add_folder(asked["path"], set(library.OPTIONAL_CHANNELS) - set(asked["channels"]))
    messages.success(request, f"Watching {folder}. Each video can be searched as soon as it is indexed.")
    return go(request, "library")


@needs(Role.ADMIN)
@require_POST
def remove_folder(request: HttpRequest, folder_id: int) -> HttpResponse:
    library.remove_folder(get_object_or_404(Folder, pk=folder_id))
    return redirect("library")


@needs(Role.ADMIN)
@require_POST
def upload(request: HttpRequest) -> HttpResponse:
    """One file that is refused does not stop the others."""
    if not (files := request.FILES.getlist("files")):
        raise RecountError("Choose one or more video or sound files to upload.")
    taken = 0
    for file in files:
        try:
            library.upload(file)
            taken += 1
        except RecountError as error:
            messages.error(request, str(error))
    if taken:
        messages.success(request, f"Uploaded {taken} file{pluralize(taken)}.")
    return go(request, "library")


@needs(Role.ADMIN)
@require_POST
def retry(request: HttpRequest, file_id: int) -> HttpResponse:
    library.retry(get_object_or_404(VideoFile, pk=file_id))
    return back(request)


@needs(Role.ADMIN)
@require_POST
def forget_offline(request: HttpRequest) -> HttpResponse:
    count = library.forget(library.offline_videos())
    messages.success(request, f"Forgot {count:,} video{pluralize(count)}.")
    return redirect("library")


def _progress() -> dict[str, object]:
    progress = library.progress()
    counts = (progress.indexed, progress.waiting, progress.failed, progress.offline)
    return {"progress": progress, "total": sum(counts), "counts": "-".join(map(str, counts))}
