"""A video's lanes, as SVG paths in seconds across and 1 down. A path a colour keeps three hours light to draw."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from medsite.actions.evidence import Evidence
from medsite.models import Label
from medsite.templatetags.pages import KIND_NAMES
from recounting.spans import joined


class Lane(NamedTuple):
    title: str
    paths: list[tuple[str, str]]  # CSS classes, and path data


def lanes(evidence: Evidence, labels: Iterable[Label]) -> list[Lane]:
    """A lane with nothing in it is left out."""
    analysis, scores, states = evidence.analysis, evidence.frame_scores, evidence.states
    pieces, shots = analysis.picture.pieces, analysis.picture.shots

    def observed(kind: str, present: Iterable[tuple[float, float]] = ()) -> Lane:
        spans = [(each.start, each.end) for each in evidence.recounting.observations if each.type == kind]
        return Lane(KIND_NAMES[kind], [(f"{kind} present", _blocks(present)), (f"{kind} observed", _blocks(spans))])

    spans = [(label.kind, (label.start, label.end)) for label in labels if label.start is not None]
    every = [
        Lane("Score", [("score", _columns(pieces, scores) if len(scores) else "")]),
        Lane("Shots", [("shot", _blocks(shots[::2], gap=0)), ("shot other", _blocks(shots[1::2], gap=0))]),
        Lane("States", [(f"state-{s}", _blocks(pieces[states == s])) for s in np.unique(states)]),
        observed("visual"),
        observed("speech", ((word.start, word.end) for word in analysis.speech)),
        observed("text", ((phrase.start, phrase.end) for phrase in analysis.text)),
        observed("sound"),
        Lane("Examples", [(kind, _blocks([span])) for kind, span in spans]),
    ]
    return [lane for lane in every if any(path for _, path in lane.paths)]


def _blocks(spans: Iterable[Any], gap: float = 0.5) -> str:
    """Spans no more than `gap` seconds apart are drawn as one."""
    return "".join(f"M{start:.2f} 0H{end:.2f}V1H{start:.2f}Z" for start, end, _ in joined(spans, tuple, gap))


def _columns(pieces: np.ndarray, scores: np.ndarray) -> str:
    steps = "".join(f"V{1 - score:.2f}H{end:.2f}" for end, score in zip(pieces[:, 1], scores, strict=True))
    return f"M{pieces[0, 0]:.2f} 1{steps}V1Z"
