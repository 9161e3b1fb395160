"""L-BFGS with a backtracking line search.

SciPy's takes longer over a step than the HCRF takes over its gradient, and holds the GIL while it does.
"""

from collections.abc import Callable

import numpy as np
from numba import njit

MEMORY = 8
SUFFICIENT_DECREASE = 1e-4  # Armijo's condition
SMALLEST_STEP = 1e-6
TOLERANCE = 1e-5  # a relative decrease that is hardly more than float32's noise in the loss

_kernel = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")

Objective = Callable[[np.ndarray], tuple[float, np.ndarray]]


def minimise(objective: Objective, x: np.ndarray, iterations: int) -> np.ndarray:
    """The point reached from x after at most so many iterations. `objective` gives a value and its gradient."""
    steps, changes = np.zeros((2, MEMORY, len(x)), np.float32)
    kept, (value, gradient) = 0, objective(x)
    for _ in range(iterations):
        direction, slope = _direction(gradient, steps, changes, kept)
        length = 1.0
        while True:
            if not slope < 0 or length < SMALLEST_STEP:
                return x
            trial = x + length * direction
            new_value, new_gradient = objective(trial)
            if new_value <= value + SUFFICIENT_DECREASE * length * slope:
                break
            parabola = -slope * length / (2 * (new_value - value - slope * length))
            length *= min(0.5, max(0.1, parabola))
        if value - new_value <= TOLERANCE * abs(value):
            return trial
        kept += _remember(x, trial, gradient, new_gradient, steps[kept % MEMORY], changes[kept % MEMORY])
        x, value, gradient = trial, new_value, new_gradient
    return x


@_kernel
def _dot(a: np.ndarray, b: np.ndarray) -> float:
    """Not BLAS's, whose threads would fight those that train the other models."""
    result = np.float32(0)
    for i in range(len(a)):
        result += a[i] * b[i]
    return float(result)


@_kernel
def _add(a: np.ndarray, times: float, b: np.ndarray) -> None:
    for i in range(len(a)):
        a[i] += np.float32(times) * b[i]


@_kernel
def _remember(
    x: np.ndarray, new_x: np.ndarray, gradient: np.ndarray, new: np.ndarray, step: np.ndarray, change: np.ndarray
) -> bool:
    """Keep a step unless the objective curves downwards along it, which would turn later directions uphill."""
    curvature = 0.0
    for i in range(len(x)):
        curvature += (new_x[i] - x[i]) * (new[i] - gradient[i])
    if curvature < 1e-10:
        return False
    for i in range(len(x)):
        step[i], change[i] = new_x[i] - x[i], new[i] - gradient[i]
    return True


@_kernel
def _direction(gradient: np.ndarray, steps: np.ndarray, changes: np.ndarray, kept: int) -> tuple[np.ndarray, float]:
    """The two-loop recursion (Nocedal and Wright, algorithm 7.4): -H gradient, and the slope along it."""
    direction = np.empty(len(gradient), np.float32)
    for i in range(len(gradient)):
        direction[i] = -gradient[i]
    oldest, shares, curvatures = max(0, kept - MEMORY), np.zeros(MEMORY), np.zeros(MEMORY)
    for k in range(kept - 1, oldest - 1, -1):
        m = k % MEMORY
        curvatures[m] = _dot(steps[m], changes[m])
        shares[m] = _dot(steps[m], direction) / curvatures[m]
        _add(direction, -shares[m], changes[m])
    m = (kept - 1) % MEMORY
    scale = curvatures[m] / _dot(changes[m], changes[m]) if kept else 1 / max(1, np.sqrt(_dot(direction, direction)))
    for i in range(len(direction)):
        direction[i] *= scale
    for k in range(oldest, kept):
        m = k % MEMORY
        _add(direction, shares[m] - _dot(changes[m], direction) / curvatures[m], steps[m])
    slope = 0.0
    for i in range(len(gradient)):
        slope += direction[i] * gradient[i]
    return direction, slope
