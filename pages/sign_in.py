import re

import streamlit as st

from chartadate.access.roles import Role
from chartadate.store.people.tokens import Purpose
from chartadate.web.frame import MENU_ITEMS
from chartadate.web.page import enter, page_link, reporting
from chartadate.web.server.served import page_url
from chartadate.web.widgets.components import show_sign_in_form
from chartadate.web.widgets.text import escape_markdown
from chartadate.workflows.overview import overview
from chartadate.workflows.people.signing_in import follow_link, has_archivist

PEN_NAME = "A credit gives your name, and a pen name will do. You can change your mind later."
DOWNLOAD = re.compile(r"exported/(\w+\.\w+)")

visit = enter(Role.VISITOR)
token = st.query_params.get("link", "")
# Only ever one of our own pages, whatever the address says.
next_page, mark, next_query = st.query_params.get("next", "").partition("?")
known = next_page in (*MENU_ITEMS, "report") and next_page != "sign_in"
destination = page_url(next_page) + mark + next_query if known else page_url("home")
# A download leaves the page before it on the screen, so that must not be the form.
if download := DOWNLOAD.fullmatch(next_page):
    destination = page_url("sign_in", next=next_page)

with st.container(horizontal_alignment="center"), st.container(width=440):
    link = account = None
    invitation_only = overview(visit.collection).invitation_only
    if token:
        with reporting():
            link, account = follow_link(visit.collection, token)

    if account:
        st.title("Choose a new password")
        show_sign_in_form("reset", "Save and sign in", destination, token, account.name)
    elif link and link.purpose is Purpose.FIRST:
        st.title("Welcome to chartadate")
        st.write("You are this collection's first archivist. Choose a name and a password.")
        show_sign_in_form("sign-up", "Begin", destination, token)
    elif link:
        st.title("You are invited")
        role = "an archivist" if link.role is Role.ARCHIVIST else "a volunteer"
        st.write(f"Choose a name and a password to join as {role}.")
        show_sign_in_form("sign-up", "Join", destination, token)
        st.caption(PEN_NAME)
        page_link("sign_in", "I already have an account")
    elif visit.actor.role is not Role.VISITOR:
        st.title("You are signed in")
        st.write(f"Welcome back, {escape_markdown(visit.actor.name)}.")
        if download:
            st.link_button(
                f"Download {escape_markdown(download[1])}", page_url(next_page), type="primary"
            )
        page_link("home", "Go to the home page")
    elif "join" in st.query_params and not invitation_only:
        st.title("Join as a volunteer")
        st.write("All it takes is a name and a password. We do not ask for an email address.")
        show_sign_in_form("sign-up", "Join", destination)
        st.caption(PEN_NAME)
        page_link("sign_in", "I already have an account", next=st.query_params.get("next", ""))
    else:
        st.title("Sign in")
        if download or next_page == "report":
            st.write(f"Please sign in to open this {'export' if download else 'report'}.")
        show_sign_in_form("sign-in", "Sign in", destination)
        if invitation_only:
            st.write("New here? Joining is by invitation: please ask the archivist for a link.")
        else:
            label = "New here? **Join as a volunteer**"
            page_link("sign_in", label, join="", next=st.query_params.get("next", ""))
        if has_archivist(visit.collection):
            st.caption("Forgotten your password? An archivist can give you a link to reset it.")
        else:
            st.info(
                "This collection has no archivist yet. If you started the portal, "
                "open the link that it printed in the terminal."
            )
