import streamlit as st

from chartadate.crowd.roles import Role
from chartadate.web.page import enter

visit = enter(Role.VISITOR)
st.title("When was this charter written?")
