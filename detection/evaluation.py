"""Average precision as trec_eval computes it, the randomisation test, and TREC run files."""

from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import quote

import numpy as np

Numbers = Sequence[float] | np.ndarray

EXACT_UP_TO = 16  # events; with more, the randomisation test draws as many swaps as it would list for these


def ranking(scores: Numbers, names: Sequence[str] | None = None) -> np.ndarray:
    """Indices, best first. As in trec_eval, a tie goes to the name that sorts last, or else to the later index."""
    ties = np.arange(len(scores)) if names is None else np.array(names)
    return np.lexsort((ties, np.asarray(scores)))[::-1]


def average_precision(truth: Numbers, scores: Numbers, names: Sequence[str] | None = None) -> float:
    """The mean of the precisions at the ranks of the positives, or 0 where there is none."""
    ranks = np.flatnonzero(np.asarray(truth)[ranking(scores, names)]) + 1
    return float(np.mean(np.arange(1, len(ranks) + 1) / ranks)) if len(ranks) else 0.0


def randomisation_test(first: Numbers, second: Numbers, seed: int = 0) -> float:
    """The two-sided p-value that two methods' APs, one an event, differ in their mean only by chance.

    It is the share of the ways to swap the two within events that leave a difference at least as large.
    """
    differences = np.subtract(first, second)
    events = len(differences)
    if events <= EXACT_UP_TO:
        swaps = np.arange(2**events)[:, None] >> np.arange(events) & 1
    else:
        swaps = np.random.default_rng(seed).integers(2, size=(2**EXACT_UP_TO, events), dtype=np.int8)
        swaps[0] = 0  # what was observed is one of the ways, so p is never 0
    return float(np.mean(np.abs((1 - 2 * swaps) @ differences) >= abs(differences.sum()) - 1e-12))


def trec_name(name: str) -> str:
    """A name as one field of a TREC file, whose fields are split at white space."""
    return quote(name, errors="surrogateescape")


def trec_run(method: str, scores: Mapping[str, Mapping[str, float]]) -> Iterator[str]:
    """The lines of a run file, from each event's score for each video.

    The score column counts down to 1, since trec_eval sorts by it in float32 and would tie probabilities near 1.
    """
    for event, by_video in scores.items():
        videos, values = list(by_video), list(by_video.values())
        for rank, at in enumerate(ranking(values, videos), 1):
            yield f"{trec_name(event)} Q0 {trec_name(videos[at])} {rank} {len(videos) + 1 - rank} {trec_name(method)}\n"


def trec_qrels(truth: Mapping[str, Mapping[str, bool]]) -> Iterator[str]:
    """The lines of the judgements file that trec_eval reads beside a run."""
    for event, by_video in truth.items():
        for video, positive in by_video.items():
            yield f"{trec_name(event)} 0 {trec_name(video)} {int(positive)}\n"
