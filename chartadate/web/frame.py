"""What surrounds every page: the navigation, the style and the practice notice."""

import sqlite3
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import streamlit as st

from chartadate.crowd.limits import RateLimit
from chartadate.crowd.roles import Role
from chartadate.errors import ChartadateError
from chartadate.store.charters import is_practice
from chartadate.web.page import Visit, enter, page_file, session_token, show_error
from chartadate.web.text import escape_markdown
from chartadate.web.urls import static_url
from chartadate.workflows.permissions import RESULTS, Access, role_needed
from chartadate.workflows.signing_in import sign_out

STATIC = Path(__file__).parent / "static"


@dataclass(frozen=True)
class Entry:
    name: str
    title: str
    icon: str
    access: Access
    listed: bool = True


SECTIONS = {
    "": [
        Entry("home", "Home", "home", Role.VISITOR),
        Entry("sign_in", "Sign in", "login", Role.VISITOR),
        Entry("account", "My account", "account_circle", Role.VOLUNTEER),
    ],
    "Desk": [
        Entry("transcribe", "Transcribe", "history_edu", Role.VOLUNTEER),
        Entry("quick_guess", "Quick guess", "hourglass_empty", Role.VOLUNTEER),
        Entry("review", "Review", "rate_review", Role.VOLUNTEER),
        Entry("my_work", "My work", "inventory_2", Role.VOLUNTEER),
    ],
    "Dates": [
        Entry("collection", "Collection", "library_books", RESULTS),
        Entry("charter", "Charter", "description", RESULTS, listed=False),
        Entry("outliers", "Outliers", "flag", Role.ARCHIVIST),
        Entry("date_document", "Date a document", "event", Role.VOLUNTEER),
        Entry("model", "Model", "monitoring", RESULTS),
    ],
    "Hands": [
        Entry("compare", "Compare hands", "compare", RESULTS),
        Entry("clusters", "Clusters", "bubble_chart", RESULTS),
        Entry("letterforms", "Letter-forms", "text_fields", RESULTS),
    ],
    "Manage": [
        Entry("import_charters", "Import", "upload", Role.ARCHIVIST),
        Entry("export", "Export", "download", Role.ARCHIVIST),
        Entry("people", "People", "group", Role.ARCHIVIST),
        Entry("versions", "Versions", "history", Role.ARCHIVIST),
        Entry("desk_settings", "Desk settings", "tune", Role.ARCHIVIST),
    ],
}
ENTRIES = {entry.name: entry for entries in SECTIONS.values() for entry in entries}

# Enough for a roomful of visitors behind one address.
_pages_drawn = RateLimit("requests", 900, 60)


def show_portal() -> None:
    visit = enter(Role.VISITOR)
    _pages_drawn.take(visit.actor.account_id or st.context.ip_address)
    with visit.collection.reading() as db:
        listed = {
            name
            for name, entry in ENTRIES.items()
            if entry.listed and visit.actor.role >= role_needed(db, entry.access)
        }
        practice = is_practice(db)
    if visit.actor.role is not Role.VISITOR:
        listed.remove("sign_in")
    # Unlisted pages stay registered, so that a link to one explains itself.
    sections = {
        section: [_page(entry, entry.name in listed) for entry in entries]
        for section, entries in SECTIONS.items()
    }
    # The tab's icon comes first, or the browser would fetch the page's icon from Google.
    st.set_page_config(page_icon=_asset("seal.svg"), layout="wide", initial_sidebar_state=230)
    page = st.navigation(sections, expanded=True)
    st.set_page_config(page_title=f"{page.title} · chartadate")
    st.logo(_asset("seal.svg"), size="large")
    st.html(f"<style>{_asset('portal.css').replace('ASSETS/', static_url(''))}</style>")
    _show_who(visit)
    # The slot is always there, so that a page keeps its place when the notice comes or goes.
    notice = st.empty()
    if practice:
        notice.html(
            '<p class="practice-notice" role="note"><strong>Practice set.</strong> These charters '
            "are generated, not historical. They leave when a real charter is imported.</p>"
        )
    enter(ENTRIES[page.url_path or "home"].access)
    page.run()


def _page(entry: Entry, listed: bool) -> st.Page:
    return st.Page(
        page_file(entry.name),
        title=entry.title,
        icon=f":material/{entry.icon}:",
        default=entry.name == "home",
        visibility="visible" if listed else "hidden",
    )


@cache
def _asset(name: str) -> str:
    return (STATIC / name).read_text("utf-8")


def _show_who(visit: Visit) -> None:
    if visit.actor.role is Role.VISITOR:
        return
    with st.sidebar.container(gap=None):
        st.caption(f"{escape_markdown(visit.actor.name)}, {visit.actor.role.name.lower()}")
        if st.button("Sign out", icon=":material/logout:", type="tertiary"):
            sign_out(visit.collection, session_token())
            st.session_state.clear()
            st.switch_page(page_file("home"))


def show_failure(error: Exception) -> bool:
    """Stand in for a traceback. Streamlit has already written that to the log."""
    if isinstance(error, ChartadateError):
        show_error(error)
    elif isinstance(error, sqlite3.OperationalError | OSError):
        st.error("The server could not read or write the collection. Its disk may be full.")
    else:
        st.error("Something went wrong on this page. Please reload it, or tell the archivist.")
    return True
