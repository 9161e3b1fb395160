"""Spreads a video's work over the cores, without letting the decoder run far ahead of it."""

import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Any, TypeVar

T = TypeVar("T")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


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
