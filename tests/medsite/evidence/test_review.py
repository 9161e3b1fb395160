import math

import pytest

from indexer.errors import RecountError
from medsite.actions.blind_review import BlindReport, blind_report, judge_video, next_trial
from medsite.actions.events import label
from medsite.actions.review import review_queue
from medsite.models import User
from tests.medsite.evidence.conftest import train
from tests.medsite.stock import stock


@pytest.fixture
def judge(library):
    return User.objects.create(username="judge")


def test_the_queue_offers_unlabelled_videos_and_the_doubtful_ones_first(event, footage):
    videos = [stock(footage.video(subject)) for subject in (1, 2, 3, 4)]
    assert review_queue(event) == []
    train(event)
    threshold = event.detector.threshold
    for video, probability in zip(videos, (0.001, threshold, 0.999, threshold * 0.9), strict=True):
        video.scores.update(probability=probability)
    assert [each.video for each in review_queue(event)] == [videos[n] for n in (1, 3, 2, 0)]

    label(event, videos[1], "negative")
    (question,) = review_queue(event, limit=1, skip=[videos[3].pk])
    assert (question.video, question.score, question.recounting.best[0].type) == (videos[2], 0.999, "visual")


def test_a_judge_who_trusts_the_observations_is_right_and_sees_each_video_once(event, judge):
    train(event)
    assert blind_report(event) is None
    seen = []
    while trial := next_trial(event, judge):
        assert (trial.judged, next_trial(event, judge).video) == (len(seen), trial.video)
        judge_video(event, trial.video, judge, bool(trial.recounting.observations), 6, 3)
        seen.append(trial.video)
    assert len(seen) == len(set(seen)) >= 4
    assert blind_report(event) == BlindReport(len(seen), accuracy=1, review_share=0.25, rating=3)


def test_the_report_keeps_first_judgements_and_leaves_out_a_page_left_open(event, judge):
    first, second, third = (each.video for each in event.labels.filter(kind="positive")[:3])
    judge_video(event, first, judge, False, 3, 1)
    judge_video(event, first, judge, True, 1, 4)
    judge_video(event, second, judge, True, 9, 4)
    judge_video(event, third, judge, True, 4000, None)
    assert blind_report(event) == BlindReport(3, accuracy=pytest.approx(2 / 3), review_share=12 / 48, rating=2.5)


def test_bad_judgements_are_refused(event, judge, footage):
    labelled, partly = event.labels.first().video, stock(footage.showing())
    label(event, partly, "negative", 0, 4)
    for video, seconds, rating, cause in (
        (labelled, 1, 5, "from 0 to 4"),
        (labelled, -1, 2, "cannot take"),
        (labelled, math.inf, 2, "cannot take"),
        (partly, 1, 2, "has no label"),
    ):
        with pytest.raises(RecountError, match=cause):
            judge_video(event, video, judge, True, seconds, rating)
