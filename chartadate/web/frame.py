"""What surrounds every page: the navigation, the style and the practice notice."""

import sqlite3
from dataclasses import dataclass

import streamlit as st

from chartadate.access.rate_limits import RateLimit
from chartadate.access.roles import Role
from chartadate.errors import ChartadateError
from chartadate.store.failures import is_disk_full
from chartadate.web.page import Visit, enter, page_file, show_error
from chartadate.web.server.served import static_url
from chartadate.web.widgets.components import asset, notice_sign_in, show_sign_out
from chartadate.web.widgets.text import escape_markdown
from chartadate.workflows.overview import overview
from chartadate.workflows.permissions import RESULTS, Access, role_needed


@dataclass(frozen=True)
class MenuItem:
    name: str
    title: str
    icon: str
    access: Access
    listed: bool = True


SECTIONS = {
    "": [
        MenuItem("home", "Home", "home", Role.VISITOR),
        MenuItem("sign_in", "Sign in", "login", Role.VISITOR),
        MenuItem("account", "My account", "account_circle", Role.VOLUNTEER),
    ],
    "Desk": [
        MenuItem("transcribe", "Transcribe", "history_edu", Role.VOLUNTEER),
        MenuItem("quick_guess", "Quick guess", "hourglass_empty", Role.VOLUNTEER),
        MenuItem("review", "Review", "rate_review", Role.VOLUNTEER),
        MenuItem("my_work", "My work", "inventory_2", Role.VOLUNTEER),
    ],
    "Dates": [
        MenuItem("collection", "Collection", "library_books", RESULTS),
        MenuItem("charter", "Charter", "description", RESULTS, listed=False),
        MenuItem("outliers", "Outliers", "flag", Role.ARCHIVIST),
        MenuItem("date_document", "Date a document", "event", Role.VOLUNTEER),
        MenuItem("model", "Model", "monitoring", RESULTS),
    ],
    "Hands": [
        MenuItem("compare", "Compare hands", "compare", RESULTS),
        MenuItem("clusters", "Clusters", "bubble_chart", RESULTS),
        MenuItem("letterforms", "Letter-forms", "text_fields", RESULTS),
    ],
    "Manage": [
        MenuItem("import_charters", "Import", "upload", Role.ARCHIVIST),
        MenuItem("export", "Export", "download", Role.ARCHIVIST),
        MenuItem("people", "People", "group", Role.ARCHIVIST),
        MenuItem("versions", "Versions", "history", Role.ARCHIVIST),
        MenuItem("desk_settings", "Desk settings", "tune", Role.ARCHIVIST),
    ],
}
MENU_ITEMS = {item.name: item for items in SECTIONS.values() for item in items}

# Enough for a roomful of visitors behind one address.
_pages_drawn = RateLimit("requests", 900, 60)


def show_portal() -> None:
    visit = enter(Role.VISITOR)
    _pages_drawn.take(visit.actor.account_id or st.context.ip_address)
    facts, role = overview(visit.collection), visit.actor.role
    needed = {name: role_needed(item.access, facts.published) for name, item in MENU_ITEMS.items()}
    listed = {name for name, item in MENU_ITEMS.items() if item.listed and role >= needed[name]}
    if role is not Role.VISITOR:
        listed.remove("sign_in")
    # Unlisted pages stay registered, so that a link to one explains itself.
    sections = {
        section: [_page(item, item.name in listed) for item in items]
        for section, items in SECTIONS.items()
    }
    # The tab's icon comes first, or the browser would fetch the page's icon from Google.
    st.set_page_config(page_icon=asset("seal.svg"), layout="wide", initial_sidebar_state=230)
    page = st.navigation(sections, expanded=True)
    st.set_page_config(page_title=f"{page.title} · chartadate")
    st.logo(asset("seal.svg"), size="large")
    st.html(f"<style>{asset('portal.css').replace('ASSETS/', static_url(''))}</style>")
    _show_who(visit)
    # The slot is always there, so that a page keeps its place when the notice comes or goes.
    notice = st.empty()
    if facts.practice:
        notice.html(
            '<p class="practice-notice" role="note"><strong>Practice set.</strong> These charters '
            "are generated, not historical. They leave when a real charter is imported.</p>"
        )
    enter(MENU_ITEMS[page.url_path or "home"].access)
    page.run()


def _page(item: MenuItem, listed: bool) -> st.Page:
    return st.Page(
        page_file(item.name),
        title=item.title,
        icon=f":material/{item.icon}:",
        default=item.name == "home",
        visibility="visible" if listed else "hidden",
    )


def _show_who(visit: Visit) -> None:
    if visit.actor.role is not Role.VISITOR:
        with st.sidebar.container(gap=None):
            st.caption(f"{escape_markdown(visit.actor.name)}, {visit.actor.role.name.lower()}")
            show_sign_out()
    # Pages know the cookie as it was when the tab connected, which only the first can rely on.
    elif drawn := st.session_state.get("pages_drawn", 0):
        with st.sidebar:
            notice_sign_in(drawn)
    st.session_state["pages_drawn"] = st.session_state.get("pages_drawn", 0) + 1


def show_failure(error: Exception) -> bool:
    """Stand in for a traceback. Streamlit has already written that to the log."""
    if is_disk_full(error):
        st.error("The server's disk is full. What was saved before is safe.")
    elif isinstance(error, ChartadateError):
        show_error(error)
    elif isinstance(error, sqlite3.OperationalError | OSError):
        st.error("The server could not read or write the collection.")
    else:
        st.error("Something went wrong on this page. Please reload it, or tell the archivist.")
    return True
