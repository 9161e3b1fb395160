"""The evidence for an event in a page of videos."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache

from detection.kit import EventKit
from indexer.analysis import Analysis
from medsite.actions.detectors import learned
from medsite.analyses import load
from medsite.models import Event, Video
from recounting import Curation, Observation, Recounter, Recounting

RECOUNTED = ("picture", "sound", "speech", "text")
"""Motion has no observations of its own."""


def recount_event(
    event: Event, videos: Iterable[Video], analyses: Mapping[int, Analysis] | None = None
) -> dict[int, Recounting]:
    """Each video's recounting by its id, with people's edits and verdicts. Pass `analyses` if they are loaded."""
    videos = list(videos)
    analyses = load(videos, RECOUNTED) if analyses is None else analyses
    recounter, edits = recounter_of(event), curation_of(event)
    marks = event.verdicts.filter(video__in=videos).values_list("video", "type", "start", "end", "right")
    verdicts = {(video, *span_key(type, start, end)): right for video, type, start, end, right in marks}

    def marked(video: Video, each: Observation) -> Observation:
        return replace(each, verdict=verdicts.get((video.pk, *span_key(each.type, each.start, each.end))))

    stored = [video for video in videos if video.pk in analyses]
    recountings = {video.pk: Recounting() for video in videos}
    for video, found in zip(stored, recounter.recount_all([analyses[v.pk] for v in stored], edits), strict=True):
        recountings[video.pk] = Recounting(
            tuple(marked(video, each) for each in found.observations), found.closest and marked(video, found.closest)
        )
    return recountings


def span_key(type: str, start: float, end: float) -> tuple[str, float, float]:
    """What identifies an observation within a video, whichever way its times have travelled."""
    return type, round(start, 2), round(end, 2)


def recounter_of(event: Event) -> Recounter:
    """The one in use or, before any training, one made from the event's kit alone."""
    return learned(event.detector).recounter if event.detector else _untrained(event.name, event.kit)


@lru_cache(maxsize=32)
def _untrained(name: str, description: str) -> Recounter:
    from detection.training import train

    kit = EventKit(name, description)
    return Recounter.train(train(kit, []), kit, [])


def curation_of(event: Event) -> Curation:
    rules = list(event.concept_rules.all())
    votes: dict[str, int] = {}
    for concepts, right in event.verdicts.filter(type="visual").values_list("concepts", "right"):
        for concept in concepts:
            votes[concept] = votes.get(concept, 0) + (1 if right else -1)
    return Curation(
        allowed={rule.concept: rule.allowed for rule in rules if rule.allowed is not None},
        shown_as={rule.concept: rule.shown_as for rule in rules if rule.shown_as},
        votes=votes,
        speech_threshold=event.speech_threshold,
    )
