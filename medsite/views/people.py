"""Admins add people, set their roles and hand them sign-in links."""

from django.contrib import messages
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from medsite.actions import accounts
from medsite.forms import valid
from medsite.forms.accounts import PersonForm, RoleForm
from medsite.models import Role, User
from medsite.views.base import needs


@needs(Role.ADMIN)
@never_cache
def people(request: HttpRequest) -> HttpResponse:
    form = PersonForm(request.POST or None)
    if form.is_valid():
        return _page(request, PersonForm(), invited=User.objects.create_user(**form.cleaned_data))
    return _page(request, form)


@needs(Role.ADMIN)
@never_cache
@require_POST
def new_link(request: HttpRequest, user_id: int) -> HttpResponse:
    return _page(request, PersonForm(), invited=get_object_or_404(User, pk=user_id))


@needs(Role.ADMIN)
@require_POST
def set_role(request: HttpRequest, user_id: int) -> HttpResponse:
    person, role = get_object_or_404(User, pk=user_id), valid(RoleForm(request.POST))["role"]
    accounts.set_role(person, role)
    messages.success(request, f"{person} now has the {role.label.lower()} role.")
    return redirect("search" if person == request.user else "people")


@needs(Role.ADMIN)
@require_POST
def remove(request: HttpRequest, user_id: int) -> HttpResponse:
    accounts.remove_person(get_object_or_404(User, pk=user_id))
    return redirect("people")


def _page(request: HttpRequest, form: PersonForm, invited: User | None = None) -> HttpResponse:
    link = invited and accounts.sign_in_link(request.build_absolute_uri("/"), invited)
    context = {
        "people": User.objects.order_by(Lower("username")),
        "roles": Role.choices,
        "invited": invited,
        "link": link,
    }
    return render(request, "accounts/people.html", {"form": form, **context})
