"""Stretches of time that run into each other."""

from collections.abc import Callable, Iterable
from typing import TypeVar

Item = TypeVar("Item")
Time = TypeVar("Time", int, float)


def joined(
    items: Iterable[Item], span: Callable[[Item], tuple[Time, Time]], gap: float = 0
) -> list[tuple[Time, Time, list[Item]]]:
    """The start, end and items of each run of spans that are no more than `gap` apart, in order of time."""
    runs: list[tuple[Time, Time, list[Item]]] = []
    for item in sorted(items, key=lambda item: span(item)[0]):
        start, end = span(item)
        members: list[Item] = []
        if runs and start - runs[-1][1] <= gap:
            start, reached, members = runs.pop()
            end = max(end, reached)
        members.append(item)
        runs.append((start, end, members))
    return runs


def covered_seconds(spans: Iterable[tuple[float, float]]) -> float:
    """How long it takes to watch them all."""
    return sum(end - start for start, end, _ in joined(spans, lambda span: span))
