"""Average precision as trec_eval computes it, the randomisation test, and TREC run files."""

from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import quote

import numpy as np

Numbers = Sequence[float] | np.ndarray

SWAPS = 2**16  # every way for up to 16 events, and a random sample for more


def ranking(scores: Numbers, names: Sequence[str] | None = None) -> np.ndarray:
    """Indices, best first. As in trec_eval, a tie goes to the name that sorts last, or else to the later index."""
    ties = np.arange(len(scores)) if names is None else np.array(names)
    return np.lexsort((ties, np.asarray(scores)))[::-1]


def average_precision(truth: Numbers, scores: Numbers, names: Sequence[str] | None = None) -> float:
    """The mean of the precisions at the ranks of the positives, or 0 where there is none."""
    ranks = np.flatnonzero(np.asarray(truth)[ranking(scores, names)]) + 1
    return float(np.mean(np.arange(1, len(ranks) + 1) / ranks)) if len(ranks) else 0.0


def precision_recall(y: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """(positives, 2) recall and precision on reaching each positive. A tie counts against it."""
    ranks = np.flatnonzero(y[np.lexsort((y, -scores))]) + 1
    found = np.arange(1, len(ranks) + 1)
    return np.column_stack([found / len(ranks), found / ranks])


def randomisation_test(first: Numbers, second: Numbers, seed: int = 0) -> float:
    """The two-sided p-value that two methods' APs, one an event, differ in their mean only by chance.

    It is the share of the ways to swap the two within events that leave a difference at least as large.
    """
    from scipy.stats import permutation_test

    if len(differences := np.subtract(first, second)) < 2:
        return 1.0
    test = permutation_test([differences], np.mean, permutation_type="samples", n_resamples=SWAPS, random_state=seed)
    return float(test.pvalue)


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
