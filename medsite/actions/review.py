"""The review queue: the videos whose labels would teach an event's detector the most."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from medsite.actions.detectors import learned
from medsite.actions.recounting import recount_event
from medsite.analyses import load
from medsite.models import Event, Video
from recounting import Recounting
from recounting.teaching import looks_of, most_instructive

POOL = 40
"""Candidates on each side of the threshold, and recent labels: enough for variety, and few enough to load at once."""


@dataclass(frozen=True)
class Question:
    video: Video
    score: float
    recounting: Recounting


def review_queue(event: Event, limit: int = 10, skip: Collection[int] = ()) -> list[Question]:
    """Unlabelled videos, the most instructive first, without those whose ids are in `skip`. Empty until trained."""
    version = event.detector
    if version is None:
        return []
    scores = version.scores.exclude(video__labels__event=event).exclude(video__in=skip).select_related("video")
    pool = [
        *scores.filter(probability__gte=version.threshold).order_by("probability", "video")[: max(POOL, limit)],
        *scores.filter(probability__lt=version.threshold).order_by("-probability", "video")[: max(POOL, limit)],
    ]
    labelled = {label.video for label in event.labels.select_related("video").order_by("-pk")[:POOL]}
    analyses = load([*(score.video for score in pool), *labelled], ["picture"])
    pool = [score for score in pool if score.video_id in analyses]
    detector = learned(version).detector
    order = most_instructive(
        np.array([score.probability for score in pool]),
        version.threshold,
        looks_of(detector, (analyses[score.video_id] for score in pool)),
        looks_of(detector, (analyses[video.pk] for video in labelled if video.pk in analyses)),
        limit,
    )
    chosen = [pool[n] for n in order]
    recountings = recount_event(event, [score.video for score in chosen])
    return [Question(score.video, score.probability, recountings[score.video_id]) for score in chosen]
