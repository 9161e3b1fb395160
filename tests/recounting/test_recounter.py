import subprocess
import sys

import numpy as np
import pytest

from detection.examples import Example
from detection.kit import EventKit
from detection.training import train
from indexer import archive
from indexer.errors import RecountError
from recounting import Curation, Recounter, recount_query
from recounting.shortlist import shortlists


def brief(recounting):
    return [(each.type, each.text) for each in recounting.observations]


def test_the_one_shot_that_shows_the_event_is_the_one_observation(recounter, footage):
    (seen,) = recounter.recount(footage.video("a kitchen", "a dog", "a cat", "a forest", seconds=3)).observations
    assert (seen.type, seen.start, seen.end, seen.time, seen.text) == ("visual", 3, 6, 4.5, "dog")


def test_a_video_without_the_event_has_nothing_convincing_and_names_what_it_does_show(recounter, footage):
    recounting = recounter.recount(footage.video("a forest", "a forest"))
    assert recounting.observations == ()
    assert recounting.closest.text == "forest"


def test_one_shot_is_found_in_an_hour(recounter, footage):
    subjects = footage.everyday(1200)
    subjects[777] = "a dog"
    best = max(recounter.recount(footage.video(*subjects, seconds=3)).observations, key=lambda each: each.importance)
    assert (best.start, best.end, best.text) == (2331, 2334, "dog")


def test_a_long_occurrence_does_not_hide_a_short_one(recounter, footage):
    subjects = footage.everyday(1200)
    subjects[40:70] = ["a dog"] * 30
    subjects[900] = "a dog"
    (shortlist,) = shortlists(recounter.detector, recounter.svm, [footage.video(*subjects, seconds=3)])
    assert len(shortlist.log_odds) <= 24
    assert {int(time // 1000) for time in shortlist.picture.times[shortlist.log_odds > 0]} == {0, 2}


def test_a_page_gives_each_video_the_recounting_that_it_gets_alone(recounter, footage):
    page = [footage.showing("a dog", shots=30), footage.video(speech="dog"), footage.video("a cat"), footage.video()]
    together = [[(each.start, each.text) for each in found.best] for found in recounter.recount_all(page)]
    assert together == [[(each.start, each.text) for each in recounter.recount(video).best] for video in page]
    assert recounter.recount_all([]) == []


def test_the_whitelist_is_proposed_from_held_out_positives(recounter, dogs):
    first = recounter.candidates[0]
    assert (first.concept, first.proposed, len(first.examples)) == ("dog", True, 3)
    assert first.count >= 4
    pictures = {example.analysis.fingerprint: example.analysis.picture for example in dogs if example.positive}
    for fingerprint, time in first.examples:
        (response,) = pictures[fingerprint].concepts[pictures[fingerprint].times == time]
        assert response.argmax() == recounter.svm.weights.argmax()
    assert "forest" not in {each.concept for each in recounter.candidates if each.proposed}


def test_mappings_and_bans_apply_without_training(recounter, footage):
    video = footage.showing("a dog")
    (mapped,) = recounter.recount(video, Curation(shown_as={"dog": "pet"})).observations
    assert (mapped.text, mapped.concepts) == ("pet", ("dog",))
    (banned,) = recounter.recount(video, Curation(allowed={"dog": False})).observations
    assert (banned.start, banned.names) == (mapped.start, ())


def test_a_marked_span_of_a_long_video_is_all_that_is_learned_from(footage):
    kit = EventKit("pets")
    long = [footage.video(*["a train"] * 20, "a dog", *["a train"] * 20) for _ in range(2)]
    examples = [Example(analysis, "positive", 80, 84) for analysis in long]
    background = footage.library(20)
    trained = Recounter.train(train(kit, examples, background), kit, examples, background)
    counts = {each.concept: each.count for each in trained.candidates}
    assert (counts["dog"], counts.get("train")) == (2, None)


def test_an_event_with_no_examples_has_the_same_kinds_of_evidence(footage):
    kit = EventKit("a dog", "It fetches a stick.")
    video = footage.video("a kitchen", "a dog", seconds=3, speech="well now go and fetch it", text="DOG SHOW")
    untrained = Recounter.train(train(kit, []), kit, [])
    assert brief(untrained.recount(video)) == [
        ("text", "DOG SHOW"),
        ("visual", "dog"),
        ("speech", "well now go and fetch it"),
    ]
    assert "speech" not in dict(brief(untrained.recount(video, Curation(speech_threshold=0.9))))


def test_a_sound_file_is_recounted_from_its_speech(recounter, footage):
    assert brief(recounter.recount(footage.video(speech="good dog", seconds=1))) == [("speech", "good dog")]
    assert recounter.recount(footage.video()).best == ()


def test_a_text_search_has_the_same_kinds_of_evidence(footage):
    video = footage.video("a kitchen", "a dog", seconds=3, speech="one two three four good dog", text="DOG SHOW")
    recounting = recount_query(video, np.array([0.1, 0.9]), {"dog": 1.0})
    assert brief(recounting) == [("text", "DOG SHOW"), ("visual", "dog"), ("speech", "one two three four good dog")]
    assert recounting.summary == "The picture shows dog; somebody says “dog”; the screen reads “DOG”."


def test_a_small_part_of_a_query_is_not_convincing(footage):
    video = footage.video("a kitchen", speech="a man", text="MAN")
    assert recount_query(video, np.array([0.1]), {"man": 0.2, "walk": 0.6, "dog": 0.9}).observations == ()


def test_a_stored_recounter_gives_the_same_recounting(recounter, footage):
    video, loaded = (
        footage.showing("a dog", speech="dog"),
        Recounter.from_bytes(recounter.to_bytes(), recounter.detector),
    )
    assert loaded.recount(video) == recounter.recount(video)
    assert loaded.candidates == recounter.candidates


def test_a_recounter_outlives_a_change_of_vocabulary(recounter):
    meta, arrays = archive.unpack("recounter", recounter.to_bytes())
    meta["concepts"] = ["since removed", *meta["concepts"][:0:-1]]
    older = archive.pack("recounter", meta, {name: np.append(9, array[:0:-1]) for name, array in arrays.items()})
    weights = Recounter.from_bytes(older, recounter.detector).svm.weights
    assert weights.tolist() == [0, *recounter.svm.weights[1:].tolist()]


def test_a_newer_format_is_refused(recounter):
    with pytest.raises(RecountError, match="newer Recount"):
        Recounter.from_bytes(archive.pack("recounter", {}, {}, version=99), recounter.detector)


def test_loading_and_recounting_need_no_heavy_library(recounter, tmp_path):
    (tmp_path / "detector").write_bytes(recounter.detector.to_bytes())
    (tmp_path / "recounter").write_bytes(recounter.to_bytes())
    script = """
import pathlib, sys
from detection.detector import Detector
from recounting import Recounter
from tests.analyses import Footage
detector, recounter = (pathlib.Path(sys.argv[1], name).read_bytes() for name in ("detector", "recounter"))
video = Footage().video(1, 2, speech="a dog", text="dog")
Recounter.from_bytes(recounter, Detector.from_bytes(detector)).recount(video)
print(sorted({"sklearn", "lemminflect", "onnxruntime"} & sys.modules.keys()))
"""
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True) == "[]\n"
