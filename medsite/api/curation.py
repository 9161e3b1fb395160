"""An event's evidence: its whitelist, verdicts on observations, the review queue and the blind review."""

from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema

from medsite.actions import blind_review, curation, review
from medsite.api.access import EDITOR
from medsite.api.schemas import Id, Observation, ObservationType, Result, Seconds, Span, Text
from medsite.api.videos import video_or_404
from medsite.exports.shapes import observation_json, result_json
from medsite.views.base import SignedIn
from medsite.views.events import event_or_404

router = Router(tags=["evidence"])


class Rule(Schema):
    concept: Text
    allowed: bool | None = Field(None, description="null leaves it to training and verdicts")
    shown_as: Text = ""


class WhitelistEntry(Schema):
    concept: str = Field(alias="concept.name")
    count: int = Field(description="Held-out positives in which it was selected")
    proposed: bool
    rule: bool | None
    allowed: bool
    shown_as: str


class Threshold(Schema):
    threshold: float | None = Field(ge=0, le=1, description="null returns to the one that training set")


class Verdict(Span):
    video_id: Id
    type: ObservationType
    right: bool | None = Field(description="null takes the mark back")


class QueueSize(Schema):
    limit: int = Field(10, ge=1, le=100)


class Trial(Schema):
    video_id: int
    evidence: list[Observation]


class Judgement(Schema):
    video_id: Id
    shows_event: bool
    seconds: Seconds
    rating: int | None = Field(None, ge=0, le=4)


@router.get("/{event_id}/whitelist", response=list[WhitelistEntry])
def show_whitelist(request: HttpRequest, event_id: Id) -> list[curation.WhitelistEntry]:
    return curation.whitelist(event_or_404(event_id))


@router.put("/{event_id}/whitelist", response={204: None}, auth=EDITOR)
def rule_on_concept(request: HttpRequest, event_id: Id, rule: Rule) -> None:
    event = event_or_404(event_id)
    curation.map_concept(event, rule.concept, rule.shown_as)
    curation.allow_concept(event, rule.concept, rule.allowed)


@router.put("/{event_id}/speech-threshold", response={204: None}, auth=EDITOR)
def set_speech_threshold(request: HttpRequest, event_id: Id, setting: Threshold) -> None:
    curation.set_speech_threshold(event_or_404(event_id), setting.threshold)


@router.get("/{event_id}/verdicts", response=curation.VerdictReport)
def report_verdicts(request: HttpRequest, event_id: Id) -> curation.VerdictReport:
    return curation.verdict_report(event_or_404(event_id))


@router.put("/{event_id}/verdicts", response={204: None}, auth=EDITOR)
def give_verdict(request: HttpRequest, event_id: Id, verdict: Verdict) -> None:
    """Mark an observation right or wrong."""
    video = video_or_404(verdict.video_id)
    curation.give_verdict(event_or_404(event_id), video, **verdict.dict(exclude={"video_id"}))


@router.get("/{event_id}/review-queue", response=list[Result], auth=EDITOR)
def review_queue(request: HttpRequest, event_id: Id, size: Query[QueueSize]) -> list:
    """The videos whose labels would teach the most."""
    return [result_json(question) for question in review.review_queue(event_or_404(event_id), size.limit)]


@router.get("/{event_id}/blind-review", response=blind_review.BlindReport | None)
def report_blind_review(request: HttpRequest, event_id: Id) -> blind_review.BlindReport | None:
    return blind_review.blind_report(event_or_404(event_id))


@router.get("/{event_id}/blind-review/next", response=Trial | None, auth=EDITOR)
def next_trial(request: SignedIn, event_id: Id) -> dict[str, Any] | None:
    """A labelled video to judge by its observations alone, or null when none is left."""
    if trial := blind_review.next_trial(event_or_404(event_id), request.user):
        return {"video_id": trial.video.pk, "evidence": [observation_json(each) for each in trial.recounting.best]}
    return None


@router.post("/{event_id}/blind-review", response={204: None}, auth=EDITOR)
def judge(request: SignedIn, event_id: Id, answer: Judgement) -> None:
    video = video_or_404(answer.video_id)
    blind_review.judge_video(event_or_404(event_id), video, request.user, **answer.dict(exclude={"video_id"}))
