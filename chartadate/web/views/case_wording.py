"""What the page and the printed report both say about a case."""

from collections.abc import Sequence

import numpy as np

from chartadate.store.charters import Charter
from chartadate.text.words import WORD
from chartadate.workflows.archive.decisions import moment
from chartadate.workflows.dating.cases import Case
from chartadate.workflows.dating.explaining import Pull
from chartadate.workflows.dating.remarks import learned_from, remarks_on

# A stretch of text, its CSS classes, the strength of its colour from 0 to 1, and a hint.
Stretch = tuple[str, str, float, str]


def name_of(case: Case) -> str:
    return case.charter.reference if case.charter and not case.outside else "Your document"


def particulars(charter: Charter) -> str:
    date = f"Dated {charter.date}" if charter.years else "Undated"
    bound = f"known bound: {charter.bound}" if charter.bound else ""
    parts = [date, bound, charter.place, charter.language, charter.tradition]
    return " · ".join(filter(None, parts))


def verdict(case: Case) -> str:
    return str((case.estimate and case.estimate.years) or "No estimate")


def remarks(case: Case) -> list[str]:
    """What a reader must know to weigh the verdict."""
    estimate, said = case.estimate, []
    if estimate is None:
        return ["No model has been trained on this collection yet."]
    no_basis = estimate.prediction.no_basis
    if no_basis and (case.text.strip() or case.images or not estimate.guesses):
        said.append(f"The model gives no year: {no_basis.rstrip('.')}.")
    said += remarks_on(estimate)
    if case.outside and case.charter:
        said.append(
            f"This appears to be the collection's charter {case.charter.reference}, "
            "so the model leaves that charter out."
        )
    return said


def provenance(case: Case) -> str:
    if case.estimate is None:
        return ""
    model = case.estimate.model
    return (
        f"Model {model.id} ({model.recipe} recipe), trained {moment(model.finished_at)} on "
        f"{learned_from(model)}."
        + " This charter's own date is held out."
        * (case.date is not None)
    )


def coloured_stretches(case: Case, pulls: Sequence[Pull], length: int) -> list[Stretch]:
    """The first `length` characters of the text, each word with the colour of its pull."""
    text = case.text[:length]
    marks = {match.span(): ("word", 0.0, "") for match in WORD.finditer(text)} if not pulls else {}
    # A few very strong words would otherwise leave all the others pale.
    full = float(np.quantile([abs(pull.years) for pull in pulls], 0.95)) if pulls else 0
    for pull in pulls:
        way, years = "later" if pull.years > 0 else "earlier", abs(pull.years)
        hint = f"{years:.1f} years {way}" if years >= 0.05 else "Next to no pull"
        marks[pull.start, pull.end] = f"word {way}", round(min(years / (full or 1), 1), 2), hint
    if case.stated and pulls:
        marks[case.stated.start, case.stated.end] = "stated", 0, f"The year {case.stated.year}"

    stretches: list[Stretch] = []
    done = 0
    for (start, end), look in sorted(marks.items()):
        if done <= start and end <= len(text):
            stretches += [(text[done:start], "", 0, ""), (text[start:end], *look)]
            done = end
    return [*stretches, (text[done:] + " …" * (len(case.text) > length), "", 0, "")]
