"""The queue of doubtful charters, each with its reasons in words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, islice
from typing import Any

import numpy as np

from chartadate.access.roles import Actor, Role
from chartadate.dates.ranges import YearEstimate, YearRange
from chartadate.dates.wording import describe_chance
from chartadate.dating.outliers import FIGURES, SOURCES, Doubt, Doubts, Figures, doubts, estimate_by
from chartadate.formats.tables.table import Table
from chartadate.progress import Progress, silent
from chartadate.store.archive.decisions import Decision, settling_decisions
from chartadate.store.charters import Charter, list_charters
from chartadate.store.collection import Collection
from chartadate.store.dating.estimates import figure_rows, usual_width
from chartadate.workflows.archive.decisions import summaries
from chartadate.workflows.dating.cases import Case
from chartadate.workflows.dating.estimate_rows import estimate_row
from chartadate.workflows.dating.estimates import refresh_estimates
from chartadate.workflows.dating.models import required_model
from chartadate.workflows.permissions import admit, note_shown


@dataclass(frozen=True)
class Outlier:
    charter: Charter
    figures: Figures
    doubts: Sequence[Doubt]
    decisions: Sequence[Decision]

    def estimate_by(self, source: str) -> YearEstimate | None:
        return estimate_by(source, self.figures)

    @property
    def stated_year(self) -> int | None:
        return None if math.isnan(year := self.figures["stated_year"]) else int(year)

    @property
    def reasons(self) -> dict[Doubt, str]:
        return {doubt: _reason(doubt, self) for doubt in self.doubts}

    @property
    def doubts_about_date(self) -> list[str]:
        """The reasons that are disagreements, which an estimate's own plot does not make plain."""
        return [_reason(d, self) for d in self.doubts if d not in (Doubt.WIDE, Doubt.UNDATED)]


def outlier_queues(
    collection: Collection, actor: Actor, settled: bool = False
) -> dict[Doubt, list[int]]:
    """The charters under each doubt, the most pressing first; with `settled`, those too."""
    admit(collection, actor, Role.ARCHIVIST)
    figures, found = _doubts(collection, collection.read(figure_rows, FIGURES))
    queues = {}
    for doubt, (applies, pressure) in found.items():
        rows = np.flatnonzero(applies & ((figures.settled == 0) | settled))
        order = np.argsort(-pressure[rows], stable=True)
        queues[doubt] = figures.id[rows[order]].astype(int).tolist()
    return queues


def next_in_queue(
    collection: Collection, actor: Actor, doubt: Doubt, charter_id: int
) -> Charter | None:
    """The next that awaits a decision after this charter, or the first if it has left the queue."""
    everything = outlier_queues(collection, actor, settled=True)[doubt]
    waiting = set(outlier_queues(collection, actor)[doubt]) - {charter_id}
    position = everything.index(charter_id) if charter_id in everything else 0
    following = (key for key in everything[position:] + everything[:position] if key in waiting)
    return next(iter(collection.read(list_charters, islice(following, 1))), None)


def list_outliers(collection: Collection, actor: Actor, ids: Sequence[int]) -> list[Outlier]:
    note_shown(collection, actor, ids)
    found = _outliers(collection, *_doubts(collection, collection.read(figure_rows, FIGURES, ids)))
    return sorted(found, key=lambda outlier: ids.index(outlier.charter.id))


def outlier_of(case: Case) -> Outlier | None:
    """The doubts about a charter of the collection, from the very estimate that is shown."""
    if not (case.charter and case.estimate) or case.outside:
        return None
    years = case.date
    row = estimate_row(case.charter, case.stated and case.stated.year, case.estimate)
    row |= {"year_min": years and years.low, "year_max": years and years.high}
    rows = [(case.charter.id, False, *(row[name] for name in FIGURES))]
    return _outliers(case.collection, *_doubts(case.collection, rows))[0]


