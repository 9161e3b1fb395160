"""Belief propagation along the shots, in scaled probabilities, for one video in each lane.

`factors` is (states + 1, states): exp(transition relevance + label relevance), with a last row for the first shot.
"""

import numpy as np

from detection.hcrf.lanes import as_lanes, exp, kernel, maximum, spread

# A state or transition further than this below the best counts as this far below. The product of the two
# smallest factors is then still a normal float32, so no weights can make a video impossible.
EMISSION_RANGE = 40.0
FACTOR_RANGE = 30.0


@kernel
def factorise(label: np.ndarray, transitions: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Split the relevances into offsets[j] + log factors[y, i, j] + ceilings[y], so that no factor is above 1.

    ceilings[y, 0] is the first shot's, and ceilings[y, 1] that of each later one.
    """
    labels, states = label.shape
    offsets, ceilings = np.empty(states), np.full((labels, 2), -np.inf)
    logs, factors = np.empty((labels, states + 1, states)), np.empty((labels, states + 1, states), np.float32)
    for j in range(states):
        offsets[j] = max(label[0, j], label[-1, j])
    for y, i, j in np.ndindex(*logs.shape):
        later = int(i < states)
        logs[y, i, j] = label[y, j] - offsets[j] + (transitions[y, i, j] if later else 0)
        ceilings[y, later] = max(ceilings[y, later], logs[y, i, j])
    for y, i, j in np.ndindex(*logs.shape):
        factors[y, i, j] = np.exp(max(logs[y, i, j] - ceilings[y, int(i < states)], -FACTOR_RANGE))
    return offsets, factors, ceilings


@kernel
def exponentiate(emissions: np.ndarray, offsets: np.ndarray, peaks: np.ndarray) -> None:
    """In place, emissions[t, j] = exp(emissions[t, j] + offsets[j] - peaks[t]), where peaks[t] makes the largest 1."""
    e, peak = as_lanes(emissions), as_lanes(peaks)
    for t in range(len(e)):
        top = spread(-np.inf)
        for j in range(len(offsets)):
            e[t, j] += spread(offsets[j])
            top = maximum(top, e[t, j])
        for j in range(len(offsets)):
            e[t, j] = exp(maximum(e[t, j] - top, spread(-EMISSION_RANGE)))
        peak[t] = top


@kernel
def forward(emissions: np.ndarray, factors: np.ndarray, alphas: np.ndarray, scales: np.ndarray) -> None:
    """alphas[t, j] = P(state j at t | shots up to t). The product of a video's scales is its partition function."""
    e, alpha, scale, states = as_lanes(emissions), as_lanes(alphas), as_lanes(scales), factors.shape[1]
    for t in range(len(e)):
        mass = spread(0.0)
        for j in range(states):
            arriving = spread(0.0 if t else factors[states, j])
            for i in range(states if t else 0):
                arriving += alpha[t - 1, i] * spread(factors[i, j])
            alpha[t, j] = arriving * e[t, j]
            mass += alpha[t, j]
        scale[t], share = mass, spread(1.0) / mass
        for j in range(states):
            alpha[t, j] = alpha[t, j] * share


@kernel
def backward(
    emissions: np.ndarray,
    factors: np.ndarray,
    alphas: np.ndarray,
    scales: np.ndarray,
    endings: np.ndarray,
    betas: np.ndarray,
    occupancies: np.ndarray,
    pair_sums: np.ndarray,
) -> None:
    """Add each video's weight * P(state j at t) to occupancies[t, j].

    endings[t] holds the weight in the lanes whose video ends at t, and 0 elsewhere, so steps past the end add nothing.
    pair_sums * factors grows by the weighted expected count of each transition.
    """
    e, alpha, scale, ending = as_lanes(emissions), as_lanes(alphas), as_lanes(scales), as_lanes(endings)
    beta, occupancy, pairs, states = as_lanes(betas), as_lanes(occupancies), as_lanes(pair_sums), factors.shape[1]
    last = len(e) - 1
    for t in range(last, -1, -1):
        share = spread(1.0) / scale[t]
        for i in range(states):
            here, onward = alpha[t, i], ending[t]
            for j in range(states if t < last else 0):
                onward += beta[t + 1, j] * spread(factors[i, j])
                pairs[i, j] += beta[t + 1, j] * here
            occupancy[t, i] += here * onward
            beta[t, i] = e[t, i] * share * onward
    for j in range(states):
        pairs[states, j] += beta[0, j]


@kernel
def likeliest_path(emissions: np.ndarray, transitions: np.ndarray) -> np.ndarray:
    """Viterbi: the states that maximise the sum of emissions (shots, states) and transitions (states, states)."""
    shots, states = emissions.shape
    best, came_from = np.full((shots + 1, states), -np.inf), np.zeros((shots + 1, states), np.int64)
    for t in range(shots + 1):  # one step past the end, where every state leads to state 0 for nothing
        for j in range(states):
            for i in range(states):
                score = best[t - 1, i] if t else 0.0
                if t < shots:
                    score += emissions[t, j] + (transitions[i, j] if t else 0.0)
                if score > best[t, j]:
                    best[t, j], came_from[t, j] = score, i
    path, state = np.zeros(shots, np.int64), 0
    for t in range(shots, 0, -1):
        path[t - 1] = state = came_from[t, state]
    return path
