import pytest

from indexer.errors import RecountError
from medsite import analyses
from medsite.actions import events
from medsite.actions.library import forget
from medsite.actions.scoring import ALL_EVENTS, request_scoring
from medsite.actions.training import renew_detector, request_training, use_version
from medsite.jobs.lease import Interrupted
from medsite.jobs.runner import run_now
from medsite.models import Correction, DetectorVersion, Event, Job, Score
from tests.analyses import Footage
from tests.medsite.stock import stock

CAKE = "a birthday cake with candles"


@pytest.fixture
def footage():
    return Footage()


@pytest.fixture
def party(library, footage):
    event = events.add_event("birthday party")
    for kind, videos in (("positive", footage.library(4, CAKE)), ("negative", footage.library(12))):
        for analysis in videos:
            events.label(event, stock(analysis), kind)
    return event


def finish(job):
    (done,) = run_now(job.kind, [job.target])
    assert (done.state, done.message) == (Job.State.DONE, "")
    return Event.objects.get().detector


def scores():
    return dict(Score.objects.values_list("video_id", "probability"))


def test_new_videos_are_scored_without_retraining(party, footage):
    version = finish(request_training(party))
    hit, miss = stock(footage.showing(CAKE)), stock(footage.showing())
    assert request_scoring()
    assert finish(Job(kind=Job.Kind.SCORE, target=ALL_EVENTS)) == version
    assert scores()[hit.pk] > version.threshold > scores()[miss.pk]
    assert not request_scoring()


def test_rolling_back_restores_the_earlier_scores(party, footage):
    first, first_scores = finish(request_training(party)), scores()
    party.labels.filter(pk=party.labels.filter(kind="positive").first().pk).delete()
    second = finish(request_training(party))
    assert (second.number, scores() != first_scores) == (2, True)
    assert finish(use_version(first)) == first
    assert scores() == pytest.approx(first_scores)
    assert DetectorVersion.objects.count() == 2


def test_the_old_detector_stays_in_use_until_the_new_one_is_whole(party):
    first, first_scores = finish(request_training(party)), scores()

    def stop_while_scoring(share, step):
        if step == "Scoring the library":
            raise Interrupted

    with pytest.raises(Interrupted):
        renew_detector(party.pk, stop_while_scoring)
    assert (Event.objects.get().detector, DetectorVersion.objects.count(), scores()) == (first, 1, first_scores)


def test_a_video_forgotten_during_training_is_left_out(party, footage):
    extra = stock(footage.showing())
    renew_detector(party.pk, lambda share, step: step == "Scoring the library" and forget([extra]))
    assert set(scores()) == set(party.labels.values_list("video_id", flat=True))


def test_a_saved_search_keeps_its_words_and_marks(library, footage):
    right, wrong = stock(footage.showing(CAKE)), stock(footage.showing())
    event = events.save_search("Ada's day", [right], [wrong], "blowing out candles")
    assert event.kit == "blowing out candles"
    assert set(event.labels.values_list("video_id", "kind")) == {(right.pk, "positive"), (wrong.pk, "near-miss")}


def test_event_names_ignore_case_and_spacing_in_any_script(library):
    event = events.add_event("День  рождения")
    assert events.add_event("ДЕНЬ РОЖДЕНИЯ ") == events.find_event("день рождения") == event
    with pytest.raises(RecountError, match="already an event"):
        events.edit_event(events.add_event("parade"), "день рождения", "")


def test_a_correction_replaces_the_words_in_its_span(library, footage):
    video = stock(footage.video(speech="pass the chis please"))
    Correction.objects.create(video=video, start=2, end=2.3, text="blue cheese")
    words = analyses.load([video])[video.pk].speech
    assert [word.text for word in words] == ["pass", "the", "blue", "cheese", "please"]
    assert (words[2].start, words[3].end) == (2, 2.3)
