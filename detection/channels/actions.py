"""Action concepts as HMM Fisher vectors, with an RBF SVM tuned by five-fold cross-validation (isomer.txt 3.1.2)."""

from dataclasses import dataclass
from functools import cache, partial
from itertools import product
from typing import Self

import numpy as np

from detection.batch import Batch
from detection.channels.svm import fit_svm, predict
from detection.fisher import improved
from detection.lesson import Lesson
from detection.vocabulary import known_concepts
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
    def fit(cls, batch: Batch) -> "ActionHMM":
        """Transitions are counted softly, without labels."""
        actions, groups = _action_groups()
        uniform = cls(actions, groups, np.full((STATES + 1, STATES), 1 / STATES, np.float32))
        counts = 1 / STATES + uniform.expected_transitions(batch).sum(axis=0)
        return cls(actions, groups, counts / counts.sum(axis=1, keepdims=True))

    def expected_transitions(self, batch: Batch) -> np.ndarray:
        """(clips, states + 1, states) how often each is taken: the forward-backward algorithm, on all clips in step."""
        emissions = known_concepts(batch.concepts, self.actions) ** 2 @ self.groups + FLOOR
        moves, first = self.transitions[:-1], self.transitions[-1]
        steps = [batch.starts[batch.lengths > t] + t for t in range(batch.lengths.max(initial=0))]
        forward, backward = np.empty_like(emissions), np.ones_like(emissions)
        for t, rows in enumerate(steps):
            predicted = forward[rows - 1] @ moves if t else first
            emissions[rows] /= (predicted * emissions[rows]).sum(axis=1, keepdims=True)
            forward[rows] = predicted * emissions[rows]
        for rows in steps[:0:-1]:
            backward[rows - 1] = (emissions[rows] * backward[rows]) @ moves.T
        taken = np.zeros((len(batch.clips), *self.transitions.shape), np.float32)
        for counts, leaving, arriving in zip(taken, *map(batch.split, (forward, emissions * backward)), strict=True):
            counts[:-1], counts[-1] = leaving[:-1].T @ arriving[1:], arriving[:1].sum(axis=0)
        return taken * self.transitions

    def encode(self, batch: Batch) -> np.ndarray:
        """The gradient of each clip's log-likelihood in the transitions' logits: taken, less expected to be taken."""
        taken = self.expected_transitions(batch)
        gradients = (taken - self.transitions * taken.sum(axis=2, keepdims=True)) / np.sqrt(self.transitions)
        return improved(gradients.reshape(len(taken), self.transitions.size))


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
        seen = lesson.batch.seen
        if not lesson.teaches(seen):
            return None
        hmm = ActionHMM.fit(lesson.batch)
        x, y = hmm.encode(lesson.batch)[seen], lesson.y[seen]
        cosines, tried = (x @ x.T).astype(float), []
        for gamma, cost in product(GAMMAS, COSTS):
            kernel = rbf(cosines, gamma)
            machine, held_out = lesson.cross_validate(seen, partial(fit_svm, kernel, y, cost), partial(predict, kernel))
            channel = cls(hmm, x[machine.support], machine.coefficients, machine.bias, gamma)
            tried.append((channel, held_out))
        return max(tried, key=lambda fitted: lesson.average_precision(fitted[1]) or 0)

    def scores(self, batch: Batch) -> np.ndarray:
        scores = rbf(self.hmm.encode(batch) @ self.support.T, self.gamma) @ self.coefficients + self.bias
        return np.where(batch.seen, scores, np.nan)
