"""What happens as the portal starts and stops."""

import logging
import os
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import click
import streamlit as st

from chartadate.location import OPEN_BROWSER_VARIABLE
from chartadate.store.collection import Collection
from chartadate.web.server.served import page_url, public_origin, served_collection
from chartadate.workflows.desk.texts import complete_blocks
from chartadate.workflows.people.signing_in import first_archivist_link
from chartadate.workflows.tiles import trim_tiles
from chartadate.workflows.upkeep import start_upkeep

# A save lets go of the interpreter at every query, and each time waits this long to get it back
# from a thread that is drawing a page. Python's own 5 ms would add up to a noticeable delay.
SWITCH_SECONDS = 0.0005


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    _start_log()
    sys.setswitchinterval(SWITCH_SECONDS)
    collection = served_collection()
    complete_blocks(collection)
    threading.Thread(target=trim_tiles, args=[collection], daemon=True).start()
    stop_upkeep = start_upkeep(collection)
    _welcome(collection)
    try:
        yield
    finally:
        stop_upkeep()


def _start_log() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    log = logging.getLogger("chartadate")
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    logging.getLogger("uvicorn.error").setLevel(logging.WARNING)


def _local_origin() -> str:
    address = st.get_option("server.address")
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    return f"http://{f'[{host}]' if ':' in host else host}:{st.get_option('server.port')}"


def _welcome(collection: Collection) -> None:
    origin = public_origin() or _local_origin()
    address = origin + page_url("home")
    click.echo(f"\n  chartadate is running at {click.style(address, bold=True)}")
    click.echo(f"  The collection is in {collection.folder}. Press Ctrl+C to stop.\n")
    if token := first_archivist_link(collection):
        address = origin + page_url("sign_in", link=token)
        click.echo("  Open this link to become its archivist. It works once:")
        click.echo(f"  {click.style(address, bold=True)}\n")
    if os.environ.get(OPEN_BROWSER_VARIABLE):
        # In a thread, since a browser in the terminal would not return until it was closed.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
