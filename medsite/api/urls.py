"""The API's addresses, and how it reports a failure."""

from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI, Swagger
from ninja.openapi.docs import ABS_TPL_PATH

from indexer.errors import RecountError, Unavailable
from medsite.api import curation, events, library, people, search, videos
from medsite.api.access import VIEWER

DESCRIPTION = """Make a token on your account page, and send it as `Authorization: Bearer TOKEN`.

Times are seconds. A failure is `{"detail": …}`, with status 400, 401, 403, 404, 422 or 503."""
STATUSES = {
    RecountError: HTTPStatus.BAD_REQUEST,
    Unavailable: HTTPStatus.SERVICE_UNAVAILABLE,
    PermissionDenied: HTTPStatus.FORBIDDEN,
}


class LocalSwagger(Swagger):
    template_cdn = str(ABS_TPL_PATH / "swagger.html")  # the page that takes its scripts from this site


def for_members(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    def checked(request: HttpRequest, **arguments: Any) -> HttpResponse:
        is_member = any(identify(request) for identify in VIEWER)
        return view(request, **arguments) if is_member else redirect_to_login(request.path)

    return checked


def explain(request: HttpRequest, error: Any) -> HttpResponse:
    status = next(STATUSES[kind] for kind in type(error).__mro__ if kind in STATUSES)
    return api.create_response(request, {"detail": str(error)}, status=status)


api = NinjaAPI(
    title="Recount",
    description=DESCRIPTION,
    urls_namespace="api",
    auth=VIEWER,
    docs=LocalSwagger(),
    docs_decorator=for_members,
)
api.add_router("", search.router)
api.add_router("/videos", videos.router)
api.add_router("", events.router)
api.add_router("/events", curation.router)
api.add_router("", library.router)
api.add_router("/people", people.router)
for kind in STATUSES:
    api.add_exception_handler(kind, explain)

urlpatterns, _, app_name = api.urls
# Each operation checks its caller itself, since a token is no session.
for pattern in urlpatterns:
    login_not_required(pattern.callback)  # type: ignore[type-var]
