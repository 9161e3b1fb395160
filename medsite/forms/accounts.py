"""Names, passwords, people and tokens."""

from django import forms
from django.contrib.auth.forms import BaseUserCreationForm

from medsite.models import Role, Token, User

HELP = {"username": "Letters and digits, or an email address."}


class WelcomeForm(BaseUserCreationForm):
    """Sets the name and password of somebody who came by a link."""

    class Meta:
        model = User
        fields = ["username"]
        help_texts = HELP


class PersonForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ["username", "role"]
        help_texts = HELP


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=lambda value: Role(int(value)))


class TokenForm(forms.ModelForm):
    class Meta:
        model = Token
        fields = ["name"]
