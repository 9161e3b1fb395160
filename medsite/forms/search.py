"""A search's whole state, as it stands in the address."""

from django import forms
from django.http import QueryDict

from medsite.actions.search_types import KINDS, SORTS, Request
from medsite.forms import valid
from medsite.forms.fields import IdField, IdListField, SecondsField
from medsite.models import Event, Folder
from medsite.templatetags.pages import KIND_NAMES

PAGE_SIZE = 20
MOST_AT_ONCE = 200

SUBJECT = ("q", "event", "like", "at", "picture")
"""The parameters that say what is sought, and so what counts as evidence."""
FILTERS = ("folder", "after", "before", "shortest", "longest", "kind", "sort")

GONE = {"invalid_choice": "It is no longer in the library."}
DAY = forms.DateInput({"type": "date"})
LENGTH = forms.TextInput({"placeholder": "m:ss", "size": 5})


class SearchForm(forms.Form):
    q = forms.CharField(label="Search", required=False)
    event = forms.ModelChoiceField(Event.objects.select_related("detector"), required=False, error_messages=GONE)
    like = IdField(required=False)
    at = SecondsField(required=False)
    picture = forms.CharField(required=False)
    right = IdListField()
    wrong = IdListField()
    folder = forms.ModelChoiceField(
        Folder.objects.all(), required=False, empty_label="All folders", error_messages=GONE
    )
    after = forms.DateField(label="Shot from", required=False, widget=DAY)
    before = forms.DateField(label="Shot until", required=False, widget=DAY)
    shortest = SecondsField(label="At least", required=False, widget=LENGTH)
    longest = SecondsField(label="At most", required=False, widget=LENGTH)
    kind = forms.MultipleChoiceField(
        label="Evidence in",
        choices=[(kind, KIND_NAMES[kind]) for kind in KINDS],
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    sort = forms.ChoiceField(choices=[(sort, sort.title()) for sort in SORTS], required=False)
    weaker = forms.BooleanField(required=False)
    offset = forms.IntegerField(min_value=0, max_value=10**9, required=False)

    def single_filters(self) -> list[forms.BoundField]:
        return [self[name] for name in FILTERS if name != "kind"]

    def request(self, limit: int = PAGE_SIZE) -> Request:
        asked = valid(self)
        return Request.from_address(asked | {"folder": asked["folder"] and asked["folder"].pk, "limit": limit})


class MarkForm(forms.Form):
    video = IdField()
    mark = forms.ChoiceField(choices=[("right", "right"), ("wrong", "wrong"), ("none", "none")])
    label_for = forms.ModelChoiceField(Event.objects.all(), required=False)
    shown = forms.IntegerField(min_value=0, help_text="How many results the page holds, to keep the reader's place")


class PictureForm(forms.Form):
    file = forms.FileField(label="Picture")


def only(parameters: QueryDict, names: tuple[str, ...] = tuple(SearchForm.base_fields)) -> QueryDict:
    """A changeable copy with just these parameters, and none that says nothing."""
    kept = QueryDict(mutable=True)
    for name in names:
        if values := [
            value for value in parameters.getlist(name) if value.strip() and (name, value) != ("sort", SORTS[0])
        ]:
            kept.setlist(name, values)
    return kept
