"""What the lists of charters share: pages of results, and the wait for the search index."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

import streamlit as st

from chartadate.progress import Progress

Item = TypeVar("Item")

ROWS_A_PAGE = 25


def page_of(items: Sequence[Item], key: str) -> tuple[int, Sequence[Item]]:
    """Draw the page numbers. Return the chosen page's items, after the count of those before."""
    pages = math.ceil(len(items) / ROWS_A_PAGE)
    page = st.pagination(pages, key=key, bind="query-params") if pages > 1 else 1
    first = (page - 1) * ROWS_A_PAGE
    return first, items[first : first + ROWS_A_PAGE]


def back_to_first_page(key: str) -> None:
    st.session_state[key] = 1


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


@contextmanager
def indexing() -> Iterator[Progress]:
    """A progress bar that appears only if new texts must be indexed first."""
    slot = st.empty()

    def progress(share: float, step: str) -> None:
        if share:
            slot.progress(share, step)

    try:
        yield progress
    finally:
        slot.empty()
