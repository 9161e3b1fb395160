"""Training one HCRF: the penalised log-likelihood of equation 4, maximised from a given start."""

import numpy as np

from detection.hcrf.inference import Inference
from detection.hcrf.lbfgs import Objective, minimise
from detection.hcrf.parameters import Parameters
from detection.hcrf.sequences import Sequences


def penalised(objective: Objective, centre: np.ndarray, sigma: float) -> Objective:
    """The objective plus |x - centre|^2 / (2 sigma^2)."""

    def with_penalty(x: np.ndarray) -> tuple[float, np.ndarray]:
        (value, gradient), away = objective(x), x - centre
        return value + np.einsum("i,i", away, away) / (2 * sigma**2), gradient + away / sigma**2

    return with_penalty


def likelihood(sequences: Sequences, observed: np.ndarray, shape: Parameters, transitions: bool) -> Objective:
    """`Inference.loss` of a flat vector. Without transitions their gradient is 0, so they stay where they start."""
    inference = Inference(sequences, *shape.label.shape)

    def objective(flat: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradient = inference.loss(shape.shaped(flat), observed)
        if not transitions:
            gradient.transitions.fill(0)
        return loss, gradient.flat()

    return objective


def train(
    sequences: Sequences,
    y: np.ndarray,
    start: Parameters,
    prior: Parameters,
    sigma: float,
    iterations: int,
    transitions: bool,
) -> Parameters:
    """`prior` is the mean of the Gaussian prior whose deviation is `sigma`."""
    objective = penalised(likelihood(sequences, np.eye(2)[y], start, transitions), prior.flat(), sigma)
    return start.shaped(minimise(objective, start.flat(), iterations))
