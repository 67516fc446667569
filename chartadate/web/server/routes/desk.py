"""What the desk asks of the server. None of it reruns a page."""

import logging
from collections.abc import Callable
from enum import StrEnum
from typing import TypeVar

from anyio import CapacityLimiter, to_thread
from starlette.background import BackgroundTask
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from chartadate.access.roles import Role
from chartadate.dates.ranges import YearRange
from chartadate.errors import ChartadateError
from chartadate.store.desk.tasks import Work
from chartadate.web.server import desk_messages
from chartadate.web.server.desk_messages import Message
from chartadate.web.server.routing import Call, Handler, route
from chartadate.workflows.desk import drafts, queue, reviewing, transcribing
from chartadate.workflows.desk.drafts import Edit, Saved
from chartadate.workflows.desk.queue import Lull, Offer
from chartadate.workflows.desk.rankings import rankings_of

LONGEST_KEY = 64

Option = TypeVar("Option", bound=StrEnum)
log = logging.getLogger(__name__)
_one_at_a_time = CapacityLimiter(1)


def _route(name: str, calls_a_minute: int) -> Callable[[Handler], Route]:
    return route(f"/api/desk/{name}", Role.VOLUNTEER, "POST", calls_a_minute=calls_a_minute)


def _choice(call: Call, name: str, choices: type[Option], default: Option) -> Option:
    try:
        return choices(call.optional(name, str) or default)
    except ValueError:
        raise ChartadateError(f"'{name}' must be one of: {', '.join(choices)}.") from None


def _token(call: Call) -> str:
    return call.field("token", str)


def _edit(call: Call) -> Edit:
    writer = call.field("writer", str)[:LONGEST_KEY]
    basis = (call.optional("basis", str) or "")[:LONGEST_KEY]
    revision, sequence = call.field("revision", int), call.field("sequence", int)
    return Edit(call.field("text", str), revision, writer, sequence, basis)


def _saved(saved: Saved) -> Message:
    return {"revision": saved.revision, "conflict": saved.conflict}


def _desk(call: Call, token: str) -> Message:
    return {"task": desk_messages.desk_message(transcribing.lay_out(*call.who, token))}


def _review(call: Call, token: str) -> Message:
    return {"task": desk_messages.review_message(reviewing.lay_out_review(*call.who, token))}


def _languages(call: Call) -> Message:
    return {"languages": rankings_of(call.collection).languages}


def _then_date_again(call: Call, message: Message | None = None) -> Response:
    """Answer first: work that is stored must not wait for the model, nor fail with it."""

    async def date_again() -> None:
        work = (*call.who, _token(call))
        try:
            await to_thread.run_sync(transcribing.update_estimate, *work, limiter=_one_at_a_time)
        except Exception:
            log.exception("A charter could not be dated again after a volunteer's work.")

    return JSONResponse(message, background=BackgroundTask(date_again))


@_route("next", 120)
def next_charter(call: Call) -> Message:
    work = _choice(call, "work", Work, Work.TRANSCRIBE)
    source = _choice(call, "source", Offer, Offer.QUEUE)
    language = call.optional("language", str) or ""
    task = queue.next_task(*call.who, work, language, source)
    message = _languages(call)
    if isinstance(task, Lull):
        skipped = queue.skipped_count(*call.who, work)
        return message | {"lull": task.value, "skipped": skipped}
    return message | (_review if work is Work.REVIEW else _desk)(call, task.token)


@_route("take-up", 60)
def take_up(call: Call) -> Message:
    task = transcribing.take_up(*call.who, _token(call))
    return _languages(call) | _desk(call, task.token)


@_route("guess", 60)
def guess(call: Call) -> Response:
    """Without years, the guess is left out."""
    if "low" in call.data or "high" in call.data:
        years = YearRange(*sorted((call.field("low", int), call.field("high", int))))
        read_a_date = bool(call.optional("readADate", bool))
        transcribing.make_guess(*call.who, _token(call), years, read_a_date)
    else:
        transcribing.leave_out_guess(*call.who, _token(call))
    return _then_date_again(call, _desk(call, _token(call)))


@_route("save", 300)
def save(call: Call) -> Message:
    return _saved(drafts.save_draft(*call.who, _token(call), _edit(call)))


@_route("submit", 30)
def submit(call: Call) -> Response:
    saved = transcribing.submit(*call.who, _token(call), _edit(call))
    return _then_date_again(call, _saved(saved))


@_route("result", 60)
def result(call: Call) -> Message:
    return desk_messages.answer_message(transcribing.show_answer(*call.who, _token(call)))


@_route("earlier", 60)
def earlier(call: Call) -> list[Message]:
    texts = drafts.earlier_texts(*call.who, _token(call))
    return [{"time": at, "what": what, "text": text} for at, what, text in texts]


@_route("lease", 60)
def lease(call: Call) -> Message:
    return desk_messages.draft_message(drafts.renew_lease(*call.who, _token(call)))


@_route("skip", 120)
def skip(call: Call) -> None:
    transcribing.skip(*call.who, _token(call))


@_route("flag", 20)
def flag(call: Call) -> None:
    note = call.optional("note", str) or ""
    transcribing.flag_unreadable(*call.who, _token(call), note)


@_route("approve", 60)
def approve(call: Call) -> Response:
    note = call.optional("note", str) or ""
    saved = reviewing.approve(*call.who, _token(call), _edit(call), note)
    return _then_date_again(call, _saved(saved))


@_route("undo", 60)
def undo(call: Call) -> Response:
    reviewing.undo_approval(*call.who, _token(call))
    return _then_date_again(call, _languages(call) | _review(call, _token(call)))


@_route("return", 60)
def return_submission(call: Call) -> Response:
    version, basis = call.field("version", int), call.field("basis", str)
    note = call.field("note", str)
    reviewing.return_submission(*call.who, _token(call), version, basis, note)
    return _then_date_again(call)
