"""The queue of doubtful charters, each with its reasons in words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from chartadate.crowd.roles import Actor, Role
from chartadate.dates.ranges import YearRange
from chartadate.dates.wording import describe_chance
from chartadate.formats.tables import Table
from chartadate.progress import Progress, silent
from chartadate.store import outliers
from chartadate.store.charters import Charter, list_charters
from chartadate.store.collection import Collection
from chartadate.store.decisions import Decision, settling_decisions
from chartadate.store.outliers import Doubt, Findings
from chartadate.workflows.decisions import summary
from chartadate.workflows.estimates import refresh_estimates
from chartadate.workflows.permissions import require
from chartadate.workflows.revealing import note_shown


@dataclass(frozen=True)
class Outlier:
    charter: Charter
    findings: Findings
    decisions: Sequence[Decision]

    @property
    def reasons(self) -> dict[Doubt, str]:
        return {
            doubt: _reason(doubt, self.charter, self.findings) for doubt in self.findings.doubts
        }

    @property
    def doubts_about_date(self) -> list[str]:
        """The reasons that are disagreements, which an estimate's own plot does not make plain."""
        return [
            why for doubt, why in self.reasons.items() if doubt not in (Doubt.WIDE, Doubt.UNDATED)
        ]


def doubt_counts(collection: Collection, actor: Actor, settled: bool = False) -> dict[Doubt, int]:
    with collection.reading() as db:
        require(db, actor, Role.ARCHIVIST)
        return outliers.count_doubts(db, settled)


def outlier_queue(
    collection: Collection, actor: Actor, doubt: Doubt = Doubt.DATE, settled: bool = False
) -> list[int]:
    """The ids of the charters under this doubt, the most pressing first."""
    with collection.reading() as db:
        require(db, actor, Role.ARCHIVIST)
        return outliers.doubted_charters(db, doubt, settled)


def next_in_queue(
    collection: Collection, actor: Actor, doubt: Doubt, charter_id: int
) -> Charter | None:
    """The next that awaits a decision after this charter, or the first if it has left the queue."""
    everything = outlier_queue(collection, actor, doubt, settled=True)
    waiting = set(outlier_queue(collection, actor, doubt)) - {charter_id}
    position = everything.index(charter_id) if charter_id in everything else 0
    following = (key for key in everything[position:] + everything[:position] if key in waiting)
    with collection.reading() as db:
        return next(iter(list_charters(db, islice(following, 1))), None)


def list_outliers(collection: Collection, actor: Actor, ids: Sequence[int]) -> list[Outlier]:
    note_shown(collection, actor, ids)
    return _outliers(collection, ids)


def outlier_table(collection: Collection, progress: Progress = silent) -> Table:
    """Every dated charter that has an estimate, the most suspect first and the settled last."""
    refresh_estimates(collection, progress=progress)
    with collection.reading() as db:
        ids = outliers.ranked_charters(db)
    rows = []
    for rank, outlier in enumerate(_outliers(collection, ids), start=1):
        charter, model, surprise = (
            outlier.charter,
            outlier.findings.model,
            outlier.findings.surprise,
        )
        if model and surprise is not None:
            rows.append(
                [
                    *(charter.reference, rank, charter.date, model.year, *model.years.ends),
                    *(round(surprise, 2), outlier.findings.stated_year, charter.tradition),
                    " ".join(outlier.reasons.values()),
                    "; ".join(map(summary, outlier.decisions)),
                ]
            )
    columns = ["id", "rank", "date", "estimate", "low90", "high90", "surprise", "stated_year"]
    return Table([*columns, "tradition", "reasons", "decisions"], rows)


def ranking_for(collection: Collection, actor: Actor) -> Table:
    """`outlier_table` as a download for one archivist, who has then seen every date."""
    with collection.reading() as db:
        require(db, actor, Role.ARCHIVIST)
        ids = outliers.ranked_charters(db)
    note_shown(collection, actor, ids)
    return outlier_table(collection)


def _outliers(collection: Collection, ids: Sequence[int]) -> list[Outlier]:
    with collection.reading() as db:
        charters = {charter.id: charter for charter in list_charters(db, ids)}
        findings = outliers.findings_of(db, ids)
        decisions = settling_decisions(db, ids)
    return [
        Outlier(charters[key], findings[key], decisions.get(key, []))
        for key in ids
        if key in findings
    ]


def _reason(doubt: Doubt, charter: Charter, found: Findings) -> str:
    date, model, combined = charter.years, found.model, found.combined
    if doubt is Doubt.DATE and date and model:
        stated_alike = found.stated_year is not None and found.stated_year in date
        chance = describe_chance(math.exp(-(found.surprise or 0)))
        return (
            f"Dated {date}, but {_evidence(found)} to {model.year} ({model.years}), "
            f"{_distance(model.year, date)}. The model gives that date {chance}."
            + " Yet the text itself states that date."
            * stated_alike
        )
    if doubt is Doubt.SCRIPT and found.image and found.language:
        cause = (
            "The script is the younger: a later copy, or a forgery?"
            if found.image.year > found.language.year
            else "The script is the older: an imitated hand, or the wrong image or text?"
        )
        return (
            f"The script points to {found.image.years} and the wording to "
            f"{found.language.years}. {cause}"
        )
    if doubt is Doubt.CROWD and found.crowd and model:
        who = "One guess points" if found.guess_count == 1 else f"{found.guess_count} guesses point"
        return f"{who} to {found.crowd.years}, the model to {model.years}."
    if doubt is Doubt.STATED and date and found.stated_year:
        sentence = (
            f"The text states the year {found.stated_year}, {_distance(found.stated_year, date)}"
        )
        if model and found.stated_year in model.years:
            return f"{sentence} than its date. The model, which never reads years, agrees."
        return f"{sentence} than its date. It may be quoting another document."
    assert combined is not None
    if doubt is Doubt.WIDE:
        return f"The estimate is as wide as {combined.years}. {_remedy(charter)}".strip()
    return f"Undated. The estimate is {combined.year}, probably {combined.years}."


def _evidence(found: Findings) -> str:
    if found.image and found.language:
        return "its wording and script point"
    return "its script points" if found.image else "its wording points"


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
