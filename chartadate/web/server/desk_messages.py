"""All that the desk's browser code is told. Before the answer, nothing here names a charter."""

from typing import Any

import numpy as np

from chartadate.crowd.consensus import Consensus, word_diff
from chartadate.crowd.versions import VersionKind
from chartadate.store.charters import Page
from chartadate.store.desk.guesses import StoredGuess
from chartadate.store.desk.tasks import Draft, Task
from chartadate.web.server.served import page_url
from chartadate.web.widgets.images import image_url, tile_source
from chartadate.workflows.dating.estimate_rows import Estimate
from chartadate.workflows.dating.remarks import remarks_on
from chartadate.workflows.desk.reviewing import Review
from chartadate.workflows.desk.specimens import DatedSpecimen
from chartadate.workflows.desk.transcribing import Answer, Desk

Message = dict[str, Any]


def _task(task: Task, language: str, pages: list[Page], draft: Draft) -> Message:
    return {
        "token": task.token,
        "language": language,
        "pages": [tile_source(page) for page in pages],
        "draft": draft_message(draft),
    }


def draft_message(draft: Draft) -> Message:
    return {"text": draft.text, "revision": draft.revision, "basis": draft.basis}


def desk_message(desk: Desk) -> Message:
    return _task(desk.task, desk.language, desk.pages, desk.draft) | {
        "step": "guess" if desk.guess_first else "text",
        "guess": _guess(desk.guess),
        "years": desk.years,
        "specimens": [_specimen(specimen) for specimen in desk.specimens],
        "notes": [{"returned": v.kind is VersionKind.RETURNED, "text": v.note} for v in desk.notes],
        "secondReading": desk.second_reading,
    }


def _guess(guess: StoredGuess | None) -> Message | None:
    if guess is None:
        return None
    return {"low": guess.years.low, "high": guess.years.high, "made": guess.made.value}


def _specimen(specimen: DatedSpecimen) -> Message:
    return {
        "date": str(specimen.years),
        "year": specimen.years.middle,
        "image": image_url(specimen.page, 400, specimen.strip),
        "page": tile_source(specimen.page),
    }


def review_message(review: Review) -> Message:
    submissions, draft = review.submissions, review.draft
    outdated = draft.text not in ("", review.proposal.text) and draft.basis != review.basis
    return _task(review.task, review.language, review.pages, draft) | {
        "step": "review",
        "submissions": [{"id": version.id, "text": version.text} for version in submissions],
        "standingText": review.standing_text,
        "pieces": _pieces(review.proposal),
        "missing": review.missing,
        "basis": review.basis,
        "earlierDraft": word_diff(review.proposal.text, draft.text) if outdated else None,
    }


def _pieces(proposal: Consensus) -> list[Message]:
    """The text cut at its disputes, since JavaScript counts characters in another way."""
    pieces: list[Message] = []
    end = 0
    for dispute in proposal.disputes:
        readings = [reading._asdict() for reading in dispute.readings]
        pieces.append({"text": proposal.text[end : dispute.start]})
        pieces.append({"text": proposal.text[dispute.start : dispute.end], "readings": readings})
        end = dispute.end
    return [*pieces, {"text": proposal.text[end:]}]


def answer_message(answer: Answer) -> Message:
    charter, years = answer.charter, answer.charter.years
    return {
        "reference": charter.reference,
        "link": page_url("charter", id=charter.reference) if answer.may_open_charter else None,
        "date": years and {"words": str(years), "low": years.low, "high": years.high},
        "tradition": charter.tradition,
        "guess": _guess(answer.guess),
        "estimate": answer.estimate and _estimate(answer.estimate),
        "noBasis": answer.no_basis,
    }


def _estimate(estimate: Estimate) -> Message | None:
    posterior, years = estimate.posterior, estimate.years
    if not (posterior and years):
        return None
    low, high = posterior.interval(0.99).ends
    return {
        "words": "too uncertain to date" if years.too_uncertain else f"probably {years.likely}",
        "year": "?" if years.too_uncertain else years.year,
        "remarks": remarks_on(estimate),
        "low": low,
        "high": high,
        "firstYear": posterior.first_year,
        "curve": np.round(posterior.mass / posterior.mass.max(), 3).tolist(),
    }
