"""The ticks that make the catalogue's other columns public."""

import streamlit as st

from chartadate.web.page import Visit, act
from chartadate.web.widgets.text import escape_markdown
from chartadate.workflows.archive.search import other_columns, set_column_public


def show_public_columns(visit: Visit) -> None:
    label = "Other catalogue columns are private until you tick them"
    # Finding them means reading every charter, so that waits until somebody looks.
    box = st.expander(label, key="public-columns", on_change="rerun")
    if not box.open:
        return
    columns = other_columns(*visit)
    box.caption(
        "Once the collection is published, anyone can see and search ids, dates, texts, places, "
        "languages, hands and groups. "
        + ("Tick what else they may." if columns else "Your catalogues have no other columns.")
    )
    ticks = box.container(horizontal=True)
    for name, public in columns.items():
        ticks.checkbox(
            escape_markdown(name),
            public,
            key=f"public-column-{name}-{public}",
            on_change=act,
            args=(set_column_public, name, not public),
        )
