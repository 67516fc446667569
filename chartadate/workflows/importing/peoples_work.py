"""Keeping people's work and the catalogue's word apart, when an export brings both."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from sqlite3 import Connection

from chartadate.dates.spellings import DateError, parse_date
from chartadate.formats import decisions as columns
from chartadate.formats.encodings import parse_json, tidy
from chartadate.formats.records import CONTRIBUTORS, FormatError
from chartadate.formats.tables.table import cell_text
from chartadate.formats.traditions import Tradition
from chartadate.store.archive.decisions import Choice, DecisionKind, PastChoice, past_choices
from chartadate.store.importing import catalogue
from chartadate.store.importing.catalogue import CatalogueEntry, HeldCharter

OVERRULED = {
    "text": "The new text is stored, but the volunteers' transcription still counts.",
    "date": "The new date is stored, but the archivist's decision still counts.",
    "tradition": "The new tradition is stored, but the archivist's decision still counts.",
}
OUTDATED = "People's work here has overtaken the export's {}, so that was not taken."
KINDS_OF_FIELD = {
    "date": (DecisionKind.CORRECT, DecisionKind.CONFIRM),
    "tradition": (DecisionKind.TRADITION,),
}
NAME_OF_KIND = {
    **{kind: name for name, kinds in KINDS_OF_FIELD.items() for kind in kinds},
    DecisionKind.ACCEPT: "accepted estimate",
    DecisionKind.BOUND: "bound",
}


def with_decisions(entry: CatalogueEntry, cells: Mapping[str, str]) -> CatalogueEntry:
    """The entry with what an export's columns of decisions say."""
    fields = entry.fields
    own = {
        name: cells[column]
        for name, column in columns.CATALOGUES_OWN.items()
        if cells.get(column) and name in fields
    }
    choices = []
    try:
        if "date" in own:
            own["date"] = own["date"].removeprefix(columns.UNDATED)
            parse_date(own["date"])
            date = fields["date"] if entry.years else ""
            choices.append(Choice(DecisionKind.CORRECT, date, own["date"], entry.years))
        if entry.years and cells.get(columns.CONFIRMED_DATE) == fields.get("date", ""):
            choices.append(Choice(DecisionKind.CONFIRM, fields["date"], "", entry.years))
        for kind, column in (
            (DecisionKind.ACCEPT, columns.ACCEPTED_ESTIMATE),
            (DecisionKind.BOUND, columns.KNOWN_BOUND),
        ):
            if years := parse_date(cells.get(column, "")):
                choices.append(Choice(kind, str(years), "", years))
        if "tradition" in own:
            previous = Tradition(own["tradition"])
            choices.append(Choice(DecisionKind.TRADITION, fields["tradition"], previous))
    except (DateError, ValueError) as error:
        raise FormatError(f"A decision cannot be read: {error}") from error
    notes = cells.get(columns.DECISION_NOTES, "")
    decisions = [(choice, _note(notes, choice.kind)) for choice in choices]
    return replace(entry, decisions=decisions, overruled=own)


def _note(cell: str, kind: DecisionKind) -> str:
    """A cell that somebody has typed over goes with each decision."""
    with suppress(FormatError):
        if isinstance(notes := parse_json(cell.encode()), dict):
            return cell_text(notes.get(kind))
    return cell


def reconcile(
    db: Connection, entry: CatalogueEntry, held: HeldCharter
) -> tuple[CatalogueEntry, list[str]]:
    """The entry without what would pass people's work off as the catalogue's, and notes on it."""
    if held.vacant:
        return _as_catalogued(entry), []
    if not (entry.exported or held.work):
        return entry, []
    fields, metadata, notes = dict(entry.fields), dict(entry.metadata), []

    for name, overruled in OVERRULED.items():
        value, counting = fields.get(name), tidy(held.work.get(name, held.values[name]))
        if name in entry.overruled or (entry.exported and value == counting):
            del fields[name]
        elif value is None or value in (counting, held.values[name]):
            continue
        elif entry.exported and _once_counted(db, held, name, value):
            del fields[name]
            notes.append(OUTDATED.format(name))
            if name == "text":
                metadata.pop(CONTRIBUTORS, None)
        elif name in held.work:
            notes.append(overruled)
    if "text" in held.work:
        metadata.pop(CONTRIBUTORS, None)  # the collection knows its own volunteers
    if "hand" in entry.overruled and catalogue.hand_was_studied(db, held.id):
        del fields["hand"]

    decisions, outdated = _new_decisions(db, entry, held)
    kept = replace(entry, fields=fields, metadata=metadata, decisions=decisions)
    return kept, list(dict.fromkeys(notes + outdated))


def _once_counted(db: Connection, held: HeldCharter, name: str, value: str) -> bool:
    if name == "text":
        return value in map(tidy, catalogue.texts_by_people(db, held))
    past = (each.choice for each in past_choices(db, held.id))
    return any(each.value == value and each.kind in KINDS_OF_FIELD[name] for each in past)


def _new_decisions(
    db: Connection, entry: CatalogueEntry, held: HeldCharter
) -> tuple[list[tuple[Choice, str]], list[str]]:
    """Those never met here, unless one of their kind was made here; and notes on the rest."""
    decisions, notes = [], []
    past = past_choices(db, held.id) if entry.decisions else []
    for choice, note in entry.decisions:
        name = NAME_OF_KIND[choice.kind]
        rivals = [p for p in past if NAME_OF_KIND.get(p.choice.kind) == name]
        standing = {p.choice.kind: p for p in rivals if not p.undone}.values()
        if any(_says(p, choice) for p in standing):
            continue
        if any(_says(p, choice) or not (p.imported or p.undone) for p in rivals):
            notes.append(OUTDATED.format(name))
        else:
            decisions.append((choice, note))
    return decisions, notes


def _says(past: PastChoice, choice: Choice) -> bool:
    """A confirmed date that a later catalogue disputes is exported as a corrected one too."""
    known = past.choice
    alike = (known.years or known.value) == (choice.years or choice.value)
    return alike and choice.kind in (known.kind, DecisionKind.CORRECT)


def _as_catalogued(entry: CatalogueEntry) -> CatalogueEntry:
    """A new charter gets its catalogue's date and tradition, for the decisions to overrule."""
    own = {name: value for name, value in entry.overruled.items() if name in KINDS_OF_FIELD}
    if not own:
        return entry
    years = parse_date(own["date"]) if "date" in own else entry.years
    return replace(entry, fields={**entry.fields, **own}, years=years)