def outlier_table(collection: Collection, progress: Progress = silent) -> Table:
    """Every dated charter with an estimate: the queue, the unremarkable, then the settled."""
    required_model(collection)
    refresh_estimates(collection, progress=progress)
    figures, found = _doubts(collection, collection.read(figure_rows, FIGURES))
    (unlikely, suspicion), outliers = found[Doubt.DATE], _outliers(collection, figures, found)
    order = np.lexsort([-suspicion, ~unlikely, figures.settled])
    ranked = (outliers[row] for row in order[np.isfinite(suspicion[order])])
    rows = (
        [
            *(one.charter.reference, rank, one.charter.date, years.year, years.low, years.high),
            *(round(one.figures["surprise"], 2), one.stated_year, one.charter.tradition),
            *(" ".join(one.reasons.values()), "; ".join(summaries(one.charter, one.decisions))),
            *(model.year, model.low, model.high),
        ]
        for rank, one in enumerate(ranked, start=1)
        if (model := one.estimate_by("model_")) and (years := one.estimate_by("") or model)
    )
    columns = ["id", "rank", "date", "estimate", "low90", "high90", "surprise", "stated_year"]
    alone = ["model_estimate", "model_low90", "model_high90"]
    return Table([*columns, "tradition", "reasons", "decisions", *alone], rows)


def ranking_for(collection: Collection, actor: Actor) -> Table:
    """`outlier_table` as a download for one archivist, who has then seen every date."""
    admit(collection, actor, Role.ARCHIVIST)
    rows = collection.read(figure_rows, ["surprise"])
    note_shown(collection, actor, [key for key, _, surprise in rows if surprise is not None])
    return outlier_table(collection)


def _doubts(collection: Collection, rows: Sequence[tuple[Any, ...]]) -> tuple[Figures, Doubts]:
    figures = np.rec.array(np.array(rows, [(name, float) for name in ("id", "settled", *FIGURES)]))
    return figures, doubts(figures, collection.read(usual_width))


def _outliers(collection: Collection, figures: Figures, found: Doubts) -> list[Outlier]:
    ids = figures.id.astype(int).tolist()
    with collection.reading() as db:
        charters, decisions = list_charters(db, ids), settling_decisions(db, ids)
    held = zip(*(applies.tolist() for applies, _ in found.values()), strict=True)
    return [
        Outlier(charter, own, list(compress(found, applies)), decisions.get(charter.id, []))
        for charter, own, applies in zip(charters, figures.view(np.ndarray), held, strict=True)
    ]


def _reason(doubt: Doubt, found: Outlier) -> str:
    charter, date = found.charter, found.charter.years
    combined, model, language, image, crowd = map(found.estimate_by, SOURCES)
    if doubt is Doubt.DATE and date and model:
        stated_alike = found.stated_year is not None and found.stated_year in date
        points = "script points" if image else "wording points"
        points = "wording and script point" if image and language else points
        chance = describe_chance(math.exp(-found.figures["surprise"]))
        return (
            f"Dated {date}, but its {points} to {model.year} ({model.likely}), "
            f"{_distance(model.year, date)}. The model gives that date {chance}."
            + " Yet the text itself states that date."
            * stated_alike
        )
    if doubt is Doubt.SCRIPT and image and language:
        cause = (
            "The script is the younger: a later copy, or a forgery?"
            if image.year > language.year
            else "The script is the older: an imitated hand, or the wrong image or text?"
        )
        return f"The script points to {image.likely} and the wording to {language.likely}. {cause}"
    if doubt is Doubt.CROWD and crowd and model:
        count = int(found.figures["guess_count"])
        who = "One guess points" if count == 1 else f"{count} guesses point"
        return f"{who} to {crowd.likely}, the model to {model.likely}."
    if doubt is Doubt.STATED and date and found.stated_year:
        sentence = (
            f"The text states the year {found.stated_year}, {_distance(found.stated_year, date)}"
        )
        if model and model.allows(found.stated_year):
            return f"{sentence} than its date. The model, which never reads years, agrees."
        return f"{sentence} than its date. It may be quoting another document."
    assert combined is not None
    if combined.too_uncertain:
        if doubt is Doubt.WIDE:
            return f"{combined}. {_remedy(charter)}".strip()
        return "Undated, with no estimate to accept."
    if doubt is Doubt.WIDE:
        return f"The estimate is as wide as {combined.likely}. {_remedy(charter)}".strip()
    return f"Undated. The estimate is {combined.year}, probably {combined.likely}."


def _distance(year: int, date: YearRange) -> str:
    if date.high is not None and year > date.high:
        years, way = year - date.high, "later"
    else:
        years, way = (date.low or year) - year, "earlier"
    return f"{years} year{'s' * (years != 1)} {way}"


def _remedy(charter: Charter) -> str:
    if not charter.text_length:
        return "A transcription would narrow it."
    return "" if charter.bound else "A known bound would narrow it."
