"""Accounts and their roles."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema, Status

from medsite.actions import accounts
from medsite.api.access import ADMIN
from medsite.api.schemas import Id, Text
from medsite.forms import valid
from medsite.forms.accounts import PersonForm
from medsite.models import Role, User

router = Router(tags=["people"], auth=ADMIN)


class Rights(Schema):
    role: Role = Field(description="1 is a viewer, 2 an editor and 3 an admin")


class NewPerson(Rights):
    username: Text


class Person(NewPerson):
    id: int


class Invitation(Person):
    link: str = Field(description="Signs them in once, to set a password")


@router.get("", response=list[Person])
def list_people(request: HttpRequest) -> QuerySet[User]:
    return User.objects.order_by("username")


@router.post("", response={201: Invitation})
def add_person(request: HttpRequest, person: NewPerson) -> Status[dict[str, Any]]:
    user = User.objects.create_user(**valid(PersonForm(person.dict())))
    return Status(201, {**vars(user), "link": accounts.sign_in_link(request.build_absolute_uri("/"), user)})


@router.put("/{user_id}", response={204: None})
def set_role(request: HttpRequest, user_id: Id, rights: Rights) -> None:
    accounts.set_role(get_object_or_404(User, pk=user_id), rights.role)


@router.delete("/{user_id}", response={204: None})
def remove_person(request: HttpRequest, user_id: Id) -> None:
    accounts.remove_person(get_object_or_404(User, pk=user_id))
