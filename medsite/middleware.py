"""What holds for every page: it needs a sign-in, and a failure that a user can act on is explained."""

from collections.abc import Callable
from http import HTTPStatus

from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.deprecation import MiddlewareMixin

from indexer.errors import RecountError, Unavailable
from medsite.views.base import back, is_htmx
from medsite.views.errors import explain


class SignInRequired(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., HttpResponseBase]) -> HttpResponse:  # type: ignore[override]
        if is_htmx(request):
            # A redirect would swap the sign-in page into the middle of this one.
            return HttpResponse(status=HTTPStatus.UNAUTHORIZED, headers={"HX-Refresh": "true"})
        return super().handle_no_permission(request, view_func)


class ExplainErrors(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, RecountError):
            return None
        if request.method == "POST" and "Referer" in request.headers and not is_htmx(request):
            messages.error(request, str(error))
            return back(request)
        if isinstance(error, Unavailable):
            return explain(request, HTTPStatus.SERVICE_UNAVAILABLE, "Out of reach for now", str(error))
        return explain(request, HTTPStatus.BAD_REQUEST, "That did not work", str(error))
