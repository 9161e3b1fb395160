"""Events, their curation and their review."""

from django import forms

from medsite.forms.fields import IdField, IdListField
from medsite.models import Label, Video


class EventForm(forms.Form):
    name = forms.CharField()
    kit = forms.CharField(required=False)


class LabelsForm(forms.Form):
    file = forms.FileField(label="Labels")


class ConceptForm(forms.Form):
    concept = forms.CharField()
    allowed = forms.NullBooleanField()
    shown_as = forms.CharField(required=False)


class ThresholdForm(forms.Form):
    threshold = forms.FloatField(required=False)


class QueueForm(forms.Form):
    skip = IdListField()
    last = IdField(required=False, help_text="The video that was just labelled, which can be taken back")


class AnswerForm(forms.Form):
    video = forms.ModelChoiceField(Video.objects.all())
    kind = forms.ChoiceField(choices=Label.Kind.choices, required=False, help_text="Empty takes the label back")


class JudgementForm(forms.Form):
    video = forms.ModelChoiceField(Video.objects.all())
    shows_event = forms.BooleanField(required=False)
    seconds = forms.FloatField()
    rating = forms.IntegerField(required=False)
