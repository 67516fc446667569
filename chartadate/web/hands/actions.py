"""Writes made from a button or a choice, with a refusal shown as a passing message."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from chartadate.crowd.roles import Role
from chartadate.errors import ChartadateError
from chartadate.web.page import Visit, enter
from chartadate.web.text import escape_markdown


def may_edit(visit: Visit) -> bool:
    return visit.actor.role is Role.ARCHIVIST


def attempt(workflow: Callable[..., Any], *arguments: Any) -> bool:
    """Call `workflow(collection, actor, *arguments)`, and say whether it succeeded."""
    visit = enter(Role.VISITOR)
    try:
        workflow(visit.collection, visit.actor, *arguments)
    except ChartadateError as error:
        st.toast(escape_markdown(str(error)), icon=":material/error:", duration="long")
        return False
    return True


def act(workflow: Callable[..., Any], *arguments: Any) -> None:
    """The same, as a widget's callback."""
    attempt(workflow, *arguments)
