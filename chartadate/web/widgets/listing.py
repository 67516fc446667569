"""What lists and tables share: pages of results, a download, and the wait for an index."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import streamlit as st

from chartadate.formats.tables.table import Table, table_bytes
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


def offer_table(label: str, table: Callable[[], Table], name: str, **look: Any) -> None:
    """A button that downloads `name`.csv. The name is unique on the page."""
    look = {"type": "tertiary", "icon": ":material/download:", "on_click": "ignore"} | look
    file, key = f"{name}.csv", f"data-{name}"
    st.download_button(label, lambda: table_bytes(table(), "csv"), file, "text/csv", key, **look)
