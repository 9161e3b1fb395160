"""Who is calling: the owner of a token, or somebody signed in to the site."""

from typing import Any

from django.http import HttpRequest
from ninja.security import HttpBearer, SessionAuth

from medsite.actions.accounts import require, user_for_token
from medsite.models import Role, User


class ApiToken(HttpBearer):
    def __init__(self, role: Role) -> None:
        super().__init__()
        self.role = role

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if user := user_for_token(token):
            require(user, self.role)
            request.user = user
        return user


class SiteSession(SessionAuth):
    def __init__(self, role: Role) -> None:
        super().__init__()
        self.role = role

    def __call__(self, request: HttpRequest) -> Any:
        # A stranger is told to sign in, rather than that a form's token is missing.
        if request.user.is_authenticated and (user := super().__call__(request)):
            require(user, self.role)
            return user
        return None


VIEWER, EDITOR, ADMIN = ([ApiToken(role), SiteSession(role)] for role in Role)
