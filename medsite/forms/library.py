"""Adding a folder, and narrowing the list of files."""

from django import forms

from medsite.models import VideoFile

CHANNELS = {"speech": "Speech", "text": "Screen text", "sound": "Sound", "motion": "Motion"}


class FolderForm(forms.Form):
    path = forms.CharField(label="Folder", max_length=4096)
    channels = forms.MultipleChoiceField(
        choices=list(CHANNELS.items()), initial=list(CHANNELS), required=False, widget=forms.CheckboxSelectMultiple
    )


class FileFilter(forms.Form):
    state = forms.ChoiceField(choices=VideoFile.State.choices, required=False)
    name = forms.CharField(max_length=255, required=False)
