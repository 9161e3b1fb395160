"""Evidence for a search by text or by picture, which has no training."""

from collections.abc import Mapping

import numpy as np

from indexer.analysis import Analysis
from indexer.concepts import vocabulary
from recounting.observation import CONVINCING, Recounting
from recounting.relatedness import related_concepts, relatedness_to
from recounting.screen_text import text_observations
from recounting.segments import log_odds_of
from recounting.speech import SAID_ONCE, speech_observations
from recounting.visual import visual_observations

QUERY_MARGIN = 2.0
"""What all of a query's words weigh together, so that a quarter of them is convincing."""


def recount_query(
    analysis: Analysis,
    frame_scores: np.ndarray,
    keywords: Mapping[str, float] | None = None,
    vector: np.ndarray | None = None,
) -> Recounting:
    """Recount a search's hit from its (frames,) scores in [0, 1], its words' stems with weights, and its vector."""
    total = sum((keywords or {}).values())
    margins = {stem: QUERY_MARGIN * weight / total for stem, weight in (keywords or {}).items() if weight}
    found = [
        *speech_observations(analysis, {stem: m / SAID_ONCE for stem, m in margins.items()}, {}, repeats=True),
        *text_observations(analysis, margins),
    ]
    if len(frame_scores):
        relatedness = np.zeros(len(vocabulary())) if vector is None else relatedness_to(vector)
        whitelist = dict.fromkeys(related_concepts(relatedness), True)
        found += visual_observations(analysis.picture, log_odds_of(frame_scores), relatedness, whitelist)
    return Recounting.merge([each for each in found if each.importance >= CONVINCING], found)
