"""The checks that every request passes before Streamlit or a route sees it."""

import logging
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from urllib.parse import urlsplit

import streamlit as st
from anyio import to_thread
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from chartadate.access.rate_limits import RateLimit, TooOftenError
from chartadate.access.roles import Role
from chartadate.web.server.routing import caller
from chartadate.web.server.served import public_origin, url

# Figures about the server, and ways in that the portal does not use.
CLOSED = ("_stcore/metrics", "_stcore/agent/", "auth/", "oauth2callback", "component/")
# Streamlit's "Connection error" dialog would take the keyboard from someone who is typing.
HOST_CONFIG = {"allowedOrigins": [], "metricsUrl": "", "blockErrorDialogs": True}
# Streamlit holds uploads in memory, and would take any number of them from anybody.
VOLUNTEERS_LARGEST_UPLOAD = 101 * 2**20
_megabytes_from_a_volunteer = RateLimit("uploads", 400, 30 * 60)
_megabytes_from_all_volunteers = RateLimit("uploads", 1500, 30 * 60)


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
            answer = await _own_answer(Request(scope)) or answer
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


async def _own_answer(request: Request) -> Response | None:
    """Where the portal answers in place of Streamlit's built-in routes."""
    path = request.scope["path"].removeprefix(url(""))
    if path.startswith(CLOSED):
        return PlainTextResponse("Not found", 404)
    if path == "_stcore/host-config":
        return JSONResponse(HOST_CONFIG, headers={"cache-control": "no-cache"})
    if request.method == "PUT":
        return await to_thread.run_sync(_refuse_upload, request)
    return None


def _refuse_upload(request: Request) -> Response | None:
    actor = caller(request)
    if actor.role is Role.VISITOR:
        return PlainTextResponse("Please sign in to upload a file.", 401)
    if actor.role is Role.ARCHIVIST:
        return None
    length = request.headers.get("content-length", "")
    if not length.isdecimal() or "transfer-encoding" in request.headers:
        return PlainTextResponse("An upload must state its size.", 411)
    if int(length) > VOLUNTEERS_LARGEST_UPLOAD:
        return PlainTextResponse("A file can be at most 100 MB.", 413)
    megabytes = 1 + int(length) // 2**20
    try:
        _megabytes_from_a_volunteer.take(actor.account_id, megabytes)
        _megabytes_from_all_volunteers.take(None, megabytes)
    except TooOftenError as error:
        return PlainTextResponse(str(error), 429)
    return None
