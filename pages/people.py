from urllib.parse import urlsplit

import streamlit as st

from chartadate.access.roles import Role
from chartadate.location import LOOPBACK
from chartadate.store.people.accounts import Account
from chartadate.web.page import enter, reporting, shareable_url
from chartadate.web.views.public_columns import show_public_columns
from chartadate.web.widgets.text import escape_markdown, written_day
from chartadate.workflows.overview import overview
from chartadate.workflows.people import managing

SHOWN = 25

collection, actor = visit = enter(Role.ARCHIVIST)
facts, everyone = overview(collection), managing.everyone(*visit)
published, invitation_only = facts.published, facts.invitation_only


def show_link(token: str, explanation: str) -> None:
    st.success(f"{explanation} Copy it now: it is not shown again.")
    address = shareable_url("sign_in", link=token)
    st.code(address, language=None, wrap_lines=True)
    if urlsplit(address).hostname in LOOPBACK:
        st.caption(
            "This address works only on the computer that runs the portal. "
            "The deployment guide says how to open the portal to other people."
        )


def show_access() -> None:
    st.toggle(
        "Publish the collection",
        published,
        on_change=managing.set_published,
        args=(collection, actor, not published),
    )
    st.caption(
        "Anyone who can reach the portal sees the charters, their dates and the results. "
        "Volunteers could then look a date up before they guess."
        if published
        else "Only archivists see catalogue dates and results. Visitors see no charters."
    )
    show_public_columns(visit)
    st.toggle(
        "Joining is by invitation only",
        invitation_only,
        on_change=managing.set_invitation_only,
        args=(collection, actor, not invitation_only),
    )
    st.caption(
        "New volunteers need a link from you."
        if invitation_only
        else "Anyone who can reach the portal can join, and then sees the charters at the desk."
    )


def show_invitations() -> None:
    with st.form("invite", border=False):
        with st.container(horizontal=True):
            note = st.text_input(
                "Who it is for (a note for you)",
                max_chars=managing.LONGEST_NOTE,
                placeholder="Tuesday reading group",
            )
            role = st.selectbox(
                "They join as",
                [Role.VOLUNTEER, Role.ARCHIVIST],
                format_func=lambda role: role.name.capitalize(),
                width=150,
            )
            uses = st.number_input("How many people", 1, managing.MOST_USES, 1, width=150)
        wanted = st.form_submit_button("Make an invitation link")
    if wanted:
        with reporting():
            token = managing.invite(collection, actor, role, uses, note)
            show_link(token, f"This link works for {managing.INVITATION_DAYS} days.")
    for link in managing.invitations(*visit):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(
                f"{escape_markdown(link.note) or 'An invitation'}: for {link.uses_left} more "
                f"{link.role.name.lower()}{'s' * (link.uses_left > 1)}, "
                f"until {written_day(link.expires_at)}",
                width="stretch",
            )
            st.button(
                "Withdraw",
                key=f"withdraw-{link.id}",
                on_click=managing.withdraw_invitation,
                args=(collection, actor, link.id),
            )


def introduction(person: Account) -> str:
    if not person.deleted:
        return f"Joined on {written_day(person.created_at)}. Blocking signs them out and"
    versions, guesses, flags, last = managing.work_done(*visit, person.id)
    return (
        f"Their work stays. Texts and reviews: {versions:,}; guesses: {guesses:,}; "
        f"flags: {flags:,}; the last on {written_day(last)}. Blocking"
    )


def show_person(person: Account) -> None:
    name = escape_markdown(person.name)
    standing = person.standing + ", blocked" * person.blocked
    you = " (you)" * (person.id == actor.account_id)
    with st.expander(f"{name}{you} · {standing}", key=f"person-{person.id}"), reporting():
        st.caption(
            f"{introduction(person)} takes their transcriptions and guesses out of the texts and "
            "estimates. It can be undone."
        )
        promote = person.role is Role.VOLUNTEER
        with st.container(horizontal=True):
            reset = not person.deleted and st.button("Reset password", key=f"reset-{person.id}")
            change = not person.deleted and st.button(
                "Make archivist" if promote else "Make volunteer", key=f"role-{person.id}-{promote}"
            )
            block = st.button(
                "Unblock" if person.blocked else "Block", key=f"block-{person.id}-{person.blocked}"
            )
        if reset:
            token = managing.make_reset_link(collection, actor, person.id)
            show_link(
                token, f"Give {name} this link. It works once, for {managing.RESET_DAYS} days."
            )
        if change:
            role = Role.ARCHIVIST if promote else Role.VOLUNTEER
            managing.set_role(collection, actor, person.id, role)
            st.rerun()
        if block:
            with st.spinner("Bringing texts and estimates up to date"):
                managing.set_blocked(collection, actor, person.id, not person.blocked)
            st.rerun()


with st.container(width=820):
    st.title("People")
    st.header("Who can come in")
    with st.container(gap="xsmall"):
        show_access()
    st.header("Invitations")
    show_invitations()
    st.header(f"Accounts ({len(everyone):,})")
    sought = st.text_input("Find a name").strip().casefold() if len(everyone) > 8 else ""
    found = [person for person in everyone if sought in person.name.casefold()]
    found.sort(key=lambda person: (person.deleted, -person.role, -person.id))
    for person in found[:SHOWN]:
        show_person(person)
    if len(found) > SHOWN:
        st.caption(
            f"Archivists and the newest are shown. Type a name to find any of {len(found):,}."
        )
    elif not found:
        st.caption("Nobody has that name.")
