"""The two matrix products of an HCRF, for one block of videos: shots to emissions, and occupancies to the gradient.

Each keeps a tile of 2 x 5 sums in registers. `cells` has a row of (shot, step, lane) for each shot of the block.
"""

import numpy as np

from detection.hcrf.lanes import LANES, Lanes, as_lanes, kernel, prefetch, spread, total

STATE_TILE = 5
CONCEPT_TILE = 2 * LANES
LOOK_AHEAD = 4  # shots; the processor cannot guess where in memory the next video lies
SHOT_RUN = 32  # shots that stay in the cache while the gradient crosses their concepts


@kernel
def _add_products(sums: tuple, x: Lanes, five: tuple) -> tuple:
    a, b, c, d, e = sums
    return a + x * five[0], b + x * five[1], c + x * five[2], d + x * five[3], e + x * five[4]


@kernel
def emit(shots: np.ndarray, cells: np.ndarray, weights: np.ndarray, emissions: np.ndarray) -> None:
    """emissions[step, state, lane] = shots[shot] . weights[state]"""
    x, w, zero, last = as_lanes(shots), as_lanes(weights), spread(0.0), len(cells) - 1
    for first in range(0, len(cells), 2):
        second = min(first + 1, last)
        one, other = cells[first, 0], cells[second, 0]
        for s in range(0, len(w), STATE_TILE):
            coming = cells[min(first + LOOK_AHEAD + (s > 0), last), 0]
            upper = lower = (zero, zero, zero, zero, zero)
            for c in range(x.shape[1]):
                prefetch(x, coming, c)
                five = w[s, c], w[s + 1, c], w[s + 2, c], w[s + 3, c], w[s + 4, c]
                upper, lower = _add_products(upper, x[one, c], five), _add_products(lower, x[other, c], five)
            for k in range(STATE_TILE):
                emissions[cells[first, 1], s + k, cells[first, 2]] = total(upper[k])
                emissions[cells[second, 1], s + k, cells[second, 2]] = total(lower[k])


@kernel
def gather(shots: np.ndarray, cells: np.ndarray, occupancies: np.ndarray, gradient: np.ndarray) -> None:
    """gradient[state] += the sum over shots of occupancies[step, state, lane] * shots[shot]"""
    x, g, shares = (
        as_lanes(shots),
        as_lanes(gradient),
        np.empty((len(gradient) // STATE_TILE, SHOT_RUN * STATE_TILE), np.float32),
    )
    for first in range(0, len(cells), SHOT_RUN):
        run = cells[first : first + SHOT_RUN]
        for tile in range(len(shares)):
            for n in range(len(run)):
                for k in range(STATE_TILE):
                    shares[tile, STATE_TILE * n + k] = occupancies[run[n, 1], STATE_TILE * tile + k, run[n, 2]]
        for c in range(0, x.shape[1], 2):
            for tile in range(len(shares)):
                s, p = STATE_TILE * tile, shares[tile]
                left = g[s, c], g[s + 1, c], g[s + 2, c], g[s + 3, c], g[s + 4, c]
                right = g[s, c + 1], g[s + 1, c + 1], g[s + 2, c + 1], g[s + 3, c + 1], g[s + 4, c + 1]
                for n in range(len(run)):
                    shot, at = run[n, 0], STATE_TILE * n
                    five = spread(p[at]), spread(p[at + 1]), spread(p[at + 2]), spread(p[at + 3]), spread(p[at + 4])
                    left, right = _add_products(left, x[shot, c], five), _add_products(right, x[shot, c + 1], five)
                for k in range(STATE_TILE):
                    g[s + k, c], g[s + k, c + 1] = left[k], right[k]
