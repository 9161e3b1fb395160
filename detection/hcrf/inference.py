"""Likelihoods, gradients and state posteriors for many videos, a block at a time.

A block's shots are read from memory once: they are still in the cache when the gradient needs them again.
"""

from typing import NamedTuple

import numpy as np

from detection.hcrf.chain import backward, exponentiate, factorise, forward
from detection.hcrf.lanes import LANES, aligned_zeros, kernel
from detection.hcrf.parameters import Parameters
from detection.hcrf.products import STATE_TILE, emit, gather
from detection.hcrf.sequences import Blocks, Sequences

NEGLIGIBLE = 1e-12  # a video's weight in the gradient; smaller ones only breed subnormal floats, which are slow


class _Potential(NamedTuple):
    """Parameters as the kernels take them. See `factorise`."""

    weights: np.ndarray  # (padded states, groups, LANES)
    offsets: np.ndarray  # (states,)
    factors: np.ndarray  # (labels, states + 1, states)
    ceilings: np.ndarray  # (labels, 2): for the first shot, and for each later one
    bias: np.ndarray


class _Scratch(NamedTuple):
    """Room for the longest block."""

    emissions: np.ndarray
    peaks: np.ndarray
    alphas: np.ndarray
    scales: np.ndarray
    endings: np.ndarray
    betas: np.ndarray
    occupancies: np.ndarray
    pair_sums: np.ndarray
    gradient: np.ndarray


