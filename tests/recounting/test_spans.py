from hypothesis import given, settings
from hypothesis import strategies as st

from recounting.spans import covered_seconds, joined


def test_spans_within_the_gap_are_one_run():
    spans = [(5, 6), (0, 3), (1, 2), (3, 4)]
    assert joined(spans, tuple) == [(0, 4, [(0, 3), (1, 2), (3, 4)]), (5, 6, [(5, 6)])]
    assert [run[:2] for run in joined(spans, tuple, gap=1)] == [(0, 6)]


@settings(derandomize=True, max_examples=100)
@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 8))))
def test_each_second_counts_once(pairs):
    spans = [(start, start + length) for start, length in pairs]
    assert covered_seconds(spans) == len({second for span in spans for second in range(*span)})
