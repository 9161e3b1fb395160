"""What can be said about one video: labels, notes, corrections and verdicts."""

from django import forms

from medsite.forms.fields import SecondsField
from medsite.models import Event, Label


class TimeForm(forms.Form):
    t = SecondsField(label="Time", required=False)


class ExampleForm(forms.Form):
    event = forms.ModelChoiceField(Event.objects.all())
    kind = forms.ChoiceField(choices=Label.Kind.choices)
    start = SecondsField(required=False)
    end = SecondsField(required=False)


class NoteForm(forms.Form):
    time = SecondsField()
    text = forms.CharField(label="Note")


class CorrectionForm(forms.Form):
    start = SecondsField()
    end = SecondsField()
    text = forms.CharField(required=False)


class VerdictForm(forms.Form):
    type = forms.CharField()
    start = forms.FloatField()
    end = forms.FloatField()
    right = forms.NullBooleanField()
