"""Where the portal answers in place of Streamlit's built-in routes."""

from anyio import to_thread
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response

from chartadate.crowd.limits import RateLimit, TooOftenError
from chartadate.crowd.roles import Role
from chartadate.web.routing import caller
from chartadate.web.urls import url

# Figures about the server, and ways in that the portal does not use.
CLOSED = ("_stcore/metrics", "_stcore/agent/", "auth/", "oauth2callback", "component/")
# Streamlit's "Connection error" dialog would take the keyboard from someone who is typing.
HOST_CONFIG = {"allowedOrigins": [], "metricsUrl": "", "blockErrorDialogs": True}

# Streamlit holds uploads in memory, and would take any number of them from anybody.
VOLUNTEERS_LARGEST_UPLOAD = 101 * 2**20
_megabytes_from_a_volunteer = RateLimit("uploads", 400, 30 * 60)
_megabytes_from_all_volunteers = RateLimit("uploads", 1500, 30 * 60)


async def own_answer(request: Request) -> Response | None:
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
