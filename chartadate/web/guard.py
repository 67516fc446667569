"""The checks that every request passes before Streamlit or a route sees it."""

import logging
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from chartadate.web.urls import public_origin

# The browser may load nothing from another host, whatever finds its way into a page.
CONTENT_POLICY = (
    "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:; "
    "object-src 'none'; base-uri 'self'; form-action 'self'; frame-ancestors 'self'"
)
SAFETY_HEADERS = {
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
                for name, value in SAFETY_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        answer = self.app
        if reason := _refusal(scope):
            log.warning("Refused %r: %s", scope["path"][:200], reason)
            answer = PlainTextResponse(reason, 403) if scope["type"] == "http" else WebSocketClose()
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
    own = (f"http://{host}", f"https://{host}")
    public = public_origin()
    if public and _host_name(host) == urlsplit(public).hostname:
        own = (public, public)
    if origin is not None and (not origin or origin.lower() not in (*own, public)):
        return f"The request came from another site, {origin[:100]!r}."
    return ""


def _host_name(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None
