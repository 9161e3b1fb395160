"""Time one objective and gradient of pyhcrf on a file of sequences. `benchmarks.hcrf` runs this in its own Python."""

import sys
import timeit
from itertools import product

import numpy as np
import pyhcrf

STATES = 10


def seconds(videos: list[np.ndarray], y: np.ndarray, transitions: np.ndarray) -> float:
    model = pyhcrf.HCRF(STATES, c1=0, c2=0.125, transitions=transitions)
    model.classes_ = [0, 1]
    model.state_parameters = np.zeros((videos[0].shape[1], STATES, 2))
    model.transition_parameters = np.zeros(len(transitions))
    theta = np.random.default_rng(0).normal(0, 0.1, model.state_parameters.size + len(transitions))
    objective = pyhcrf._ObjectiveFunction(model, videos, y)
    return min(timeit.repeat(lambda: objective(theta), number=1, repeat=3))


if __name__ == "__main__":
    data = np.load(sys.argv[1])
    videos = np.split(data["shots"].astype(np.float64), data["lengths"].cumsum()[:-1])
    every_pair = np.array(list(product(range(2), range(STATES), range(STATES))))
    for transitions in every_pair, pyhcrf.HCRF._create_default_transitions(2, STATES):
        print(seconds(videos, data["y"], transitions))
