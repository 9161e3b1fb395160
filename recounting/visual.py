"""Visual observations (ISOMER 4.1.1): informative segments, each with the names of what it shows."""

from collections.abc import Mapping

import numpy as np

from indexer.analysis import Picture
from indexer.concepts import concept_scores, vocabulary
from recounting.naming import Name, present, select
from recounting.observation import Observation
from recounting.segments import Span, informative_spans

UNNAMED = "a similar picture"


def visual_observations(
    picture: Picture,
    log_odds: np.ndarray,
    weights: np.ndarray,
    whitelist: Mapping[str, bool] | None = None,
    mapping: Mapping[str, str] | None = None,
) -> list[Observation]:
    """At most four, best first, from (frames,) log odds and (concepts,) weights. The first may be weak."""
    observations: dict[str, Observation] = {}
    for span in informative_spans(picture, log_odds):
        names = select(*ranked_names(picture, span, weights), whitelist)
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


def ranked_names(picture: Picture, span: Span, weights: np.ndarray) -> tuple[list[Name], np.ndarray]:
    """What the span's best frame shows, and each concept's weight times its response pooled over the span."""
    first, last = np.searchsorted(picture.times, [span.start, span.end])
    responses = concept_scores(picture.vectors[first:last])
    return present(responses[span.frame - first]), weights * responses.mean(axis=0)
