import math

import pytest

from indexer.errors import RecountError
from medsite.actions import curation
from medsite.actions.recounting import recount_event
from tests.medsite.evidence.conftest import train
from tests.medsite.stock import stock


def shown(event, video):
    return recount_event(event, [video])[video.pk].observations


def entry(event, concept):
    return next(each for each in curation.whitelist(event) if each.concept.name == concept)


def test_edits_show_at_once_and_survive_retraining(event, footage):
    video = stock(footage.video("a kitchen", "a dog", seconds=3))
    train(event)
    dog = entry(event, "dog")
    assert (dog.count, dog.proposed, dog.allowed, len(dog.thumbnails)) == (4, True, True, 3)
    assert {video.labels.get().kind for video, _ in dog.thumbnails} == {"positive"}

    curation.map_concept(event, " Dog", "our  pet")
    assert [each.text for each in shown(event, video)] == ["our pet"]
    train(event)
    assert [each.text for each in shown(event, video)] == ["our pet"]

    curation.allow_concept(event, "dog", False)
    assert [each.names for each in shown(event, video)] == [()]
    assert not entry(event, "dog").allowed
    curation.allow_concept(event, "dog", None)
    curation.map_concept(event, "dog", "")
    assert [each.text for each in shown(event, video)] == ["dog"]
    assert not event.concept_rules.exists()


def test_any_concept_can_join_the_whitelist(event):
    curation.allow_concept(event, "volcano", True)
    volcano = entry(event, "volcano")
    assert (volcano.count, volcano.proposed, volcano.allowed) == (0, False, True)


def test_the_speech_threshold_can_be_edited_and_reset(event, footage):
    video = stock(footage.video(speech="good dog", seconds=1))
    for threshold, expected in ((0.9, []), (None, ["good dog"])):
        curation.set_speech_threshold(event, threshold)
        event.refresh_from_db()
        assert [each.text for each in shown(event, video)] == expected


def test_verdicts_are_shown_reported_and_fed_to_the_whitelist(event, footage):
    videos = [stock(footage.video("a kitchen", "a dog", "a cat", "a beach", seconds=3)) for _ in range(4)]
    curation.give_verdict(event, videos[0], "visual", 3, 6, True)
    curation.give_verdict(event, videos[1], "visual", 3.0001, 6, False)
    assert [shown(event, video)[0].verdict for video in videos] == [True, False, None, None]
    assert curation.verdict_report(event) == curation.VerdictReport(marked=2, right=1, videos=2, footage_share=3 / 24)
    assert shown(event, videos[3])[0].names == ("dog",)

    curation.give_verdict(event, videos[0], "visual", 3, 6, False)
    assert (entry(event, "dog").votes, entry(event, "dog").allowed) == (-2, False)
    assert shown(event, videos[3])[0].names == ()

    curation.give_verdict(event, videos[0], "visual", 3, 6, None)
    assert shown(event, videos[3])[0].names == ("dog",)
    assert curation.verdict_report(event).marked == 1


def test_bad_edits_are_refused_with_their_cause(event):
    refusals = {
        "no concept called “unicorn”": lambda: curation.allow_concept(event, "unicorn", True),
        "at most 100 characters": lambda: curation.map_concept(event, "dog", "x" * 101),
        "plain text": lambda: curation.map_concept(event, "dog", "a\0b"),
        "from 0 to 1": lambda: curation.set_speech_threshold(event, math.nan),
        "no longer has that": lambda: curation.give_verdict(event, event.labels.first().video, "speech", 0, 1, True),
    }
    for cause, edit in refusals.items():
        with pytest.raises(RecountError, match=cause):
            edit()
    assert not event.concept_rules.exists()
    assert curation.verdict_report(event) == curation.VerdictReport(0, 0, 0, 0)
