"""The portal. Start it with `chartadate serve` or `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from chartadate.web.frame import show_failure, show_portal
from chartadate.web.guard import Guard
from chartadate.web.routes import all_routes
from chartadate.web.server import lifespan


def main() -> None:
    # Streamlit looks for pages/ and .streamlit/ beside the file that defines this function.
    show_portal()


app = st.App(
    main,
    routes=all_routes(),
    middleware=[Middleware(Guard)],
    lifespan=lifespan,
    on_script_error=show_failure,
)
