"""Routes beside the pages, each with its role check and its limits.

Browser code writes with
`fetch(url, {method: "POST", headers: {"Content-Type": "application/json"}, body})`.
Another site can neither send that content type nor pass the guard's check of its origin.
A failure is `{"error": words for the user}` with a status of 400 (the request was wrong),
401 (signed out), 403, 404, 413 (too large), 429 (too often), 500 or 503 (worth trying again).
A person who followed a link gets those words as a page instead, or is led through signing in.
"""

import json
import logging
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar, cast

from anyio import CapacityLimiter, to_thread
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from chartadate.access.rate_limits import RateLimit, TooOftenError
from chartadate.access.roles import Actor, Role
from chartadate.errors import ChartadateError, NotAllowedError
from chartadate.store.collection import Collection
from chartadate.store.failures import is_disk_full
from chartadate.web.server.served import cookie_name, page_url, served_collection, url
from chartadate.web.widgets.markup import render
from chartadate.workflows.people.signing_in import actor_of
from chartadate.workflows.permissions import Access, admit
from chartadate.workflows.tiles import LostImageError

LARGEST_BODY = 1_000_000
CALLS_A_MINUTE = 600
THREADS_A_ROUTE = 8

Value = TypeVar("Value")
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Call:
    """A request that has passed its checks."""

    collection: Collection
    actor: Actor
    request: Request
    data: dict[str, Any]  # the JSON object that was posted

    @property
    def who(self) -> tuple[Collection, Actor]:
        return self.collection, self.actor

    @property
    def address(self) -> str:
        return _address(self.request)

    def optional(self, name: str, kind: type[Value]) -> Value | None:
        value: Any = self.data.get(name)
        if value is None:
            return None
        if (isinstance(value, int) and abs(value) >= 2**53) or type(value) is not kind:
            raise ChartadateError(f"The request's '{name}' is not what was expected.")
        if isinstance(value, str):
            # JavaScript can hold half a character, which cannot be stored.
            return cast(Value, value.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
        return value

    def field(self, name: str, kind: type[Value]) -> Value:
        value = self.optional(name, kind)
        if value is None:
            raise ChartadateError(f"The request has no '{name}'.")
        return value


Handler = Callable[[Call], Any]


def route(
    path: str,
    access: Access,
    method: str = "GET",
    *,
    largest_body: int = LARGEST_BODY,
    calls_a_minute: int = CALLS_A_MINUTE,
) -> Callable[[Handler], Route]:
    """Make a route of a handler, which runs in a thread and returns a Response or JSON's data."""
    limit = RateLimit("requests", calls_a_minute, 60)
    # Each route has threads of its own, so that slow images never hold up an autosave.
    threads = CapacityLimiter(THREADS_A_ROUTE)

    def answer(handler: Handler, request: Request, body: bytes) -> Response:
        collection, actor = served_collection(), caller(request)
        try:
            admit(collection, actor, access)
        except NotAllowedError as error:
            raise HTTPException(401 if actor.role is Role.VISITOR else 403, str(error)) from None
        limit.take(actor.account_id or _address(request))
        data = _json_object(body) if request.method == "POST" else {}
        result = handler(Call(collection, actor, request, data))
        response = result if isinstance(result, Response) else JSONResponse(result)
        response.headers.setdefault("cache-control", "no-store")
        return response

    async def endpoint(handler: Handler, request: Request) -> Response:
        try:
            body = await _body(request, largest_body) if request.method == "POST" else b""
            return await to_thread.run_sync(answer, handler, request, body, limiter=threads)
        except Exception as error:
            response = _failure(request, *_explain(request, error))
            response.headers["cache-control"] = "no-store"
            if isinstance(error, TooOftenError):
                response.headers["retry-after"] = str(error.seconds)
            return response

    return lambda handler: Route(url(path), partial(endpoint, handler), methods=[method], name=path)


def caller(request: Request) -> Actor:
    collection = served_collection()
    return actor_of(collection, request.cookies.get(cookie_name(collection), ""))


def _address(request: Request) -> str:
    return request.client.host if request.client else ""


async def _body(request: Request, largest: int) -> bytes:
    if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        raise HTTPException(415, "The request must be sent as application/json.")
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > largest:
            raise HTTPException(413, f"That is too much to send: the limit is {largest:,} bytes.")
    return bytes(body)


def _json_object(body: bytes) -> dict[str, Any]:
    try:
        data = json.loads(body)
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict):
        raise ChartadateError("The request is not a JSON object.")
    return data


def _failure(request: Request, status: int, message: str) -> Response:
    if request.method == "POST" or "text/html" not in request.headers.get("accept", ""):
        return JSONResponse({"error": message}, status)
    if status == 401:
        wanted = f"{request.url.path.removeprefix(url(''))}?{request.url.query}".removesuffix("?")
        return RedirectResponse(page_url("sign_in", next=wanted), 303)
    return HTMLResponse(render("refusal.html", message=message), status)


def _explain(request: Request, error: Exception) -> tuple[int, str]:
    match error:
        case LostImageError():
            return 404, str(error)
        case TooOftenError():
            return 429, str(error)
        case NotAllowedError():
            return 403, str(error)
        case ChartadateError():
            return 400, str(error)
        case HTTPException():
            return error.status_code, error.detail
        case ClientDisconnect():
            return 400, "The request was cut short."
    log.error("%s %r failed", request.method, request.url.path[:200], exc_info=error)
    if is_disk_full(error):
        return 503, "The server's disk is full."
    if isinstance(error, sqlite3.OperationalError | OSError):
        return 503, "The server could not read or write the collection just now."
    return 500, "Something went wrong on the server."
