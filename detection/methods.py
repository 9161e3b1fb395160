"""Every method that can be evaluated: the default detector, its parts, and the two papers' variants and baselines."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from detection.baselines import HMMDifference, PooledSVM
from detection.channels import ISOMER
from detection.clips import excerpt
from detection.examples import Example
from detection.fisher import Codebook
from detection.hcrf.estimators import HCRF, BaggedHCRF
from detection.kit import EventKit
from detection.report import TITLES
from detection.training import train
from indexer.analysis import Analysis
from indexer.errors import RecountError

NEGATIVES_SHARE = 0.2  # the paper draws 1,000 negatives of about 5,000; a smaller set keeps that proportion
STATES = re.compile(r"hcrf-([1-9]\d?)-states")

Scorer = Callable[[Sequence[Analysis]], np.ndarray]


@dataclass(frozen=True, eq=False)
class Task:
    """All that a method may learn an event from."""

    kit: EventKit
    examples: Sequence[Example]
    background: Sequence[Analysis] = ()
    codebooks: Mapping[str, Codebook] = field(default_factory=dict)
    seed: int = 0


class Method(NamedTuple):
    """`train` raises a RecountError if the task has nothing that the method can learn from."""

    summary: str
    train: Callable[[Task], Scorer]


def _detector(summary: str, *channels: str) -> Method:
    """The plain mean of the channels' z-scores or, with none named, the default detector."""
    options: dict[str, Any] = {"channels": channels, "plain_fusion": True} if channels else {}

    def learn(task: Task) -> Scorer:
        return train(task.kit, task.examples, task.background, task.codebooks, task.seed, **options).probabilities

    return Method(summary, learn)


def _without(label: str | None, summary: str, method: Method) -> Method:
    """The method, never shown the examples that have this label, or any if it is None."""

    def learn(task: Task) -> Scorer:
        return method.train(replace(task, examples=[e for e in task.examples if label and e.label != label]))

    return Method(summary, learn)


def _on_sequences(summary: str, classifier: Callable[..., Any], subsets: bool = False, **settings: Any) -> Method:
    """A classifier of shot concept sequences, trained as in the HCRF paper. A video with no picture ranks last."""

    def learn(task: Task) -> Scorer:
        videos, y = _sequences(task)
        size = int(np.clip(NEGATIVES_SHARE * np.sum(y == 0), 1, BaggedHCRF.max_negatives))
        model = classifier(random_state=task.seed, **settings, **({"max_negatives": size} if subsets else {}))
        model.fit(videos, y)

        def score(analyses: Sequence[Analysis]) -> np.ndarray:
            scores = np.full(len(analyses), -np.inf)
            if seen := [at for at, analysis in enumerate(analyses) if len(analysis.picture.times)]:
                scores[seen] = model.decision_function([analyses[at].picture.concepts for at in seen])
            return scores

        return score

    return Method(summary, learn)


def _sequences(task: Task) -> tuple[list[np.ndarray], np.ndarray]:
    """Each example's sequence and label. The library stands in for negatives where none is labelled."""
    examples = list(task.examples)
    if all(example.positive for example in examples):
        examples += [Example(analysis, "negative") for analysis in task.background]
    sequences = [(excerpt(e.analysis, *e.span).picture.concepts, e.positive) for e in examples]
    y = np.array([positive for shots, positive in sequences if len(shots)], int)
    if len(set(y)) < 2:
        raise RecountError(f'"{task.kit.name}" needs a positive and another video, each with a picture.')
    return [shots for shots, _ in sequences if len(shots)], y


_HCRF = _on_sequences("One HCRF, as the paper sets it up", HCRF)

METHODS: dict[str, Method] = {
    "default": _detector("Recount's detector"),
    "name": _without(None, "The event's name and description against the picture", _detector("", "name")),
    "frames": _detector("The event's frames, learned from the name and the examples", "frames"),
    "likeness": _detector("A discriminant between the examples and the library", "likeness"),
    "hcrf-guided": _detector("The bagged HCRF, guided by the name and by marked spans", "hcrf"),
    "hcrf": _HCRF,
    "hcrf-no-near": _without("near-miss", "The HCRF without near misses", _HCRF),
    "hcrf-subset": _on_sequences(
        "The HCRF on a fifth of the negatives", BaggedHCRF, subsets=True, n_subsets=1, sigmas=[HCRF.sigma]
    ),
    "hcrf-random": _on_sequences("The HCRF from a random start", HCRF, init="random"),
    "hcrf-no-transitions": _on_sequences("The HCRF without transitions", HCRF, transitions=False),
    "hcrf-window": _on_sequences("The HCRF on each shot with its two neighbours", HCRF, window=1),
    "hcrf-smoothed": _on_sequences("The HCRF on scores smoothed over time", HCRF, smoothing=1.0),
    "hcrf-bag-sigmas": _on_sequences("Four HCRFs, one a sigma", BaggedHCRF, bagging="sigmas"),
    "hcrf-bag-subsets": _on_sequences(
        "Forty HCRFs: four sigmas, ten fifths of the negatives", BaggedHCRF, subsets=True
    ),
    "hcrf-bag-auto": _on_sequences("The bag that cross-validation prefers", BaggedHCRF, subsets=True, bagging="auto"),
    "svm-average": _on_sequences("A linear SVM on average-pooled concept scores", PooledSVM, pool=np.mean),
    "svm-max": _on_sequences("A linear SVM on maximum-pooled concept scores", PooledSVM, pool=np.max),
    "hmm": _on_sequences("An HMM of the positives less one of the negatives", HMMDifference),
    "isomer": _detector("The mean z-score of ISOMER's channels", *ISOMER),
    "isomer-static": _detector("ISOMER's frame vectors and concepts", "vectors", "concepts"),
    "isomer-dynamic": _detector("ISOMER's motion and action concepts", "motion", "actions"),
    **{f"isomer-{channel}": _detector(f"One channel: {TITLES[channel]}", channel) for channel in ISOMER},
}


def find_method(name: str) -> Method:
    """One of METHODS, or hcrf-N-states for N from 1 to 99."""
    if states := STATES.fullmatch(name):
        return _on_sequences(f"The HCRF with {states[1]} hidden states", HCRF, n_states=int(states[1]))
    if name not in METHODS:
        raise RecountError(f'There is no method "{name}". Choose from {", ".join(METHODS)} and hcrf-N-states.')
    return METHODS[name]
