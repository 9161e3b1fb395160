"""Where the event is in a long positive that nobody has marked. A lesson holds only that clip."""

from collections.abc import Sequence

import numpy as np

from detection.batch import Batch
from detection.channels.keywords import KeywordChannel
from detection.channels.likeness import SCALE
from detection.clips import clips
from detection.guide import Guide
from indexer.analysis import Analysis

ROUNDS = 3


def best_clips(guide: Guide, keywords: KeywordChannel, positives: Sequence[Analysis]) -> list[Analysis]:
    """The clip of each that best fits the name, the kit's words and what the other positives have in common.

    Each round sums a video up by its best frames, and then scores its frames by their likeness to the other videos'.
    """
    parts = [clips(video) for video in positives]
    if all(len(part) == 1 for part in parts):
        return list(positives)
    centre = guide.background.centre
    named = scores = [guide.trust * guide.log_odds(Batch(part)) for part in parts]
    for _ in range(ROUNDS):
        gists = np.array([_gist(part, each, centre) for part, each in zip(parts, scores, strict=True)])
        scores = [
            by_name + SCALE * (Batch(part).vectors - centre) @ guide.background.direction(centre + others)
            for part, by_name, others in zip(parts, named, gists.sum(axis=0) - gists, strict=True)
        ]

    def best(batch: Batch, frames: np.ndarray) -> Analysis:
        seen, worded = np.nan_to_num([batch.by_clip(batch.pooling.pool(frames)), keywords.scores(batch)])
        return batch.clips[(seen + SCALE * worded).argmax()]

    return list(map(best, map(Batch, parts), scores))


def _gist(part: Sequence[Analysis], scores: np.ndarray, centre: np.ndarray) -> np.ndarray:
    """How a video's best frames differ from the usual. It is 0 for a sound file."""
    weights = np.exp(scores - scores.max(initial=-np.inf))
    return weights @ (Batch(part).vectors - centre) / max(weights.sum(), 1)
