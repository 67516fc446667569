import streamlit as st

from chartadate.access.roles import Role
from chartadate.store.charters import Page
from chartadate.store.desk.flags import Flag
from chartadate.web.page import enter, page_link, reporting
from chartadate.web.widgets.images import show_image
from chartadate.web.widgets.listing import page_of
from chartadate.web.widgets.text import escape_markdown
from chartadate.workflows.desk import settings as desk
from chartadate.workflows.desk.settings import DeskSettings

collection, actor = visit = enter(Role.ARCHIVIST)


def show_flags(flags: list[Flag], pages: list[Page]) -> None:
    first = flags[0]
    picture, details = st.container(border=True).columns([1, 3])
    if pages:
        with picture:
            show_image(pages[0], "The flagged image", 400)
    with details:
        page_link("charter", f"**{escape_markdown(first.reference)}** →", id=first.reference)
        for flag in flags:
            author = escape_markdown(flag.author) or "A former volunteer"
            st.write(f"{author}: {escape_markdown(flag.note) or '*no reason given*'}")
        st.caption("Withheld from volunteers." if first.withheld else "Still offered to others.")
        with st.container(horizontal=True):
            if not first.upheld and st.button("Withhold it", key=f"uphold-{first.charter_id}"):
                desk.decide_flags(collection, actor, first.charter_id, "upheld")
                st.rerun()
            if st.button("It can be read: offer it", key=f"dismiss-{first.charter_id}"):
                desk.decide_flags(collection, actor, first.charter_id, "dismissed")
                st.rerun()


st.title("Desk settings")
settings = desk.desk_settings(collection)
with st.form("settings", border=False, width=900):
    needed = st.radio(
        "Independent transcriptions that a charter needs",
        range(1, desk.MOST_TRANSCRIPTIONS + 1),
        index=settings.transcriptions_needed - 1,
        horizontal=True,
    )
    st.caption(
        "One covers the collection fastest. With three, a vote on each word removes most slips."
    )
    review = st.toggle("Volunteers may review one another's work", settings.volunteers_review)
    guide = st.text_area(
        "The guide to your conventions, one rule a line",
        settings.guide,
        height=260,
        max_chars=desk.LONGEST_GUIDE,
    )
    st.caption("Volunteers open it from the desk. Empty it to bring the standard guide back.")
    if st.form_submit_button("Save", type="primary"):
        with reporting():
            desk.change_desk_settings(collection, actor, DeskSettings(needed, review, guide))
            st.success("Saved.")

st.header("Flagged images")
flagged = desk.flagged_charters(collection, actor)
st.caption(
    "A charter leaves the queues when two volunteers have flagged it, or when you withhold it."
    if flagged
    else "None. Images that volunteers flag as unreadable will be listed here."
)
for flags, pages in page_of(flagged, "page")[1]:
    show_flags(flags, pages)
