"""Evidence for a search by text or by picture, which has no training."""

from collections.abc import Mapping

import numpy as np

from indexer.analysis import Analysis
from recounting.observation import CONVINCING, Observation, Recounting
from recounting.segments import informative_spans


def recount_query(
    analysis: Analysis,
    frame_scores: np.ndarray,
    keywords: Mapping[str, float] | None = None,
    vector: np.ndarray | None = None,
) -> Recounting:
    """Recount a search's hit from its (frames,) scores in [0, 1], its words' stems with weights, and its vector."""
    visual = [
        Observation("visual", span.start, span.end, "", span.score, span.score, analysis.picture.times[span.frame])
        for span in informative_spans(analysis.picture, frame_scores)
    ]
    return Recounting.merge([each for each in visual if each.importance >= CONVINCING], visual)
