"""What the views share: the role check, and where to go after a form."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.http import HttpResponseClientRedirect

from medsite.actions.accounts import require
from medsite.models import Role, User

View = Callable[..., HttpResponseBase]


class SignedIn(HttpRequest):
    """A request that the sign-in middleware has let through."""

    user: User


def needs(role: Role) -> Callable[[View], View]:
    """A view without this is open to every viewer, and to no stranger."""

    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            require(request.user, role)
            return view(request, **arguments)

        return checked

    return decorate


def is_htmx(request: HttpRequest) -> bool:
    """Whether a part of a page is wanted. Going back in history needs the whole of it."""
    return "HX-Request" in request.headers and "HX-History-Restore-Request" not in request.headers


def go(request: HttpRequest, name: str, *args: int) -> HttpResponse:
    """On to a page after a form has worked. Forms are sent by htmx, so that a refusal leaves what was typed."""
    url = reverse(name, args=args)
    return HttpResponseClientRedirect(url) if is_htmx(request) else HttpResponseRedirect(url)


def back(request: HttpRequest) -> HttpResponse:
    """A redirect to the page that sent the form."""
    page = request.headers.get("Referer", "")
    is_ours = url_has_allowed_host_and_scheme(page, {request.get_host()})
    return HttpResponseRedirect(page if is_ours else reverse("search"))
