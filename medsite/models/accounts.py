"""People, and the secrets that stand for them."""

from typing import Any

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone


class Role(models.IntegerChoices):
    """Each role can do all that the one before it can."""

    VIEWER = 1
    EDITOR = 2
    ADMIN = 3


class User(AbstractUser):
    role = models.PositiveSmallIntegerField(choices=Role, default=Role.VIEWER)

    def save(self, *args: Any, **kwargs: Any) -> None:
        # The role is the only source of rights, in Django's admin too.
        self.is_staff = self.is_superuser = self.is_admin
        super().save(*args, **kwargs)

    @property
    def is_editor(self) -> bool:
        return self.role >= Role.EDITOR

    @property
    def is_admin(self) -> bool:
        return self.role >= Role.ADMIN


class Secret(models.Model):
    """Only a hash is kept, so a copy of the database signs nobody in."""

    user = models.ForeignKey(User, models.CASCADE)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True


class SignInLink(Secret):
    def __str__(self) -> str:
        return f"sign-in link for {self.user}"


class Token(Secret):
    name = models.CharField(max_length=100)

    def __str__(self) -> str:
        return self.name
