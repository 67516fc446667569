"""What every page starts with: who is here, whether they may be, and how they are refused."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, NoReturn
from urllib.parse import urlencode, urlsplit

import streamlit as st

from chartadate.access.roles import Actor, Role
from chartadate.errors import ChartadateError, NotAllowedError
from chartadate.store.collection import Collection
from chartadate.web.server.served import cookie_name, page_url, public_origin, served_collection
from chartadate.web.widgets.text import escape_markdown
from chartadate.workflows.people.signing_in import actor_of
from chartadate.workflows.permissions import RESULTS, Access, admit


class Visit(NamedTuple):
    collection: Collection
    actor: Actor


def session_token() -> str:
    return st.context.cookies.get(cookie_name(served_collection()), "")


def enter(access: Access) -> Visit:
    """The first call of every page and fragment. It stops anyone who lacks `access`."""
    collection = served_collection()
    actor = actor_of(collection, session_token())
    try:
        admit(collection, actor, access)
    except NotAllowedError:
        _turn_away(actor, access)
    return Visit(collection, actor)


def _turn_away(actor: Actor, access: Access) -> NoReturn:
    with st.container(key="turned_away"):
        if access is RESULTS:
            st.title("Not published yet")
            st.write("Dates and results are for archivists until the collection is published.")
        elif access is Role.ARCHIVIST:
            st.title("For archivists")
            st.write("This page is for the archivists who look after the collection.")
        else:
            st.title("Please sign in")
            st.write("This page is for volunteers. Joining takes only a name and a password.")
        if actor.role is Role.VISITOR:
            here = urlsplit(st.context.url or "").path.rpartition("/")[2]
            query = urlencode(st.query_params.to_dict())
            page_link("sign_in", "Sign in or join", next=f"{here}?{query}" if query else here)
        else:
            page_link("transcribe", "Transcribe a charter")
    st.stop()


@contextmanager
def reporting() -> Iterator[None]:
    """Show a ChartadateError as a message, and carry on after the block."""
    try:
        yield
    except ChartadateError as error:
        show_error(error)


def show_error(error: ChartadateError) -> None:
    st.error("  \n".join(escape_markdown(line) for line in str(error).splitlines()))


def page_file(page_name: str) -> str:
    return f"pages/{page_name}.py"


def go_to(page_name: str, **query: object) -> NoReturn:
    st.switch_page(page_file(page_name), query_params=_strings(query))


def page_link(page_name: str, label: str, **query: object) -> None:
    """A link that opens another page without reloading the portal. The label is Markdown."""
    st.page_link(page_file(page_name), label=label, query_params=_strings(query))


def shareable_url(page_name: str, **query: object) -> str:
    """A page's whole address, to pass to someone else."""
    return (public_origin() or st.context.headers.get("origin", "")) + page_url(page_name, **query)


def _strings(query: dict[str, object]) -> dict[str, str]:
    return {name: str(value) for name, value in query.items()}


def may_edit(visit: Visit) -> bool:
    return visit.actor.role is Role.ARCHIVIST


def attempt(workflow: Callable[..., Any], *arguments: Any) -> bool:
    """Call `workflow(collection, actor, *arguments)`, and say whether it succeeded."""
    visit = enter(Role.VISITOR)
    try:
        workflow(*visit, *arguments)
    except ChartadateError as error:
        st.toast(escape_markdown(str(error)), icon=":material/error:", duration="long")
        return False
    return True


def act(workflow: Callable[..., Any], *arguments: Any) -> None:
    """The same, as a widget's callback."""
    attempt(workflow, *arguments)
