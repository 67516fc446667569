"""The portal. Start it with `chartadate serve` or `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from chartadate.web.frame import show_failure, show_portal
from chartadate.web.server.guard import Guard
from chartadate.web.server.lifespan import lifespan
from chartadate.web.server.routes import all_routes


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
