"""Names, passwords, people and tokens."""

from django import forms
from django.contrib.auth.forms import BaseUserCreationForm

from medsite.models import Role, Token, User

NAME = {
    "labels": {"username": "Name"},
    "help_texts": {"username": "For signing in: letters, digits and @ . + - _, with no spaces."},
}


class WelcomeForm(BaseUserCreationForm):
    """Sets the name and password of somebody who came by a link."""

    class Meta:
        model = User
        fields = ["username"]
        labels = NAME["labels"]
        help_texts = NAME["help_texts"]


class PersonForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ["username", "role"]
        labels = NAME["labels"]
        help_texts = NAME["help_texts"]


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=lambda value: Role(int(value)))


class TokenForm(forms.ModelForm):
    class Meta:
        model = Token
        fields = ["name"]
