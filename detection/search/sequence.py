"""One thing after another."""

from collections.abc import Sequence

import numpy as np


def best_chain(steps: Sequence[tuple[np.ndarray, np.ndarray]]) -> tuple[float, list[float]]:
    """Picks one moment for each step, each later than the last, so that the weakest is as strong as it can be.

    A step is its moments' times and scores, in any order. Gives that weakest score and the times, or 0 and none.
    """
    reached = []
    before, best_before = np.array([-np.inf]), np.array([0.0, 1.0])
    for times, scores in steps:
        order = np.argsort(times, kind="stable")
        chained = np.minimum(scores[order], best_before[np.searchsorted(before, times[order])])
        before, best_before = times[order], np.maximum.accumulate(np.append(0.0, chained))
        reached.append((before, chained))
    if best_before[-1] <= 0:
        return 0.0, []
    chain = [np.inf]
    for times, chained in reversed(reached):
        chain.insert(0, float(times[np.argmax(chained * (times < chain[0]))]))
    return float(best_before[-1]), chain[:-1]
