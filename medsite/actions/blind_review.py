"""ISOMER's evaluation (4.2): a person judges labelled videos from their observations alone."""

import math
import random
from dataclasses import dataclass
from statistics import mean

from indexer.errors import RecountError
from medsite.actions.events import ground_truth
from medsite.actions.recounting import recount_event
from medsite.models import Event, Judgement, User, Video
from recounting import Recounting

RATINGS = ("fails", "poor", "fair", "good", "excellent")
"""How well the texts describe their segments, from 0 to 4."""
LONGEST_REVIEW = 600.0
"""A judge who takes more seconds than this has left the page open, which says nothing of the recounting."""


@dataclass(frozen=True)
class Trial:
    video: Video
    recounting: Recounting
    judged: int  # by this judge so far


@dataclass(frozen=True)
class BlindReport:
    judged: int
    accuracy: float  # the share of judgements that agree with the labels
    review_share: float  # the judges' time over the videos' length
    rating: float | None  # the mean, from 0 to 4


def next_trial(event: Event, judge: User) -> Trial | None:
    """A video that this judge has not seen: positive or not by the toss of a coin, so that guessing scores a half.

    The review ends when either side runs out, since the rest would give their labels away.
    """
    judged = set(event.judgements.filter(judge=judge).values_list("video", flat=True))
    truth = ground_truth(event)
    sides = [sorted(video for video in truth.keys() - judged if truth[video] == side) for side in (True, False)]
    if not all(sides):
        return None
    chance = random.Random(f"{event.pk} {judge.pk} {len(judged)}")  # seeded, so that a reload shows the same video
    video = Video.objects.get(pk=chance.choice(chance.choice(sides)))
    return Trial(video, recount_event(event, [video])[video.pk], len(judged))


def judge_video(event: Event, video: Video, judge: User, shows_event: bool, seconds: float, rating: int | None) -> None:
    """Record a judgement. The first one stands, since a second is no longer blind."""
    if rating is not None and rating not in range(len(RATINGS)):
        raise RecountError(f"A rating is a whole number from 0 to {len(RATINGS) - 1}, not {rating}.")
    if not 0 <= seconds < math.inf:
        raise RecountError(f"A review cannot take {seconds} seconds.")
    if video.pk not in ground_truth(event):
        raise RecountError(f"{video} has no label for {event}, so a judgement of it cannot be checked.")
    answer = {"shows_event": shows_event, "seconds": seconds, "rating": rating}
    Judgement.objects.get_or_create(event=event, video=video, judge=judge, defaults=answer)


def blind_report(event: Event) -> BlindReport | None:
    """The paper's three figures over all judges, against today's labels. None until there is a judgement."""
    truth = ground_truth(event)
    judgements = [each for each in event.judgements.select_related("video") if each.video_id in truth]
    if not judgements:
        return None
    timed = [each for each in judgements if each.seconds <= LONGEST_REVIEW]
    length = sum(each.video.duration for each in timed)
    ratings = [each.rating for each in judgements if each.rating is not None]
    return BlindReport(
        judged=len(judgements),
        accuracy=mean(float(each.shows_event == truth[each.video_id]) for each in judgements),
        review_share=sum(each.seconds for each in timed) / length if length else 0.0,
        rating=mean(map(float, ratings)) if ratings else None,
    )
