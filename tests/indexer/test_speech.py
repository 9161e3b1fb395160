import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer import speech, terms, utterances, whisper
from indexer.analysis import Word
from indexer.pipeline import analyse
from indexer.sound import RATE
from indexer.speech import Transcriber
from indexer.utterances import Utterance
from tests.media import Scene, encode, write_video
from tests.voices import BIRTHDAY, TIRE, WEATHER, speak, track, write_track

ONLY_SPEECH = ("picture", "motion", "sound", "text")


def transcribe(samples):
    transcriber = Transcriber()
    for piece in np.array_split(samples.astype(np.float32), 7):
        transcriber.feed(piece)
    return transcriber.finish()


def said(words, start=0, end=np.inf):
    return terms.words(" ".join(word.text for word in words if start <= word.start and word.end <= end))


def music(seconds):
    """Plucked chords with overtones, over a drum."""
    random, time = np.random.default_rng(0), np.arange(RATE // 2) / RATE
    bars = []
    for _ in range(2 * seconds):
        pitches = 220 * 2 ** ((random.choice([0, 2, 4, 5, 7, 9]) + np.array([0, 4, 7])) / 12)
        chord = sum(np.sin(2 * np.pi * pitch * n * time) / n for pitch in pitches for n in range(1, 7))
        bars.append(0.1 * chord * np.exp(-4 * time) + 0.2 * random.standard_normal(len(time)) * np.exp(-40 * time))
    return np.concatenate(bars)


def test_words_have_their_times_across_long_silences():
    words, language = transcribe(track({2: TIRE, 57.5: WEATHER, 130: BIRTHDAY}, 140))
    for start, sentence in (2, TIRE), (57.5, WEATHER), (130, BIRTHDAY):
        heard = said(words, start - 0.35, start + len(speak(sentence)) / RATE + 0.35)
        assert len(set(terms.words(sentence)) - set(heard)) <= 2
    assert len(words) == pytest.approx(35, abs=2)
    assert all(0.1 < word.confidence <= 1 and word.start <= word.end for word in words)
    assert language == "en"


NO_SPEECH = {
    "nothing": lambda: np.zeros(0),
    "a click": lambda: np.ones(10),
    "silence": lambda: np.zeros(20 * RATE),
    "hiss": lambda: np.random.default_rng(0).normal(0, 0.2, 20 * RATE),
    "rumble": lambda: np.convolve(np.random.default_rng(0).normal(0, 0.02, 20 * RATE), np.ones(80)),
    "a siren": lambda: np.sin(np.cumsum(0.25 + 0.1 * np.sin(np.arange(20 * RATE) / 3000))),
    "music": lambda: music(20),
}


@pytest.mark.parametrize("sound", NO_SPEECH)
def test_sound_without_speech_gives_no_words(sound):
    assert transcribe(NO_SPEECH[sound]()) == ((), "")


@pytest.mark.parametrize(("voice", "backing"), [(1, 0.2), (0.02, 0)])
def test_speech_over_music_and_faint_speech_are_heard(voice, backing):
    words, _ = transcribe(voice * track({3: TIRE}, 10) + backing * music(10))
    assert {"car", "change", "flat"} <= set(said(words, 2.5, 7.5))


def test_subtitles_are_used_and_only_the_speech_that_they_miss_is_listened_to(tmp_path, monkeypatch):
    path = write_track(tmp_path / "talk.wav", {1: WEATHER, 8: TIRE}, 13)
    first = "1\n00:00:01,000 --> 00:00:04,500\nWritten by a careful person\n\n"
    path.with_suffix(".srt").write_text(first)
    assert said(analyse(path, ONLY_SPEECH).speech) == terms.words("Written by a careful person " + TIRE)

    monkeypatch.setattr(whisper, "transcribe", None)
    path.with_suffix(".srt").write_text(first + "2\n00:00:08,000 --> 00:00:12,000\nand so is this sentence\n")
    assert len(analyse(path, ONLY_SPEECH).speech) == 10


def test_sound_that_starts_late_keeps_the_players_clock(tmp_path):
    picture = write_video(tmp_path / "picture.mp4", Scene("red", 9), size=(64, 48))
    sound = write_track(tmp_path / "sound.wav", {1: TIRE}, 5)
    path = encode(tmp_path / "late.mkv", "-i", picture, "-itsoffset", 3, "-i", sound, "-c", "copy")
    assert said(analyse(path, ONLY_SPEECH).speech, 3.6, 8.1) == terms.words(TIRE)


def test_memory_does_not_grow_with_the_length_of_the_sound(monkeypatch):
    """Whisper is left out: it sees one batch at a time, and would take minutes."""
    batches = []
    monkeypatch.setattr(speech, "_hear", lambda windows: batches.append(len(windows)) or [])
    talk = np.tile(track({0: TIRE}, 4), 5)
    transcriber, held = Transcriber(), []
    tracemalloc.start()
    for _ in range(75):
        transcriber.feed(talk.copy())
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    transcriber.finish()
    assert max(held) < talk.nbytes * 75 / 3
    assert len(batches) > 15
    assert max(batches) <= speech.BATCH + speech.HELD_BACK


def test_unbroken_speech_is_cut_into_windows_and_none_of_it_is_lost():
    talk = np.tile(speak(BIRTHDAY), 12)
    found = list(utterances.find_utterances(100, talk, utterances.subtitled([])))
    assert max(len(utterance.samples) for utterance in found) <= utterances.WINDOW
    assert sum(len(utterance.samples) for utterance in found) == pytest.approx(len(talk), abs=RATE / 4)
    assert [utterance.start for utterance in found] == pytest.approx([100, *(each.end for each in found[:-1])])


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(st.integers(1, 4), min_size=1, max_size=4), st.floats(0, 20), st.floats(0, 1.5))
def test_a_word_always_lands_inside_one_utterance(seconds, start, length):
    window = [Utterance(10.0 * number, np.empty(each * RATE)) for number, each in enumerate(seconds)]
    word = utterances.unpack(window, Word(start, start + length, "word", 1))
    assert any(utterance.start <= word.start <= word.end <= utterance.end for utterance in window)


def test_listening_and_reading_need_no_network_and_write_only_temporary_files(tmp_path):
    video = write_video(tmp_path / "a.mp4", Scene("house", 5, "OPEN HOUSE"), sound=track({0.5: TIRE}, 5))
    speech.prepare()
    script = """
import os, sys, tempfile
harmless = os.devnull, tempfile.gettempdir()
def watch(event, details):
    writes = event == "open" and isinstance(details[0], str) and details[2] & (os.O_WRONLY | os.O_RDWR)
    if event in ("socket.connect", "socket.getaddrinfo", "os.mkdir") or writes and details[0] not in harmless:
        print(event, details)
sys.addaudithook(watch)
from indexer.pipeline import analyse
analysis = analyse(sys.argv[1], ["picture", "motion"])
print(analysis.speech[-1].text.strip("."), analysis.text[0].text)
"""
    done = subprocess.run([sys.executable, "-Bc", script, video], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("tire OPEN HOUSE\n", "")
