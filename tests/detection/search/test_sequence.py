from itertools import pairwise, product

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from detection.search.sequence import best_chain

moments = st.lists(st.tuples(st.integers(0, 6), st.floats(0.01, 1)), max_size=4)


@settings(derandomize=True, deadline=None)
@given(st.lists(moments, min_size=2, max_size=3))
def test_the_chain_is_the_best_of_all_in_order(steps):
    chains = [chain for chain in product(*steps) if all(a[0] < b[0] for a, b in pairwise(chain))]
    weakest = [(min(score for _, score in chain), [time for time, _ in chain]) for chain in chains]
    best = max(weakest, default=(0, []))[0]

    score, times = best_chain([tuple(np.array(step).reshape(-1, 2).T) for step in steps])

    assert score == best
    assert (score, times) in (weakest or [(0, [])])
