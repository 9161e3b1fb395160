"""What each page accepts."""

from typing import Any

from django import forms

from indexer.errors import RecountError


def valid(form: forms.BaseForm) -> dict[str, Any]:
    """The form's clean values, or a RecountError that names the first field at fault."""
    if form.is_valid():
        return form.cleaned_data
    name, errors = next(iter(form.errors.items()))
    raise RecountError(f"{form[name].label}: {errors[0]}" if name in form.fields else str(errors[0]))
