"""The whitelist's candidates (ISOMER 4.1.1): the concepts that are selected in held-out positives."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from detection.vocabulary import concept_names
from indexer.concepts import vocabulary
from recounting.naming import most_relevant, present
from recounting.relatedness import related_concepts
from recounting.segments import informative_spans
from recounting.shortlist import Shortlist
from recounting.visual import responses
from recounting.whitelist import Candidate

MOST_CANDIDATES = 40
THUMBNAILS = 3
RECURRING = 2
"""The paper picks by hand the concepts that belong to the event. One that recurs, and that the SVM favours, does.

So do the concepts nearest to the event's name, whether or not an example shows them.
"""


class HeldOut(NamedTuple):
    """A positive, as a model that was not trained on it sees it."""

    fingerprint: str
    shortlist: Shortlist
    weights: np.ndarray  # (concepts,)


def candidates(positives: Sequence[HeldOut], weights: np.ndarray, relatedness: np.ndarray) -> tuple[Candidate, ...]:
    """The most often selected first. `weights` are the final SVM's, and `relatedness` is to the event's name."""
    sightings: dict[int, dict[str, tuple[float, float]]] = defaultdict(dict)
    for fingerprint, (picture, scores, log_odds), held_out_weights in positives:
        for span in informative_spans(picture, log_odds):
            shares, pooled = responses(picture, span, scores)
            for name in most_relevant(present(shares, listed=True), held_out_weights * pooled):
                sighting = name.confidence, float(picture.times[span.frame])
                sightings[name.concept][fingerprint] = max(sighting, sightings[name.concept].get(fingerprint, sighting))
    found = []
    related = {concept_names().index(name) for name in related_concepts(relatedness)}
    for concept in sorted({*sightings, *related}, key=lambda n: (-len(sightings[n]), -weights[n], n)):
        seen = sightings[concept]
        clearest = sorted(seen, key=seen.__getitem__, reverse=True)[:THUMBNAILS]
        proposed = concept in related or bool(len(seen) >= RECURRING and weights[concept] > 0)
        examples = tuple((fingerprint, seen[fingerprint][1]) for fingerprint in clearest)
        found.append(Candidate(vocabulary()[concept].name, len(seen), proposed, examples))
    return tuple(each for rank, each in enumerate(found) if each.proposed or rank < MOST_CANDIDATES)
