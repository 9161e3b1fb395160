"""What an HCRF has learned, as the paper's Table 5 shows it."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

import numpy as np

from detection.hcrf.model import FittedHCRF


class State(TypedDict):
    """One hidden state, ready for JSON. A relevance is that to the event's occurrence less that to its absence."""

    state: int
    relevance: float
    label: list[float]  # to absence and to occurrence, as the paper prints them
    share: float  # of the given videos' shots
    concepts: list[tuple[str, float]]  # name and weight, heaviest first
    examples: list[tuple[str, int]]  # video and shot, most typical first
    transitions: list[float]  # the relevance of moving on to each state, by its number


def describe_states(
    model: FittedHCRF,
    concept_names: Sequence[str],
    videos: Mapping[str, np.ndarray],
    top_concepts: int = 10,
    top_examples: int = 4,
) -> list[State]:
    """Every hidden state, the most relevant first. The examples come from `videos`, at most one from each."""
    theta = model.mean()
    names, columns = np.unique(concept_names, return_inverse=True)  # an event may be named like a concept
    posteriors = {key: model.state_posteriors(video) for key, video in videos.items() if len(video)}
    shots = sum(map(len, posteriors.values()))

    def describe(state: int) -> State:
        weights = np.bincount(columns, theta.weights[state, : len(columns)])
        ranked = sorted(posteriors, key=lambda key: -posteriors[key][:, state].max())
        return State(
            state=state,
            relevance=float(theta.label[1, state] - theta.label[0, state]),
            label=theta.label[:, state].tolist(),
            share=float(sum(posterior[:, state].sum() for posterior in posteriors.values()) / max(shots, 1)),
            concepts=[(str(names[c]), float(weights[c])) for c in np.argsort(-weights)[:top_concepts]],
            examples=[(key, int(posteriors[key][:, state].argmax())) for key in ranked[:top_examples]],
            transitions=(theta.transitions[1, state] - theta.transitions[0, state]).tolist(),
        )

    return sorted(map(describe, range(len(theta.weights))), key=lambda state: -state["relevance"])
