"""Withdrawing a charter, and the withdrawn ones with their Restore buttons."""

import streamlit as st

from chartadate.store.archive.withdrawals import Withdrawal
from chartadate.web.page import Visit, reporting
from chartadate.web.widgets.listing import page_of
from chartadate.web.widgets.text import escape_markdown
from chartadate.workflows.archive import withdrawing
from chartadate.workflows.archive.decisions import LONGEST_NOTE, moment


def offer_withdrawal(visit: Visit, reference: str) -> None:
    with st.popover("Withdraw", icon=":material/visibility_off:"):
        st.write("It leaves the lists, queues, exports and training. You can restore it later.")
        with st.form(f"withdraw-{reference}", border=False):
            note = st.text_input("Why", placeholder="Not a charter", max_chars=LONGEST_NOTE)
            if st.form_submit_button("Withdraw this charter", type="primary"):
                with reporting():
                    withdrawing.withdraw(*visit, [reference], note)
                    st.rerun()


def show_withdrawn(visit: Visit) -> None:
    if withdrawn := withdrawing.withdrawn_charters(*visit):
        with st.expander(f"Withdrawn charters ({len(withdrawn):,})", key="withdrawn"):
            entries = st.container()
            _, shown = page_of(withdrawn, "withdrawn_page")
            with entries:
                for each in shown:
                    show_withdrawal(visit, each)


def show_withdrawal(visit: Visit, withdrawal: Withdrawal) -> None:
    cause = "Its import was undone. People's work on it is kept."
    if withdrawal.withdrawn_at:
        cause = f"Withdrawn by {withdrawal.author}, {moment(withdrawal.withdrawn_at)}"
    lines = [
        f"**{escape_markdown(withdrawal.reference)}**",
        escape_markdown(withdrawal.note),
        f":small[{escape_markdown(cause)}]",
    ]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("  \n".join(filter(None, lines)), width="stretch")
        if st.button("Restore", key=f"restore-{withdrawal.charter_id}"):
            with reporting():
                withdrawing.restore(*visit, [withdrawal.reference])
                st.rerun()
