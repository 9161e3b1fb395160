"""Items in lists of bounded length or size. Python 3.11 lacks `itertools.batched`."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")


def batches(items: Iterable[Item], size: int = 500) -> Iterator[list[Item]]:
    """Lists of up to `size`. The default is well under any database's limit on the values in one query."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def batches_by_size(items: Iterable[Item], size: Callable[[Item], float], limit: float) -> Iterator[list[Item]]:
    """Lists whose sizes add up to `limit` at most. A larger item comes alone."""
    group: list[Item] = []
    total = 0.0
    for item in items:
        if group and total + size(item) > limit:
            yield group
            group, total = [], 0
        group.append(item)
        total += size(item)
    if group:
        yield group
