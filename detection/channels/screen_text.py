"""The words on screen, with a log-linear model regularised by dropout (isomer.txt 3.1.5)."""

import math
from collections import Counter
from typing import Any

import numpy as np

from detection.channels.counts import WordModel
from detection.search.probe import probability
from indexer.analysis import Analysis
from indexer.terms import content_stems

DROPOUT = 0.5
RIDGE = 0.1  # dropout alone leaves a word unpunished once its clips are classified with confidence


def histogram(text: str) -> dict[str, float]:
    """log(1 + count) of each stem, so that a logo that keeps coming back does not drown the rest."""
    return {stem: math.log1p(count) for stem, count in Counter(content_stems(text)).items()}


class ScreenTextChannel(WordModel):
    @staticmethod
    def features(clip: Analysis) -> dict[str, float]:
        return histogram(" ".join(phrase.text for phrase in clip.text))

    @staticmethod
    def learn(x: Any, y: np.ndarray) -> tuple[np.ndarray, float]:
        from scipy.optimize import minimize

        start = np.zeros(x.shape[1] + 1)
        found = minimize(dropout_loss, start, (x, x.power(2), y), "L-BFGS-B", jac=True, options={"maxiter": 100}).x
        return found[:-1], float(found[-1])

    def posterior(self, text: str) -> float:
        """P(event | these words), from even odds."""
        return float(probability(self.score(histogram(text))))


def dropout_loss(parameters: np.ndarray, x: Any, squares: Any, y: np.ndarray) -> tuple[float, np.ndarray]:
    """The expected logistic loss when words are dropped at random, to second order (Wager, Wang and Liang, 2013).

    That is the plain loss plus p (1 - p) Var(score) / 2 for each clip, and its gradient in (weights, bias).
    Each class weighs as much as the positives do.
    """
    weights, importance = parameters[:-1], np.where(y, 1, y.sum() / (~y).sum())
    score = x @ weights + parameters[-1]
    p = probability(score)
    curvature, variance = importance * p * (1 - p) * DROPOUT / (1 - DROPOUT), squares @ weights**2
    loss = importance @ (np.logaddexp(0, score) - y * score) + (curvature @ variance + RIDGE * weights @ weights) / 2
    by_score = importance * (p - y) + curvature * (0.5 - p) * variance
    return loss, np.append(x.T @ by_score + (squares.T @ curvature + RIDGE) * weights, by_score.sum())
