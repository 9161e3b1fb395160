"""Spreads a video's work over the cores, without letting the decoder run far ahead of it."""

import functools
import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import Any, TypeVar

T = TypeVar("T")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


_workloads: set[Callable[[], float]] = set()


@contextmanager
def under_way(remaining: Callable[[], float]) -> Iterator[None]:
    """Counts some work towards `share_of_cores`. `remaining()` says how much of it is left."""
    _workloads.add(remaining)
    try:
        yield
    finally:
        _workloads.discard(remaining)


def share_of_cores(work: float) -> int:
    """Threads for one part of the work under way: every core for a long video among short ones, one each for equals.

    More would gain nothing, and a decoder's threads cost memory and a tenth of its speed.
    """
    total = sum(remaining() for remaining in list(_workloads))
    return max(1, round(CORES * work / max(total, work, 1)))


class cached_property(functools.cached_property[T]):
    """Python 3.11's has one lock for all instances, so threads would take turns even at different objects."""

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        return self if instance is None else vars(instance).setdefault(self.attrname, self.func(instance))


class Lane:
    """Calls that run on an executor. Past `depth` unfinished calls, `submit` waits, which bounds memory."""

    def __init__(self, executor: Executor, depth: int) -> None:
        self.executor, self.depth = executor, depth
        self.pending: deque[Future] = deque()

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future:
        """Also raises what an earlier call raised."""
        while self.pending and (self.pending[0].done() or len(self.pending) >= self.depth):
            self.pending.popleft().result()
        self.pending.append(future := self.executor.submit(function, *arguments))
        return future

    def finish(self, function: Callable[..., T], *arguments: Any) -> T:
        """Waits for every call so far, and then makes a last one."""
        while self.pending:
            self.pending.popleft().result()
        return function(*arguments)

    def cancel(self) -> None:
        for future in self.pending:
            future.cancel()
