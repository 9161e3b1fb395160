"""Visual observations (ISOMER 4.1.1): informative segments, each with the names of what it shows."""

from collections.abc import Mapping

import numpy as np

from indexer.analysis import Picture
from indexer.concepts import concept_scores, vocabulary
from recounting.naming import describe
from recounting.observation import CONVINCING, Observation
from recounting.segments import Span, informative_spans

UNNAMED = "a similar picture"


def visual_observations(
    picture: Picture,
    log_odds: np.ndarray,
    weights: np.ndarray,
    rulings: Mapping[str, bool],
    mapping: Mapping[str, str] | None = None,
    scores: np.ndarray | None = None,
) -> list[Observation]:
    """At most four, best first, from (frames,) log odds and (concepts,) weights. The first may be weak.

    `rulings` are True for the whitelist's concepts, and False for those that are never named. `scores` are the
    frames' concept scores, where they have been worked out already.
    """
    whitelist, banned = ({name for name, allowed in rulings.items() if allowed == side} for side in (True, False))
    observations: dict[str, Observation] = {}
    for span in informative_spans(picture, log_odds):
        shares, pooled = responses(picture, span, scores)
        names = describe(shares, weights * pooled, whitelist if span.score >= CONVINCING else (), banned)
        concepts = [vocabulary()[name.concept].name for name in names]
        shown = tuple(
            dict.fromkeys((mapping or {}).get(c, name.shown) for c, name in zip(concepts, names, strict=True))
        )
        observation = Observation(
            type="visual",
            start=span.start,
            end=span.end,
            text=", ".join(shown) or UNNAMED,
            importance=span.score,
            confidence=min((name.confidence for name in names), default=span.score),
            time=float(picture.times[span.frame]),
            names=shown,
            concepts=tuple(concepts),
        )
        observations.setdefault(observation.text, observation)
    return list(observations.values())


def responses(picture: Picture, span: Span, scores: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    """Each concept's share, which is high only if both the thumbnail and the span show it, and its pooled response."""
    first, last = np.searchsorted(picture.times, [span.start, span.end])
    scores = concept_scores(picture.vectors[first:last]) if scores is None else scores[first:last]
    pooled = scores.mean(axis=0)
    return scores[span.frame - first] * pooled, pooled
