import streamlit as st

from chartadate.access.roles import Role
from chartadate.store.desk.tasks import Work
from chartadate.web.page import enter, page_link
from chartadate.web.widgets.components import show_desk
from chartadate.workflows.desk.settings import desk_settings

visit = enter(Role.VOLUNTEER)

if visit.actor.role is Role.ARCHIVIST or desk_settings(visit.collection).volunteers_review:
    show_desk(visit, Work.REVIEW)
else:
    st.title("Review")
    st.write("In this collection the archivist reviews the transcriptions.")
    page_link("my_work", "**See what was said of yours →**")
