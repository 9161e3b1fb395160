"""The parameters of one HCRF."""

from typing import NamedTuple

import numpy as np


class Parameters(NamedTuple):
    """The potential of label y and states h is

        bias[y] + sum over shots t of (label[y, h_t] + x_t . weights[h_t] + transitions[y, h_(t-1), h_t]).

    With one label, this is a linear-chain CRF.
    """

    weights: np.ndarray  # (states, concepts)
    label: np.ndarray  # (labels, states)
    transitions: np.ndarray  # (labels, states, states)
    bias: np.ndarray  # (labels,)

    @classmethod
    def zeros(cls, states: int, concepts: int, labels: int = 2) -> "Parameters":
        shapes = (states, concepts), (labels, states), (labels, states, states), (labels,)
        return cls(*(np.zeros(shape) for shape in shapes))

    def flat(self) -> np.ndarray:
        return np.concatenate([part.ravel() for part in self], dtype=np.float64)

    def shaped(self, flat: np.ndarray) -> "Parameters":
        """Views of a flat vector, in the shapes of these parameters."""
        parts, start = [], 0
        for part in self:
            parts.append(flat[start : start + part.size].reshape(part.shape))
            start += part.size
        return Parameters(*parts)
