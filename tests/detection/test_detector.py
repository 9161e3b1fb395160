"""What a trained detector promises, whatever it is then shown."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from detection import stored
from detection.batch import Batch
from detection.detector import FORMAT, Detector
from detection.evaluation import average_precision
from detection.examples import Example
from detection.kit import EventKit
from detection.training import train
from indexer import concepts
from indexer.analysis import Analysis, Media
from indexer.errors import RecountError
from tests.analyses import Footage, unit

CAKE = "a birthday cake"


@pytest.fixture(scope="module")
def examples():
    footage = Footage(seed=1)
    positives, negatives = footage.library(8, CAKE), footage.library(60)
    return [Example(video, "positive") for video in positives] + [Example(video, "negative") for video in negatives]


@pytest.fixture(scope="module")
def detector(examples):
    return train(EventKit(CAKE), examples)


@pytest.fixture
def footage():
    return Footage(seed=2)


def test_the_threshold_parts_new_videos(detector, footage):
    hits = detector.probabilities(footage.library(20, CAKE) + footage.library(100)) >= detector.threshold
    assert hits[:20].all()
    assert hits[20:].sum() <= 1


def test_a_probability_depends_on_no_other_video_and_never_ties(detector, footage):
    videos = footage.library(10, CAKE, CAKE, CAKE) + footage.library(10)
    together = detector.probabilities(videos)
    assert together == pytest.approx([detector.probabilities([video])[0] for video in videos], abs=1e-5)
    assert len(set(together)) == 20
    assert detector.probabilities([]).shape == (0,)


def test_ten_seconds_in_an_hour_are_found_and_an_hour_without_never_beats_a_minute_with(detector, footage):
    hours_without = detector.probabilities(footage.library(3, shots=720, seconds=5))
    minutes_with = detector.probabilities(footage.library(10, CAKE, shots=12, seconds=5))
    hour = footage.video(*footage.everyday(400), CAKE, CAKE, *footage.everyday(318), seconds=5)
    assert hours_without.max() < detector.threshold < minutes_with.min()
    assert detector.probabilities([hour])[0] > detector.threshold
    assert [(moment.start, moment.end) for moment in detector.moments(hour)] == [(2000, 2010)]


def test_several_occurrences_are_several_moments_and_a_cutaway_splits_none(detector, footage):
    video = footage.video(CAKE, "a cat", CAKE, *footage.everyday(5), CAKE, "a train")
    assert [(moment.start, moment.end) for moment in detector.moments(video)] == [(0, 12), (32, 36)]
    assert np.flatnonzero(detector.frame_scores(Batch([video])) >= detector.threshold).tolist() == [0, 2, 8]
    assert detector.moments(footage.showing()) == []


def test_a_file_with_nothing_in_it_is_no_hit(detector):
    empty = Analysis("0", Media(0.0))
    assert 0 < detector.probabilities([empty])[0] < 0.05
    assert (detector.contributions(empty), detector.moments(empty)) == ({}, [])
    assert detector.frame_scores(Batch([empty])).shape == detector.likeliest_states(Batch([empty])).shape == (0,)


def test_videos_scored_on_several_threads_keep_their_order_and_their_own_scores(detector, footage, monkeypatch):
    videos = [footage.showing(*[CAKE] * (n % 3 == 0)) for n in range(20)] + [footage.video(*range(40))]
    alone = [detector.probabilities([video])[0] for video in videos]
    monkeypatch.setattr("detection.batch.BATCH_CLIPS", 2)
    assert detector.probabilities(videos) == pytest.approx(alone, abs=1e-4)


def test_contributions_add_up_to_the_score(detector, footage):
    video = footage.showing(CAKE)
    assert sum(detector.contributions(video).values()) == pytest.approx(detector.clip_scores([video])[0])


def test_the_report_and_table_5(detector, examples, footage):
    report, state = detector.report, detector.states[0]
    assert (report["positives"], report["negatives"], report["average_precision"], report["recall"]) == (8, 60, 1, 1)
    assert report["curve"][-1] == [1, 1]
    assert sum(channel["weight"] for channel in report["channels"]) == pytest.approx(1)
    assert CAKE in dict(state["concepts"])
    fingerprint, time = state["examples"][0]
    (shown,) = (example.analysis for example in examples if example.analysis.fingerprint == fingerprint)
    assert [moment.time for moment in detector.moments(shown)] == [time]
    states = detector.likeliest_states(Batch([footage.video("a cat", CAKE, "a train")]))
    assert (states == state["state"]).tolist() == [False, True, False]


def test_the_same_seed_gives_the_same_detector_in_any_order(detector, examples):
    assert train(EventKit(CAKE), examples[::-1]).to_bytes() == detector.to_bytes()


def test_storage_keeps_every_score_and_refuses_a_newer_format(detector, footage):
    videos, data = [footage.showing(CAKE), footage.showing()], detector.to_bytes()
    assert np.array_equal(Detector.from_bytes(data).probabilities(videos), detector.probabilities(videos))
    with pytest.raises(RecountError, match="newer Recount"):
        Detector.from_bytes(stored.pack("detector", stored.unpack("detector", data, FORMAT), FORMAT + 1))


def test_a_stored_detector_places_evidence_without_numba_and_scores_without_scikit_learn(detector):
    script = """
import sys
from detection.batch import Batch
from detection.detector import Detector
from tests.analyses import Footage
detector, video = Detector.from_bytes(sys.stdin.buffer.read()), Footage().video(*range(30))
detector.frame_scores(Batch([video]))
assert not {"numba", "scipy", "onnxruntime"} & set(sys.modules)
detector.probabilities([video])
assert "sklearn" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], input=detector.to_bytes(), check=True)


def test_a_larger_reordered_vocabulary_changes_little(detector, footage, monkeypatch):
    videos = footage.library(5, CAKE) + footage.library(15)
    before = detector.probabilities(videos)
    added = tuple(concepts.Concept(f"thing {number}", "object", "thing") for number in range(200))
    vocabulary, vectors = added + concepts.vocabulary()[::-1], concepts.concept_vectors()
    vectors = np.vstack([unit(vectors[:200] + vectors[200:400]), vectors[::-1]])
    monkeypatch.setattr(concepts, "VERSION", "larger")
    monkeypatch.setattr(concepts, "vocabulary", lambda: vocabulary)
    monkeypatch.setattr(concepts, "concept_vectors", lambda: vectors)
    reread = [replace(video, picture=replace(video.picture)) for video in videos]
    assert reread[0].picture.concepts.shape[1] == len(vocabulary)
    after = detector.probabilities(reread)
    assert after == pytest.approx(before, abs=0.05)
    assert average_precision(np.arange(20) < 5, after) == 1
