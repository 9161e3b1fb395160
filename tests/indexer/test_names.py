import pytest

from indexer.names import between


@pytest.mark.parametrize(("start", "end", "shown"), [(65, 68.9, "1:05 1:08"), (0.2, 0.9, "0:00 0:01")])
def test_a_span_never_looks_empty(start, end, shown):
    assert between(start, end).split("\N{EN DASH}") == shown.split()
