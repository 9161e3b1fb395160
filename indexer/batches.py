"""`itertools.batched`, which Python 3.11 lacks."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")


def batches(items: Iterable[Item], size: int = 500) -> Iterator[list[Item]]:
    """Lists of up to `size`. The default is well under any database's limit on the values in one query."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
