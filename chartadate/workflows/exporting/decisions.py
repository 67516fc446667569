"""The archivist's decisions and the names of hands, as an export of charters carries them."""

import json
from sqlite3 import Connection

from chartadate.formats import decisions as columns
from chartadate.formats.decisions import CATALOGUES_OWN, reads_as
from chartadate.store.archive.decisions import Decision, DecisionKind, list_decisions
from chartadate.store.charters import Charter, overruled_by_decisions
from chartadate.store.hands.attribution import NO_HAND
from chartadate.store.importing.catalogue import hand_was_studied


def _hands(db: Connection) -> dict[int, str] | None:
    """The names of whole charters' hands, or None while they are just the catalogue's."""
    if not hand_was_studied(db):
        return None
    from chartadate.workflows.hands.attribution import known_hands  # it loads NumPy

    return {
        one.charter_id: name for one, name in known_hands(db).names.items() if not one.region_id
    }


class PeoplesWork:
    def __init__(self, db: Connection) -> None:
        self._catalogued, self._hands = overruled_by_decisions(db), _hands(db)
        self._decisions: dict[int, dict[DecisionKind, Decision]] = {}
        for each in list_decisions(db):
            if each.in_force and each.kind is not DecisionKind.SEND_BACK:
                self._decisions.setdefault(each.charter_id, {})[each.kind] = each

    def hand(self, charter: Charter) -> str:
        if self._hands is None:
            return charter.hand
        unknown = charter.hand if charter.hand.casefold() in NO_HAND else ""
        return self._hands.get(charter.id, unknown)

    def cells(self, charter: Charter) -> dict[str, str]:
        """Those of the columns of decisions that this charter fills."""
        cells = {}
        if self.hand(charter) != charter.hand:
            cells[CATALOGUES_OWN["hand"]] = charter.hand or "unknown"
        if charter.id in self._catalogued:
            date, years, tradition = self._catalogued[charter.id]
            if (date, years) != (charter.date, charter.years):
                date = date if reads_as(date, years) else str(years or "")
                cells[CATALOGUES_OWN["date"]] = date or columns.UNDATED
            if tradition != charter.tradition:
                cells[CATALOGUES_OWN["tradition"]] = tradition
        decided = self._decisions.get(charter.id, {})
        if DecisionKind.CONFIRM in decided:
            cells[columns.CONFIRMED_DATE] = charter.date
        if accepted := decided.get(DecisionKind.ACCEPT):
            cells[columns.ACCEPTED_ESTIMATE] = accepted.value
        if charter.bound:
            cells[columns.KNOWN_BOUND] = str(charter.bound)
        if notes := {kind: each.note for kind, each in decided.items() if each.note}:
            cells[columns.DECISION_NOTES] = json.dumps(notes, ensure_ascii=False, sort_keys=True)
        return cells
