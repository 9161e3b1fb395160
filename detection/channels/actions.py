"""Action concepts as HMM Fisher vectors, with an RBF SVM tuned by five-fold cross-validation (isomer.txt 3.1.2)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import product
from typing import Self

import numpy as np

from detection.channels.svm import fit_svm, predict
from detection.fisher import improved
from detection.lesson import Lesson
from detection.vocabulary import known_concepts
from indexer.analysis import Analysis
from indexer.concepts import concept_vectors, vocabulary

STATES = 24  # one for each action would make 100,000 transitions, nearly all unseen
COSTS = (1.0, 10.0)
GAMMAS = (0.25, 1.0, 4.0)  # the vectors have unit length
FLOOR = 1e-6


@dataclass(frozen=True, eq=False)
class ActionHMM:
    """A hidden state is a group of actions that mean much the same, and it emits by their concept scores."""

    actions: list[str]
    groups: np.ndarray  # (actions, states): each row is one-hot
    transitions: np.ndarray  # (states + 1, states): the last row starts a sequence

    @classmethod
    def fit(cls, clips: Sequence[Analysis]) -> "ActionHMM":
        """Transitions are counted softly, without labels."""
        actions, groups = _action_groups()
        uniform = cls(actions, groups, np.full((STATES + 1, STATES), 1 / STATES))
        counts = 1 / STATES + sum(uniform.expected_transitions(clip) for clip in clips)
        return cls(actions, groups, counts / counts.sum(axis=1, keepdims=True))

    def expected_transitions(self, clip: Analysis) -> np.ndarray:
        """(states + 1, states) how often each transition is taken, by the forward-backward algorithm."""
        emissions = known_concepts(clip.picture, self.actions) ** 2 @ self.groups + FLOOR
        steps, forward, backward = self.transitions[:-1], np.empty(emissions.shape), np.ones(emissions.shape)
        predicted, scales = self.transitions[-1], np.empty(len(emissions))
        for t, emission in enumerate(emissions):
            scales[t] = predicted @ emission
            forward[t] = predicted * emission / scales[t]
            predicted = forward[t] @ steps
        emissions = emissions / scales[:, None]
        for t in range(len(emissions) - 1, 0, -1):
            backward[t - 1] = steps @ (emissions[t] * backward[t])
        return np.vstack([steps * (forward[:-1].T @ (emissions * backward)[1:]), forward[0] * backward[0]])

    def encode(self, clip: Analysis) -> np.ndarray:
        """The gradient of the clip's log-likelihood in the transitions' logits: taken, less expected to be taken."""
        taken = self.expected_transitions(clip)
        return improved((taken - self.transitions * taken.sum(axis=1, keepdims=True)) / np.sqrt(self.transitions))


@cache
def _action_groups() -> tuple[list[str], np.ndarray]:
    from sklearn.cluster import AgglomerativeClustering

    actions = {row: concept.name for row, concept in enumerate(vocabulary()) if concept.kind == "action"}
    states = AgglomerativeClustering(STATES).fit_predict(concept_vectors()[list(actions)])
    return list(actions.values()), np.eye(STATES, dtype=np.float32)[states]


def rbf(cosines: np.ndarray, gamma: float) -> np.ndarray:
    """exp(-gamma |x - y|^2) for unit vectors."""
    return np.exp(2 * gamma * (cosines - 1))


@dataclass(frozen=True, eq=False)
class ActionChannel:
    hmm: ActionHMM
    support: np.ndarray  # (support vectors, features)
    coefficients: np.ndarray
    bias: float
    gamma: float

    @classmethod
    def fit(cls, lesson: Lesson) -> tuple[Self, np.ndarray] | None:
        if not lesson.teaches(lesson.seen):
            return None
        clips, y = [clip for clip in lesson.clips if len(clip.picture.times)], lesson.y[lesson.seen]
        hmm = ActionHMM.fit(clips)
        x = np.stack([hmm.encode(clip) for clip in clips])
        cosines, tried = (x @ x.T).astype(float), []
        for gamma, cost in product(GAMMAS, COSTS):
            kernel = rbf(cosines, gamma)
            machine, held_out = lesson.cross_validate(
                lesson.seen, partial(fit_svm, kernel, y, cost), partial(predict, kernel)
            )
            channel = cls(hmm, x[machine.support], machine.coefficients, machine.bias, gamma)
            tried.append((channel, held_out))
        return max(tried, key=lambda fitted: lesson.average_precision(fitted[1]) or 0)

    def scores(self, clips: Sequence[Analysis]) -> np.ndarray:
        return np.array([self._score(clip) if len(clip.picture.times) else np.nan for clip in clips])

    def _score(self, clip: Analysis) -> float:
        return rbf(self.support @ self.hmm.encode(clip), self.gamma) @ self.coefficients + self.bias