class Inference:
    """One set of videos, ready for many parameters of one shape. Not to be shared between threads."""

    def __init__(self, sequences: Sequences, labels: int, states: int) -> None:
        self.sequences, self.blocks = sequences, sequences.blocks()
        steps, padded = sequences.lengths.max(), -(-states // STATE_TILE) * STATE_TILE
        self.weights = aligned_zeros(padded, *self.blocks.shots.shape[1:])
        each_state, each_step = (steps, padded, LANES), (steps, LANES)
        shapes = [each_state, each_step, (labels, *each_state), (labels, *each_step), each_step, each_state, each_state]
        shapes += [(labels, states + 1, states, LANES), self.weights.shape]
        self.scratch = _Scratch(*(aligned_zeros(*shape) for shape in shapes))

    def loss(self, theta: Parameters, observed: np.ndarray) -> tuple[float, Parameters]:
        """The sum over videos of log(sum_y Z_y) - sum_y observed[video, y] log Z_y, and its gradient.

        With one-hot rows this is -log P(y | x). With one label and rows of 0 it is a CRF's log partition function.
        """
        potential, bias = self._potential(theta), np.zeros_like(theta.bias)
        self.scratch.pair_sums.fill(0)
        self.scratch.gradient.fill(0)
        loss = _loss(self.blocks, potential, self.scratch, observed, bias)
        counts = self.scratch.pair_sums.sum(axis=-1) * potential.factors
        return loss, Parameters(self._unpadded(self.scratch.gradient, theta), counts.sum(axis=1), counts[:, :-1], bias)

    def shot_log_odds(self, theta: Parameters) -> np.ndarray:
        """How much each shot, given those before it, adds to log P(y=1 | x) / P(y=0 | x). Video after video."""
        odds = np.empty(len(self.blocks.shots))
        _shot_log_odds(self.blocks, self._potential(theta), self.scratch, odds)
        return odds[self.sequences.rows()]

    def log_odds(self, theta: Parameters) -> np.ndarray:
        videos = np.repeat(np.arange(len(self.sequences)), self.sequences.lengths)
        return np.bincount(videos, self.shot_log_odds(theta), len(self.sequences)) + (theta.bias[1] - theta.bias[0])

    def posteriors(self, theta: Parameters, label: int) -> np.ndarray:
        """P(state | x, y = label) for each shot of the longest video, (shots, states)."""
        given = theta._replace(**{name: getattr(theta, name)[[label]] for name in ("label", "transitions", "bias")})
        self.loss(given, np.zeros((len(self.sequences), 1)))
        return self.scratch.occupancies[:, : len(theta.weights), 0].astype(np.float64)

    def _potential(self, theta: Parameters) -> _Potential:
        self._unpadded(self.weights, theta)[:] = theta.weights
        return _Potential(self.weights, *factorise(theta.label, theta.transitions), theta.bias)

    @staticmethod
    def _unpadded(padded: np.ndarray, theta: Parameters) -> np.ndarray:
        states, concepts = theta.weights.shape
        return padded.reshape(len(padded), -1)[:states, :concepts]


@kernel
def _propagate(blocks: Blocks, block: int, potential: _Potential, scratch: _Scratch) -> np.ndarray:
    """The forward pass under every label. Returns the block's cells."""
    cells, emissions = blocks.cells[blocks.bounds[block] : blocks.bounds[block + 1]], scratch.emissions
    emit(blocks.shots, cells, potential.weights, emissions)
    emissions = emissions[: blocks.lengths[block, 0]]
    exponentiate(emissions, potential.offsets, scratch.peaks)
    for y in range(len(potential.factors)):
        forward(emissions, potential.factors[y], scratch.alphas[y], scratch.scales[y])
    return cells


@kernel
def _shot_log_odds(blocks: Blocks, potential: _Potential, scratch: _Scratch, odds: np.ndarray) -> None:
    scales, ceilings = scratch.scales, potential.ceilings
    for block in range(len(blocks.videos)):
        cells = _propagate(blocks, block, potential, scratch)
        for cell in range(len(cells)):
            t, lane = cells[cell, 1], cells[cell, 2]
            ratio = np.float64(scales[1, t, lane]) / scales[0, t, lane]
            odds[cells[cell, 0]] = np.log(ratio) + ceilings[1, min(t, 1)] - ceilings[0, min(t, 1)]


@kernel
def _loss(blocks: Blocks, potential: _Potential, scratch: _Scratch, observed: np.ndarray, bias: np.ndarray) -> float:
    """The gradient is the sum over videos and labels of (P(y | x) - observed) * the expected features given y."""
    labels, loss = len(potential.factors), 0.0
    residuals = np.zeros((LANES, labels))
    for block in range(len(blocks.videos)):
        cells, lengths = _propagate(blocks, block, potential, scratch), blocks.lengths[block]
        loss += _weigh(lengths, blocks.videos[block], potential, scratch, observed, residuals)
        emissions = scratch.emissions[: lengths[0]]
        scratch.occupancies[: lengths[0]] = 0
        for y in range(labels):
            scratch.endings[: lengths[0]] = 0
            for lane in range(LANES):
                if lengths[lane] and abs(residuals[lane, y]) > NEGLIGIBLE:
                    scratch.endings[lengths[lane] - 1, lane] = residuals[lane, y]
                    bias[y] += residuals[lane, y]
            backward(emissions, potential.factors[y], scratch.alphas[y], scratch.scales[y], scratch.endings,
                     scratch.betas, scratch.occupancies, scratch.pair_sums[y])  # fmt: skip
        gather(blocks.shots, cells, scratch.occupancies, scratch.gradient)
    return loss


@kernel
def _weigh(
    lengths: np.ndarray,
    videos: np.ndarray,
    potential: _Potential,
    scratch: _Scratch,
    observed: np.ndarray,
    residuals: np.ndarray,
) -> float:
    """Return a block's loss, and set residuals[lane, y] = P(y | x) - observed[video, y]."""
    labels, loss = len(potential.factors), 0.0
    scales, peaks, ceilings = scratch.scales, scratch.peaks, potential.ceilings
    for lane in range(LANES):
        if not lengths[lane]:
            break
        log_all = -np.inf
        for y in range(labels):
            log_z, product = potential.bias[y] + ceilings[y, 0] + (lengths[lane] - 1) * ceilings[y, 1], 1.0
            for t in range(lengths[lane]):
                log_z, product = log_z + peaks[t, lane], product * scales[y, t, lane]
                if t % 16 == 15:  # a logarithm is slow, and float64 holds the product of 16 scales
                    log_z, product = log_z + np.log(product), 1.0
            residuals[lane, y] = log_z + np.log(product)
            log_all = np.logaddexp(log_all, residuals[lane, y])
        loss += log_all
        for y in range(labels):
            loss -= observed[videos[lane], y] * residuals[lane, y]
            residuals[lane, y] = np.exp(residuals[lane, y] - log_all) - observed[videos[lane], y]
    return loss
