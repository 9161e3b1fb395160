"""What is known of an event before any model is fitted: what to look for, and how far the examples bear that out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from detection.background import Background
from detection.batch import Batch, map_batches
from detection.calibration import best_of
from detection.kit import EventKit
from detection.search.feedback import TRUSTED
from detection.search.probe import Probe, blend, probability, text_probe
from indexer.analysis import Analysis, Picture

BACKGROUND_FRAMES = 20_000
FEEDBACK = 0.5  # the say of the library's best hits, beside 1 for the name, while there are no examples
FOCUS = 0.75  # how sharply the name picks a positive's frames
TRUE_NAME = 2.0  # the z-score of a positive under a name that describes it; under one that does not, it is 0
TRUST_LOG_ODDS = 1.5  # that a name describes its event, before any example


@dataclass(frozen=True, eq=False)
class Guide:
    probe: Probe
    background: Background
    trust: float = 1.0  # the probability that the name describes the examples

    @classmethod
    def of(cls, kit: EventKit, clips: Sequence[Analysis]) -> "Guide":
        """The name has as much say as the description, however long that is. `clips` are a sample of the library."""
        probe = text_probe(kit.name)
        if kit.passages:
            probe = blend([probe, blend([text_probe(passage) for passage in kit.passages])])
        step = 1 + sum(len(clip.picture.times) for clip in clips) // BACKGROUND_FRAMES
        sample = [Picture().vectors, *(clip.picture.vectors[at % step :: step] for at, clip in enumerate(clips))]
        return cls(probe, Background.of(np.concatenate(sample, dtype=np.float32)))

    def log_odds(self, batch: Batch) -> np.ndarray:
        """(frames,)"""
        return batch.log_odds(self.probe)

    def fits(self, clips: Sequence[Analysis]) -> np.ndarray:
        """The log odds of each clip that has a picture."""
        return np.concatenate([[], *map_batches(lambda batch: batch.pooling.pool(self.log_odds(batch)), clips)])

    def gists(self, batch: Batch) -> np.ndarray:
        """(clips, 768) the mean of each clip's frames that fit the name."""
        return batch.pooled(np.sum, self.focus(batch)[:, None] * batch.vectors)

    def focus(self, batch: Batch) -> np.ndarray:
        """(frames,) each frame's share in showing the event, if its clip does."""
        return batch.pooling.shares(FOCUS * self.trust * self.log_odds(batch)).astype(np.float32)

    def tested_on(self, positives: Sequence[np.ndarray], others: np.ndarray) -> "Guide":
        """Given the name's log odds for the clips of each positive, and for other clips."""
        if len(others) < 2 or not others.std():
            return self
        best, counts = np.array([[clips.max(), len(clips)] for clips in positives]).T
        z = best_of((best - np.median(others)) / others.std(), counts).clip(-1, 2 * TRUE_NAME)
        return replace(self, trust=float(probability(TRUST_LOG_ODDS + (TRUE_NAME * (z - TRUE_NAME / 2)).sum())))

    def with_feedback(self, library: Sequence[Analysis], examples: int) -> "Guide":
        """Also look for what the library's best hits have in common, as far as they are likely to be right."""
        library = [clip for clip in library if len(clip.picture.times)]
        if len(library) < 2 * TRUSTED:
            return self
        fits = self.fits(library)
        best = np.argsort(-fits, kind="stable")[: 2 * TRUSTED]
        by_rank = np.exp(-np.arange(len(best)) / TRUSTED)
        shares = by_rank * probability(fits[best])
        hits = self.gists(Batch([library[at] for at in best]))
        say = FEEDBACK * self.trust * min(1, 2 * shares.sum() / by_rank.sum()) / (1 + examples)
        pull = np.float32(say * fits.std()) * self.background.direction(shares @ hits / shares.sum())
        vector, hub_weight, bias = self.probe
        return replace(self, probe=Probe(vector + pull, hub_weight, bias + float(pull @ self.background.centre)))
