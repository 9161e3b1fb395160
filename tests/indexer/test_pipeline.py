import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from indexer import pipeline
from indexer.analysis import CHANNELS
from indexer.files import fingerprint
from indexer.pipeline import analyse
from tests.media import H264, Scene, encode, write_video
from tests.voices import TIRE, track

QUIET = ("speech", "text")


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    scenes = Scene("house", 3, moving=True), Scene("car", 3, "ROADSIDE HELP")
    return write_video(tmp_path_factory.mktemp("video") / "a.mp4", *scenes, sound=track({1: TIRE}, 6))


@pytest.fixture(scope="module")
def whole(video):
    return analyse(video)


def assert_same(a, b):
    assert (a.fingerprint, a.media, a.versions, a.speech, a.text) == (
        b.fingerprint,
        b.media,
        b.versions,
        b.speech,
        b.text,
    )
    for channel in ("picture", "motion", "sound"):
        np.testing.assert_equal(vars(getattr(a, channel)), vars(getattr(b, channel)))


def test_one_pass_fills_every_channel(video, whole):
    assert (whole.fingerprint, set(whole.versions)) == (fingerprint(video), set(CHANNELS))
    assert whole.picture.shots.tolist() == [[0, 3], [3, 6]]
    assert 0 < whole.motion.times.max() < 3
    assert whole.sound.times.min() == pytest.approx(1, abs=0.2)
    assert "change the flat" in " ".join(word.text for word in whole.speech)
    assert [(phrase.text, round(phrase.start)) for phrase in whole.text] == [("ROADSIDE HELP", 3)]


def test_channels_added_later_are_as_if_they_had_run_at_once(video, whole):
    first = analyse(video, skip=CHANNELS[1:])
    assert (list(first.versions), first.speech, first.text, len(first.motion.times)) == (["picture"], (), (), 0)
    later = analyse(video, previous=first)
    assert later.picture is first.picture
    assert_same(later, whole)


def test_a_new_version_redoes_only_its_channel(video, whole, monkeypatch):
    assert analyse(video, previous=whole) is whole
    monkeypatch.setitem(pipeline.VERSIONS, "sound", whole.versions["sound"] + 1)
    redone = analyse(video, previous=whole)
    assert [name for name in CHANNELS if getattr(redone, name) is not getattr(whole, name)] == ["sound"]
    assert redone.versions == pipeline.VERSIONS


def test_calls_may_overlap(video):
    with ThreadPoolExecutor(3) as threads:
        first, *others = threads.map(lambda _: analyse(video, QUIET), range(3))
    for other in others:
        assert_same(other, first)


def test_progress_rises_to_one(video):
    shares = []
    analyse(video, QUIET, on_progress=shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_memory_does_not_grow_with_length(tmp_path):
    def peak(minutes):
        path = encode(tmp_path / f"{minutes}.mkv", "-stream_loop", minutes - 1, "-i", minute, "-c", "copy")
        tracemalloc.start()
        try:
            assert analyse(path, QUIET).media.duration == pytest.approx(60 * minutes, rel=0.01)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    sound = np.random.default_rng(0).normal(0, 0.1, 60 * 16_000)
    options = f"{H264} -c:a pcm_s16le"
    minute = write_video(
        tmp_path / "minute.mkv", Scene("house", 60), sound=sound, size=(160, 120), rate=5, options=options
    )
    peak(1)  # imports count too
    assert peak(8) < 1.25 * peak(2)


def test_importing_the_pipeline_loads_no_model_or_decoder():
    script = "import sys, indexer.pipeline; print({'av', 'cv2', 'onnxruntime', 'ctranslate2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
