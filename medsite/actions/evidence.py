"""One video's answer to a search, in full."""

from dataclasses import dataclass, field, replace

import numpy as np

from detection.batch import Batch
from indexer.analysis import Analysis
from medsite.actions.detectors import learned
from medsite.actions.recounting import RECOUNTED, recount_event
from medsite.actions.search import Request, event_for, explain
from medsite.analyses import analysis_of
from medsite.models import Event, Video
from recounting import Recounting


@dataclass(frozen=True)
class Evidence:
    video: Video
    analysis: Analysis
    event: Event | None = None
    recounting: Recounting = field(default_factory=Recounting)
    frame_scores: np.ndarray = field(default_factory=lambda: np.empty(0))  # one a frame, or none
    states: np.ndarray = field(default_factory=lambda: np.empty(0, int))  # each frame's likeliest, or none

    @property
    def score(self) -> float:
        """The detector's probability or, without one, the importance of the best observation."""
        scores = self.video.scores.filter(version=self.event.detector if self.event else None)
        best = max((each.importance for each in self.recounting.best), default=0.0)
        return next(iter(scores.values_list("probability", flat=True)), best)


def evidence_in(video: Video, request: Request) -> Evidence:
    analysis, event = analysis_of(video, RECOUNTED), event_for(request)
    if event:
        return Evidence(video, analysis, event, recount_event(event, [video], {video.pk: analysis})[video.pk])
    if request.event or request.text or request.like or request.picture:
        return Evidence(video, analysis, request.event, *explain(request, video))
    return Evidence(video, analysis)


def traced(evidence: Evidence) -> Evidence:
    """With a trained event's score and state for every frame, which cost far more than its recounting."""
    if not (evidence.event and evidence.event.detector):
        return evidence
    detector, batch = learned(evidence.event.detector).detector, Batch([evidence.analysis])
    return replace(evidence, frame_scores=detector.frame_scores(batch), states=detector.likeliest_states(batch))
