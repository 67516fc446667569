"""Signing in. These are routes because only an HTTP response can set an HttpOnly cookie."""

from starlette.responses import JSONResponse, Response

from chartadate.access.roles import Role
from chartadate.store.people.tokens import DAY
from chartadate.web.server.routing import Call, route
from chartadate.web.server.served import cookie_name, url
from chartadate.workflows.people import signing_in

# The longest that browsers allow. The server ends a session sooner, once it lies idle.
COOKIE_DAYS = 400
LARGEST_FORM = 4_000


def _end_session(call: Call) -> None:
    if token := call.request.cookies.get(cookie_name(call.collection)):
        signing_in.sign_out(call.collection, token)


def _signed_in(call: Call, token: str) -> Response:
    _end_session(call)
    # The origin shows HTTPS even behind a proxy that does not say so.
    origin = call.request.headers.get("origin", "")
    response = JSONResponse({})
    response.set_cookie(
        cookie_name(call.collection),
        token,
        max_age=COOKIE_DAYS * DAY,
        path=url(""),
        secure=origin.startswith("https:") or call.request.url.scheme == "https",
        httponly=True,
        samesite="lax",
    )
    return response


@route("/api/sign-in", Role.VISITOR, "POST", largest_body=LARGEST_FORM)
def sign_in(call: Call) -> Response:
    name, password = call.field("name", str), call.field("password", str)
    return _signed_in(call, signing_in.sign_in(call.collection, name, password, call.address))


@route("/api/sign-up", Role.VISITOR, "POST", largest_body=LARGEST_FORM)
def sign_up(call: Call) -> Response:
    name, password = call.field("name", str), call.field("password", str)
    link = call.optional("link", str) or ""
    credited = bool(call.optional("credited", bool))
    token = signing_in.sign_up(call.collection, name, password, call.address, link, credited)
    return _signed_in(call, token)


@route("/api/sign-out", Role.VISITOR, "POST", largest_body=LARGEST_FORM)
def sign_out(call: Call) -> None:
    _end_session(call)


@route("/api/signed-in", Role.VISITOR, "POST", largest_body=LARGEST_FORM)
def is_signed_in(call: Call) -> bool:
    return call.actor.role is not Role.VISITOR


@route("/api/reset", Role.VISITOR, "POST", largest_body=LARGEST_FORM)
def reset_password(call: Call) -> Response:
    link, password = call.field("link", str), call.field("password", str)
    return _signed_in(call, signing_in.reset_password(call.collection, link, password))
