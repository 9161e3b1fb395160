"""Error pages that say what to do next."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from medsite.views.base import is_htmx


def explain(request: HttpRequest, status: HTTPStatus, title: str, advice: str) -> HttpResponse:
    """A page, or for htmx the plain words, which the page that asked shows as a notice."""
    if is_htmx(request):
        return HttpResponse(advice, "text/plain; charset=utf-8", status)
    return render(request, "error.html", {"title": title, "advice": advice}, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = (
        "The request was too large or malformed, or was sent to an address that is not this library's. "
        "To serve the library under another address, set RECOUNT_URL."
    )
    return explain(request, HTTPStatus.BAD_REQUEST, "That request was refused", advice)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return explain(request, HTTPStatus.FORBIDDEN, "Not with your role", str(exception) or "Ask an admin to do this.")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return explain(request, HTTPStatus.FORBIDDEN, "That form has expired", "Reload the page and try again.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return explain(request, HTTPStatus.NOT_FOUND, "Nothing is here", "It may have been removed from the library.")
