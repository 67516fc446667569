"""What the desk asks of the server. None of it reruns a page."""

import logging
from collections.abc import Callable
from enum import StrEnum
from typing import Any, TypeVar

from anyio import CapacityLimiter, to_thread
from starlette.background import BackgroundTask
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from chartadate.crowd.roles import Role
from chartadate.dates.ranges import YearRange
from chartadate.errors import ChartadateError
from chartadate.store.tasks import Work
from chartadate.web.desk_messages import Message, answer_message, desk_message, review_message
from chartadate.web.routing import Call, route
from chartadate.workflows import answers, drafts, queue, reviewing, transcribing
from chartadate.workflows.drafts import Edit, Saved
from chartadate.workflows.queue import Lull, Source
from chartadate.workflows.survey import survey_of

LONGEST_WRITER = 64

Choice = TypeVar("Choice", bound=StrEnum)
log = logging.getLogger(__name__)
_one_at_a_time = CapacityLimiter(1)


def _choice(call: Call, name: str, choices: type[Choice], default: Choice) -> Choice:
    try:
        return choices(call.optional(name, str) or default)
    except ValueError:
        raise ChartadateError(f"'{name}' must be one of: {', '.join(choices)}.") from None


def _token(call: Call) -> str:
    return call.field("token", str)


def _edit(call: Call) -> Edit:
    writer = call.field("writer", str)[:LONGEST_WRITER]
    revision, sequence = call.field("revision", int), call.field("sequence", int)
    return Edit(call.field("text", str), revision, writer, sequence)


def _saved(saved: Saved) -> Message:
    return {"revision": saved.revision, "conflict": saved.conflict}


def _desk(call: Call, token: str) -> Message:
    return {"task": desk_message(transcribing.lay_out(call.collection, call.actor, token))}


def _then_date_again(call: Call, message: Message | None = None) -> Response:
    """Answer first: work that is stored must not wait for the model, nor fail with it."""

    async def date_again() -> None:
        work = (call.collection, call.actor, _token(call))
        try:
            await to_thread.run_sync(transcribing.update_estimate, *work, limiter=_one_at_a_time)
        except Exception:
            log.exception("A charter could not be dated again after a volunteer's work.")

    return JSONResponse(message, background=BackgroundTask(date_again))


def next_charter(call: Call) -> Message:
    work = _choice(call, "work", Work, Work.TRANSCRIBE)
    source = _choice(call, "source", Source, Source.QUEUE)
    language = call.optional("language", str) or ""
    task = queue.next_task(call.collection, call.actor, work, language, source)
    message: Message = {"languages": survey_of(call.collection).languages}
    if isinstance(task, Lull):
        skipped = queue.skipped_count(call.collection, call.actor, work)
        return message | {"lull": task.value, "skipped": skipped}
    if work is Work.REVIEW:
        review = reviewing.lay_out_review(call.collection, call.actor, task.token)
        return message | {"task": review_message(review)}
    return message | _desk(call, task.token)


def take_up(call: Call) -> Message:
    task = transcribing.take_up(call.collection, call.actor, _token(call))
    return {"languages": survey_of(call.collection).languages} | _desk(call, task.token)


def guess(call: Call) -> Response:
    """Without years, the guess is left out."""
    if "low" in call.data or "high" in call.data:
        years = YearRange(*sorted((call.field("low", int), call.field("high", int))))
        read_a_date = bool(call.optional("readADate", bool))
        transcribing.make_guess(call.collection, call.actor, _token(call), years, read_a_date)
    else:
        transcribing.leave_out_guess(call.collection, call.actor, _token(call))
    return _then_date_again(call, _desk(call, _token(call)))


def save(call: Call) -> Message:
    return _saved(drafts.save_draft(call.collection, call.actor, _token(call), _edit(call)))


def submit(call: Call) -> Response:
    saved = transcribing.submit(call.collection, call.actor, _token(call), _edit(call))
    return _then_date_again(call, _saved(saved))


def result(call: Call) -> Message:
    return answer_message(answers.show_answer(call.collection, call.actor, _token(call)))


def earlier(call: Call) -> list[Message]:
    texts = drafts.earlier_texts(call.collection, call.actor, _token(call))
    return [{"time": at, "what": what, "text": text} for at, what, text in texts]


def lease(call: Call) -> None:
    drafts.renew_lease(call.collection, call.actor, _token(call))


def skip(call: Call) -> None:
    transcribing.skip(call.collection, call.actor, _token(call))


def flag(call: Call) -> None:
    note = call.optional("note", str) or ""
    transcribing.flag_unreadable(call.collection, call.actor, _token(call), note)


def approve(call: Call) -> Response:
    last, note = call.field("lastVersion", int), call.optional("note", str) or ""
    saved = reviewing.approve(call.collection, call.actor, _token(call), _edit(call), last, note)
    return _then_date_again(call, _saved(saved))


def return_submission(call: Call) -> Response:
    version, last = call.field("version", int), call.field("lastVersion", int)
    note = call.field("note", str)
    reviewing.return_submission(call.collection, call.actor, _token(call), version, last, note)
    return _then_date_again(call)


def _route(name: str, handler: Callable[[Call], Any], calls_a_minute: int) -> Route:
    return route(
        f"/api/desk/{name}", Role.VOLUNTEER, handler, ["POST"], calls_a_minute=calls_a_minute
    )


ROUTES = [
    _route("next", next_charter, 120),
    _route("take-up", take_up, 60),
    _route("guess", guess, 60),
    _route("save", save, 300),
    _route("submit", submit, 30),
    _route("result", result, 60),
    _route("earlier", earlier, 60),
    _route("lease", lease, 60),
    _route("skip", skip, 120),
    _route("flag", flag, 20),
    _route("approve", approve, 60),
    _route("return", return_submission, 60),
]
