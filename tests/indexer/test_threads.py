from concurrent.futures import ThreadPoolExecutor
from time import sleep

import pytest

from indexer.threads import Lane


def test_a_lane_never_holds_more_calls_than_its_depth():
    with ThreadPoolExecutor(1) as thread:
        lane, futures = Lane(thread, depth=3), []
        for _ in range(20):
            futures.append(lane.submit(sleep, 0.002))
            assert sum(not future.done() for future in futures) <= 3
        assert lane.finish(lambda: all(future.done() for future in futures))


def test_a_call_that_failed_is_not_passed_over():
    with ThreadPoolExecutor(1) as thread:
        lane = Lane(thread, depth=3)
        lane.submit(divmod, 1, 0)
        with pytest.raises(ZeroDivisionError):
            lane.finish(int)
