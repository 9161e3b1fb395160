"""Fields for the ids and times that travel in addresses."""

from typing import Any

from django import forms

from indexer.errors import RecountError
from medsite.label_file import parse_seconds

MAX_ID = 2**63 - 1
MAX_SECONDS = 1e7


class IdField(forms.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=MAX_ID, **options)


class IdListField(forms.Field):
    """A parameter that repeats, as in `right=3&right=8`."""

    widget = forms.MultipleHiddenInput

    def clean(self, value: list[str] | None) -> tuple[int, ...]:
        return tuple(dict.fromkeys(IdField().clean(each) for each in value or ()))


class SecondsField(forms.FloatField):
    """Seconds, or a time as a player shows it, such as 1:30."""

    widget = forms.TextInput

    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=MAX_SECONDS, **options)

    def to_python(self, value: Any) -> Any:
        try:
            return super().to_python(parse_seconds((value or "").strip()))
        except RecountError as error:
            raise forms.ValidationError(str(error)) from error
