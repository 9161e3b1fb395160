from concurrent.futures import ThreadPoolExecutor
from time import sleep

import pytest

from indexer import threads
from indexer.threads import Lane, share_of_cores, under_way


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


def test_cores_are_shared_out_by_the_work_that_remains(monkeypatch):
    monkeypatch.setattr(threads, "CORES", 8)
    with under_way(lambda: 100):
        with under_way(lambda: 100):
            assert share_of_cores(100) == 4
        with under_way(lambda: 1):
            assert (share_of_cores(100), share_of_cores(1)) == (8, 1)
        assert share_of_cores(100) == 8
