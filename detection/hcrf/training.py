"""Training one HCRF: the penalised log-likelihood of equation 4, maximised from a given start."""

from typing import NamedTuple

import numpy as np

from detection.hcrf.inference import Inference
from detection.hcrf.lbfgs import Objective, minimise
from detection.hcrf.parameters import Parameters
from detection.hcrf.sequences import Sequences


class Prior(NamedTuple):
    """Independent Gaussians. The paper's penalty is a mean of 0 and a deviation of sigma."""

    mean: np.ndarray | float
    deviation: np.ndarray | float

    def penalised(self, objective: Objective) -> Objective:
        """The objective plus the penalty, as a function of (x - mean) / deviation, in which L-BFGS does best."""

        def with_penalty(away: np.ndarray) -> tuple[float, np.ndarray]:
            value, gradient = objective(self.mean + self.deviation * away)
            return value + np.einsum("i,i", away, away) / 2, self.deviation * gradient + away

        return with_penalty

    def likeliest(self, objective: Objective, start: np.ndarray, iterations: int) -> np.ndarray:
        """Where `objective`, a negative log-likelihood, plus the penalty is least."""
        away = minimise(self.penalised(objective), (start - self.mean) / self.deviation, iterations)
        return self.mean + self.deviation * away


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
    prior: Prior,
    sigma: float,
    iterations: int,
    transitions: bool,
) -> Parameters:
    """`sigma` scales the prior's deviations."""
    objective = likelihood(sequences, np.eye(2)[y], start, transitions)
    return start.shaped(Prior(prior.mean, sigma * prior.deviation).likeliest(objective, start.flat(), iterations))
