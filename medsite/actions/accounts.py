"""Who may do what, and the links and tokens that stand for a person."""

import hashlib
import secrets
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from indexer.errors import RecountError
from medsite.models import Role, SignInLink, Token, User

LINK_LIFETIME = timedelta(hours=24)


def require(user: User | AnonymousUser, role: Role) -> None:
    """The one check of rights, for the pages and the API."""
    if not (isinstance(user, User) and user.role >= role):
        raise PermissionDenied(f"This needs the {role.label.lower()} role. An admin can give it to you.")


def sign_in_link(base_url: str, user: User | None = None) -> str:
    """An address that signs `user` in once, and voids their earlier ones. By default it is the first admin's."""
    secret = secrets.token_urlsafe()
    with transaction.atomic():
        user = user or _first_admin()
        SignInLink.objects.filter(user=user).delete()
        SignInLink.objects.create(user=user, digest=_digest(secret))
    return (settings.PUBLIC_URL or base_url.rstrip("/")) + reverse("sign-in-link", args=[secret])


def use_link(secret: str) -> User | None:
    """Spends the link. None if it is unknown, spent or too old."""
    links = SignInLink.objects.filter(digest=_digest(secret), created__gt=timezone.now() - LINK_LIFETIME)
    link = links.filter(user__is_active=True).select_related("user").first()
    # Of two requests at once, only one deletes the row.
    return link.user if link and links.delete()[0] else None


def make_token(user: User, name: str) -> str:
    """Returns the token, which can never be read again."""
    secret = f"recount_{secrets.token_urlsafe()}"
    Token.objects.create(user=user, name=name, digest=_digest(secret))
    return secret


def user_for_token(secret: str) -> User | None:
    return User.objects.filter(token__digest=_digest(secret), is_active=True).first()


@transaction.atomic
def set_role(user: User, role: Role) -> None:
    if role != Role.ADMIN:
        _keep_an_admin(user)
    user.role = role
    user.save()


@transaction.atomic
def remove_person(user: User) -> None:
    """Their notes and judgements stay, without a name."""
    _keep_an_admin(user)
    user.delete()


def _keep_an_admin(leaving: User) -> None:
    if list(User.objects.select_for_update().filter(role=Role.ADMIN, is_active=True)) == [leaving]:
        raise RecountError(f"{leaving} is the only admin. Make somebody else an admin first.")


def _first_admin() -> User:
    if admin := User.objects.filter(role=Role.ADMIN, is_active=True).order_by("pk").first():
        return admin
    # Somebody else may hold the name, and must not become an admin by it.
    name = f"admin-{secrets.token_hex(2)}" if User.objects.filter(username="admin").exists() else "admin"
    return User.objects.create_user(name, role=Role.ADMIN)


def _digest(secret: str) -> str:
    # The secrets are 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
