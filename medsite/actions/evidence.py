"""One video's answer to a search, in full."""

from dataclasses import dataclass, field

import numpy as np

from indexer.analysis import Analysis
from indexer.errors import RecountError
from medsite.actions.detectors import learned
from medsite.actions.recounting import recount_event
from medsite.actions.search import Request, event_for, explain
from medsite.analyses import load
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
    analysis, event = analysis_of(video, "picture", "sound", "speech", "text"), event_for(request)
    if event and event.detector:
        detector = learned(event.detector).detector
        recounting = recount_event(event, [video], {video.pk: analysis})[video.pk]
        scores, states = detector.frame_scores(analysis), detector.likeliest_states(analysis)
        return Evidence(video, analysis, event, recounting, scores, states)
    if request.event or request.text or request.like or request.picture:
        return Evidence(video, analysis, request.event, *explain(request, video))
    return Evidence(video, analysis)


def analysis_of(video: Video, *channels: str) -> Analysis:
    if analysis := load([video], channels).get(video.pk):
        return analysis
    raise RecountError(f"The store has no analysis of {video.name}. Run recount index on its file to make one.")
