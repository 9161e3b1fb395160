import pytest

from medsite.actions import events, training
from medsite.actions.search import Request, search
from medsite.models import DetectorVersion, Score
from tests.medsite.search.conftest import found


@pytest.fixture
def videos(add, footage):
    return {name: add(name, footage.video(subject)) for name, subject in {"a": 1, "b": 2, "c": 3, "d": "a dog"}.items()}


def test_an_untrained_event_is_found_by_its_name_in_which_nothing_is_an_operator(videos):
    page = search(Request(event=events.add_event("a -dog")))
    assert ([hit.video.name for hit in page.hits], page.event) == (["d"], None)


def test_a_trained_event_is_ranked_by_its_scores(videos, add, footage):
    event = events.add_event("A dog")
    training.renew_detector(event.pk, lambda share, step: None)
    DetectorVersion.objects.update(threshold=0.6)
    event.refresh_from_db()
    for name, probability in {"a": 0.7, "b": 0.75, "c": 0.55, "d": 0.1}.items():
        Score.objects.filter(video=videos[name]).update(probability=probability)
    unscored = add("unscored", footage.video(1))

    page = search(Request("a  DOG"))

    assert [(hit.video.name, hit.score) for hit in page.hits] == [("b", 0.75), ("a", 0.7)]
    assert (page.event, page.weaker_count, page.suggested_events) == (event, 2, [])
    assert found("a dog", text_only=True) == ["d"]
    assert found(event=event, weaker=True) == ["b", "a", "c", "d"]
    assert found(event=event, everything=True) == ["b", "a", "c", "d", "unscored"]
    assert found(event=event, lengths=(5, None)) == found(event=event, kinds=("speech",)) == []
    assert found(event=event, right=(unscored.pk,)) == ["unscored", "a", "b"]
    assert found(event=event, wrong=(videos["b"].pk,)) == ["a"]


def test_a_label_says_whether_its_video_is_a_hit_but_never_changes_the_full_ranking(videos):
    event = events.add_event("A dog")
    training.renew_detector(event.pk, lambda share, step: None)
    event.refresh_from_db()
    for name, probability in {"a": 0.9, "b": 0.8, "c": 0.7, "d": 0.1}.items():
        Score.objects.filter(video=videos[name]).update(probability=probability)
    events.label(event, videos["a"], "near-miss")
    events.label(event, videos["b"], "negative", 0, 1)  # a stretch says nothing of the rest
    events.label(event, videos["d"], "positive")

    assert found(event=event) == ["b", "c", "d"]
    assert found(event=event, weaker=True) == ["b", "c", "d", "a"]
    assert found(event=event, everything=True) == ["a", "b", "c", "d"]
