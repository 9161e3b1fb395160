"""Signing in by link, and a person's own password and tokens."""

from http import HTTPStatus

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from medsite.actions import accounts
from medsite.forms import valid
from medsite.forms.accounts import TokenForm, WelcomeForm
from medsite.models import Token, User
from medsite.views.base import SignedIn
from medsite.views.errors import explain

CAME_BY_LINK = "came_by_link"


@login_not_required
@never_cache
@require_http_methods(["GET", "POST"])
def sign_in_link(request: HttpRequest, secret: str) -> HttpResponse:
    if settings.PUBLIC_URL and request.method == "GET":
        # Chat and mail programs open links to preview them, which must not spend one.
        return render(request, "accounts/link.html")
    user = accounts.use_link(secret)
    if user is None:
        if request.user.is_authenticated:
            return redirect("search")
        advice = "A link works once, for a day. Sign in with your password, ask an admin, or start Recount again."
        return explain(request, HTTPStatus.FORBIDDEN, "This link no longer works", advice)
    login(request, user, "django.contrib.auth.backends.ModelBackend")
    request.session[CAME_BY_LINK] = True
    return redirect("search" if user.has_usable_password() else "welcome")


def welcome(request: SignedIn) -> HttpResponse:
    """A link stands in for the old password, once."""
    if not request.session.get(CAME_BY_LINK):
        return redirect("account")
    # A copy, because a form writes even a refused name to its instance.
    form = WelcomeForm(request.POST or None, instance=User.objects.get(pk=request.user.pk))
    if form.is_valid():
        request.user = form.save()
        update_session_auth_hash(request, request.user)
        del request.session[CAME_BY_LINK]
        messages.success(request, "Your name and password are set.")
        return redirect("search")
    return render(request, "accounts/welcome.html", {"form": form})


@never_cache
def account(request: SignedIn) -> HttpResponse:
    form = PasswordChangeForm(request.user, request.POST or None)
    form.fields["old_password"].widget.attrs.pop("autofocus")
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is changed.")
        return redirect("account")
    context = {"form": form, "tokens": request.user.token_set.all(), CAME_BY_LINK: request.session.get(CAME_BY_LINK)}
    return render(request, "accounts/account.html", context)


@require_POST
def make_token(request: SignedIn) -> HttpResponse:
    secret = accounts.make_token(request.user, valid(TokenForm(request.POST))["name"])
    return render(request, "accounts/tokens.html", {"tokens": request.user.token_set.all(), "secret": secret})


@require_POST
def revoke_token(request: SignedIn, token_id: int) -> HttpResponse:
    get_object_or_404(Token, pk=token_id, user=request.user).delete()
    return render(request, "accounts/tokens.html", {"tokens": request.user.token_set.all()})
