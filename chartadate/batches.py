"""Taking many things a batch at a time."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")


def slices(count: int, size: int) -> list[slice]:
    """Batches of the rows of an array."""
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """As `itertools.batched` of Python 3.12."""
    remaining = iter(items)
    return iter(lambda: list(islice(remaining, size)), [])
