import streamlit as st

from chartadate.access.credentials import SHORTEST_PASSWORD
from chartadate.access.roles import Role
from chartadate.web.page import enter, go_to, reporting, session_token
from chartadate.web.widgets.text import escape_markdown, written_day
from chartadate.workflows.people import own_account

collection, actor = visit = enter(Role.VOLUNTEER)
account = own_account.own_account(collection, actor)

with st.container(width=680):
    st.title("My account")
    st.write(f"You joined as {escape_markdown(account.name)} on {written_day(account.created_at)}.")
    st.toggle(
        "Credit me in exports, which may be published",
        account.credited,
        on_change=lambda: own_account.set_credited(collection, actor, not account.credited),
    )
    st.toggle(
        "Show my name on the leaderboard",
        account.on_leaderboard,
        on_change=lambda: own_account.set_on_leaderboard(
            collection, actor, not account.on_leaderboard
        ),
    )

    st.header("Password")
    with st.form("password", clear_on_submit=True, border=False):
        present = st.text_input(
            "Present password", type="password", autocomplete="current-password"
        )
        new = st.text_input(
            f"New password (at least {SHORTEST_PASSWORD} characters)",
            type="password",
            autocomplete="new-password",
        )
        if st.form_submit_button("Change my password"):
            with reporting():
                own_account.change_password(collection, actor, present, new, session_token())
                st.success("Your password is changed, and your other devices are signed out.")

    st.header("My data")
    st.write("Your account's details and every transcription, draft, guess and flag, in one file.")
    st.download_button(
        "Download my data",
        lambda: own_account.personal_data(collection, actor),
        file_name="my-chartadate-data.json",
        mime="application/json",
        icon=":material/download:",
        on_click="ignore",
    )

    st.header("Leaving")
    st.write(
        "Deleting your account removes your name, password and drafts for good. "
        "What you submitted stays in the collection, without your name."
    )
    with st.expander("Delete my account"), st.form("delete", border=False, enter_to_submit=False):
        password = st.text_input(
            "Your password, to be sure", type="password", autocomplete="current-password"
        )
        if st.form_submit_button("Delete my account for good", type="primary"):
            with reporting():
                own_account.delete_account(collection, actor, password)
                st.session_state.clear()
                st.session_state["farewell"] = True
                go_to("home")
