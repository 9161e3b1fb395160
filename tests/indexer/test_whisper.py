import numpy as np
import pytest

from indexer import terms, whisper, whisper_model
from indexer.errors import Unavailable
from tests.indexer import whisper_reference
from tests.voices import BIRTHDAY, TIRE, WEATHER, speak, track

GERMAN = "Guten Morgen, wir fahren heute mit dem Zug nach Berlin und besuchen unsere Freunde."


def text(heard):
    return terms.words(terms.join(word.text for word in heard.words))


def test_the_converted_model_agrees_with_transformers(monkeypatch):
    monkeypatch.setattr(whisper, "SHORTEST", whisper.FULL)
    reference = np.load(whisper_reference.FILE)
    sound = (reference["sound"] / whisper_reference.SCALE).astype(np.float32)
    ours, theirs = whisper._encode(sound, whisper.FULL)[0, whisper_reference.POSITIONS], reference["encoded"]
    cosines = (
        np.sum(ours * theirs, axis=1) / np.linalg.norm(ours, axis=1) / np.linalg.norm(theirs.astype(float), axis=1)
    )
    assert cosines.mean() > 0.99

    ((words, language),) = whisper.transcribe([sound])
    spoken = np.char.startswith(reference["tokens"], " ")  # each word of this sentence is one token
    assert [word.text.strip(",.") for word in words] == np.char.strip(reference["tokens"][spoken]).tolist()
    assert np.abs([word.confidence for word in words] - reference["chances"][spoken]).mean() < 0.05
    assert [word.end for word in words][1:] == pytest.approx(reference["ends"][spoken][1:], abs=0.1)
    assert language == "en"


def test_windows_of_other_lengths_and_languages_share_a_batch():
    long = track({0: WEATHER, 4: BIRTHDAY, 8: TIRE}, 12)
    heard = whisper.transcribe([speak(TIRE), speak(GERMAN, "de"), long])
    assert [language for _, language in heard] == ["en", "de", "en"]
    assert text(heard[0]) == terms.words(TIRE)
    assert {"morgen", "heute"} <= set(text(heard[1]))
    assert text(heard[2])[-12:] == terms.words(TIRE)


def test_a_chant_is_no_speech():
    assert whisper.transcribe([speak("no, " * 12)])[0].words == []


@pytest.mark.parametrize(
    ("setting", "size"), [("", "base"), (" Small", "small"), ("openai/whisper-large-v3", "large-v3")]
)
def test_a_larger_size_by_setting(monkeypatch, setting, size):
    monkeypatch.setenv("RECOUNT_WHISPER_MODEL", setting)
    assert whisper_model.size() == size


def test_an_unknown_size_is_explained(monkeypatch):
    monkeypatch.setenv("RECOUNT_WHISPER_MODEL", "../huge")
    with pytest.raises(Unavailable, match=r"RECOUNT_WHISPER_MODEL is '\.\./huge'\. It can be tiny, base"):
        whisper_model.converted()
