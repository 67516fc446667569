"""A manifest's metadata as a catalogue's row: its labels stand for the columns."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from chartadate.formats import limits
from chartadate.formats.iiif.values import Json, Version, in_one_language, objects, versions
from chartadate.formats.records import Problem
from chartadate.formats.tables.columns import KEYS, list_columns, match_columns
from chartadate.formats.tables.sheets import column_key

NAV_DATE = "navDate"
# What the Columns menus show for the two fields that no label need give.
BUILT_IN = {"id": "manifest's address", "image": "canvases"}
UNASKED = ("date", "year_min", "year_max", "text", "language", "place")

# Libraries' labels beside the catalogues' names, the likeliest first.
OF_ORIGIN = """date of origin, origin date, date of original, original date, date statement,
    document date, date of document, entstehungszeit, entstehungsdatum, entstehungsjahr,
    date de l'acte, date du document, date d'origine, data di origine, tillkomsttid"""
OTHER_DATES = """dated, dates, date range, date text, display date, datatie, datación, datação,
    datowanie, datování, ajoitus, päivämäärä, keltezés, дата, датировка"""
# These may as well date a print, a photograph or the record, or name a place instead.
LOOSE_DATES = """date created, created date, date of creation, creation date, created, creation,
    date de création, date de fabrication, fecha de creación, data di creazione, data de criação,
    data de produção, data powstania, datum vzniku, production date, date of production,
    date issued, issued, published/created date, created/published, publication/creation,
    publication date, date of publication, published, date d'édition, erscheinungsjahr,
    erscheinungsdatum, entstehung, origin, century, jahrhundert, siècle, secolo, siglo, século,
    eeuw, period, période, periode, zeitraum, zeit, tid"""
OTHER_LABELS = {
    "year_min": "start date, date start, begin date, earliest date",
    "year_max": "end date, date end, latest date",
    "language": "text language, languages, language(s), langue(s), sprache(n)",
    "place": "place of origin, origin place, place created, entstehungsort, lieu d'origine",
}
_NAME_OF_A_LANGUAGE = re.compile(r"\((?:english|german|deutsch|french|français|[a-z]{2})\)", re.I)


def _keys(names: str) -> list[str]:
    return [column_key(name) for name in names.split(",") if name]


LOOSE_KEYS = _keys(LOOSE_DATES)
USUAL_KEYS = {name: [*KEYS[name], *_keys(OTHER_LABELS.get(name, ""))] for name in UNASKED}
USUAL_KEYS["date"] = [*_keys(OF_ORIGIN), *KEYS["date"], *_keys(OTHER_DATES), *LOOSE_KEYS]


@dataclass
class Entry:
    """All that a manifest says under one label."""

    label: str
    keys: set[str] = field(default_factory=set)  # of the label in each of its languages
    values: list[Version] = field(default_factory=list)

    @property
    def value(self) -> str:
        return in_one_language(self.values)


def entries_of(manifest: Json) -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    navigation = {"label": NAV_DATE, "value": manifest.get(NAV_DATE)}
    for pair in [*objects(manifest, "metadata")[: limits.COLUMNS], navigation]:
        names, values = versions(pair.get("label")), versions(pair.get("value"))
        if values and (label := " ".join(in_one_language(names).split())):
            entry = entries.setdefault(label, Entry(label))
            entry.keys |= {column_key(n) for _, name in names for n in (name, _bare(name))}
            entry.values += values
    return entries


def _bare(label: str) -> str:
    return _NAME_OF_A_LANGUAGE.sub("", label)


@dataclass
class Labels:
    """The labels of one import's manifests: the archivist's choices, and all that were met."""

    chosen: Mapping[str, str] = field(default_factory=dict)
    # The labels, and the one that was first taken for each field.
    table: tuple[list[str], dict[str, str]] = field(
        default_factory=lambda: (list(BUILT_IN.values()), dict(BUILT_IN))
    )
    _told: set[str] = field(default_factory=set)
    _untold: list[str] = field(default_factory=list)

    def candidates(self, entries: Mapping[str, Entry], name: str) -> list[Entry]:
        """The entries that may give a field, the likeliest first."""
        label = self.chosen.get(name)
        if label is None:
            return usual(entries, name)
        if not label or label == BUILT_IN.get(name):
            return []
        key = column_key(label)
        found = [entries[label]] if label in entries else _with_keys(entries, [key])[:1]
        if not found and key != column_key(NAV_DATE):
            known = list_columns(list(entries))
            self.tell(name, f"This manifest has no label '{label}' for its {name}. {known}")
        return found

    def check_choices(self) -> None:
        match_columns([], dict.fromkeys(self.chosen, ""))

    def remember(self, entries: Mapping[str, Entry], taken: Mapping[str, str]) -> None:
        labels, fields = self.table
        if len(labels) < limits.COLUMNS:
            labels += [label for label in entries if label not in labels]
        for name, label in taken.items():
            if label in labels and (name in self.chosen or name not in fields):
                fields[name] = label

    def tell(self, subject: str, cause: str) -> None:
        """A collection's manifests are alike, so one note serves for them all."""
        if subject not in self._told:
            self._told.add(subject)
            self._untold.append(f"{cause} This is not repeated for other manifests.")

    def notes(self, file: str) -> Iterator[Problem]:
        while self._untold:
            yield Problem(file, None, "", self._untold.pop(0), left_out=False)


def usual(entries: Mapping[str, Entry], name: str) -> list[Entry]:
    return _with_keys(entries, USUAL_KEYS.get(name, []))


def _with_keys(entries: Mapping[str, Entry], keys: list[str]) -> list[Entry]:
    by_key: dict[str, list[Entry]] = {}
    for entry in entries.values():
        for key in entry.keys:
            by_key.setdefault(key, []).append(entry)
    return list({e.label: e for key in keys for e in by_key.get(key, [])}.values())
