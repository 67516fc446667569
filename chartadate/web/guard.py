"""The checks that every request passes before Streamlit or a route sees it."""

import logging
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from chartadate.web.built_in import own_answer
from chartadate.web.urls import public_origin


def _start_up_script() -> str:
    """The hash by which the policy below admits the one script written into Streamlit's page."""
    page = (files("streamlit") / "static" / "index.html").read_text("utf-8")
    script = page.partition("<script>")[2].partition("</script>")[0]
    return f"'sha256-{b64encode(sha256(script.encode()).digest()).decode()}'"


# Whatever finds its way into a page, the browser neither runs it nor fetches from another host.
# Streamlit loads components as blobs, and Plotly's WebGL plots compile their shaders with eval.
CONTENT_POLICY = (
    "default-src 'self' blob: data:; style-src 'self' 'unsafe-inline'; "
    f"script-src 'self' blob: 'unsafe-eval' {_start_up_script()}; "
    "object-src 'none'; base-uri 'self'; form-action 'self'; frame-ancestors 'self'"
)
USUAL_HEADERS = {
    "cache-control": "no-cache",
    "content-security-policy": CONTENT_POLICY,
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}

log = logging.getLogger(__name__)


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
            return

        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in USUAL_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        answer = self.app
        if reason := _refusal(scope):
            log.warning("Refused %r: %s", scope["path"][:200], reason)
            answer = PlainTextResponse(reason, 403) if scope["type"] == "http" else WebSocketClose()
        elif scope["type"] == "http":
            answer = await own_answer(Request(scope)) or answer
        await answer(scope, receive, send_safely)


def _refusal(scope: Scope) -> str:
    headers = Headers(scope=scope)
    host = headers.get("host", "").lower()
    if _host_name(host) not in st.get_option("server.allowedHosts"):
        return (
            f"This portal does not answer to the name {host[:100]!r}. "
            "Its operator can allow it with 'chartadate serve --public-url'."
        )
    if scope.get("method") in ("GET", "HEAD"):
        return ""
    # Browsers name the origin of every POST and websocket, and other sites cannot forge it.
    origin = headers.get("origin")
    if origin is not None and origin.lower() not in _own_origins(host):
        return f"The request came from another site, {origin[:100]!r}."
    return ""


def _own_origins(host: str) -> set[str]:
    public = public_origin()
    if public and _host_name(host) == urlsplit(public).hostname:
        return {public}
    # A proxy may have put its own way to us in place of the public host.
    return {f"http://{host}", f"https://{host}", public} - {""}


def _host_name(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None
