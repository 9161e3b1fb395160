"""The support vector machine that ISOMER's dense channels share, with class weights from the priors."""

from functools import partial
from typing import NamedTuple

import numpy as np

from detection.lesson import Lesson

COST = 1.0


class Machine(NamedTuple):
    """score(x) = sum(coefficients * kernel(x, support vectors)) + bias."""

    support: np.ndarray  # rows of the Gram matrix
    coefficients: np.ndarray
    bias: float


def predict(kernel: np.ndarray, machine: Machine, rows: np.ndarray) -> np.ndarray:
    return kernel[np.ix_(rows, machine.support)] @ machine.coefficients + machine.bias


def fit_svm(kernel: np.ndarray, y: np.ndarray, cost: float, rows: np.ndarray) -> Machine:
    """Learn from these rows of a Gram matrix. Each class weighs as much as the other, whatever its size."""
    from sklearn.svm import SVC

    svm = SVC(C=cost, kernel="precomputed", class_weight="balanced", random_state=0)
    svm.fit(kernel[np.ix_(rows, rows)], y[rows])
    return Machine(rows[svm.support_], svm.dual_coef_[0], float(svm.intercept_[0]))


def fit_linear(lesson: Lesson, features: np.ndarray) -> tuple[np.ndarray, float, np.ndarray] | None:
    """Weights, bias and held-out scores of a linear SVM, given one vector a clip, or NaN."""
    present = ~np.isnan(features[:, 0])
    if not lesson.teaches(present):
        return None
    x, y = features[present], lesson.y[present]
    kernel = (x @ x.T).astype(float)
    cost = COST / (x.var(axis=0, dtype=float).sum() + 1e-6)  # so that the features' scale does not matter
    machine, held_out = lesson.cross_validate(present, partial(fit_svm, kernel, y, cost), partial(predict, kernel))
    return (machine.coefficients @ x[machine.support]).astype(np.float32), machine.bias, held_out
