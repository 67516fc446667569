"""A charter's date among a manifest's labels. `navDate` only sorts, and counts only if asked."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from chartadate.dates.ranges import YearRange
from chartadate.dates.spellings import DateError, parse_date
from chartadate.formats.iiif.labels import LOOSE_KEYS, NAV_DATE, Entry, Labels, usual
from chartadate.formats.tables.sheets import column_key

MODERN = 1900  # from this year on, a date is the photograph's or the record's
CHOOSE = "under Columns on the Import page, or with --column date="
ONLY_NAV_DATE = (
    "This manifest has no date but its navDate, which may be only the first day of a century, so "
    f"it is undated. To take navDate as the date, choose it {CHOOSE}{NAV_DATE}."
)
NO_DATE = f"No label here is known to give the charter's date. If one does, name it {CHOOSE}LABEL."


@dataclass(frozen=True)
class FoundDate:
    wording: str = ""
    years: YearRange | None = None
    taken: dict[str, str] = field(default_factory=dict)  # the label that gave each field
    note: str = ""


def find_date(entries: Mapping[str, Entry], labels: Labels) -> FoundDate:
    choice, navigation = labels.chosen.get("date"), entries.get(NAV_DATE)
    if column_key(choice or "") == column_key(NAV_DATE):
        stated = _first_date(usual(entries, "date"))
        day = _first_date([navigation] if navigation else [], chosen=True)
        if not day.years:
            return stated if stated.years else day
        year = day.years.low or 0
        # The thirteenth century is sorted under 1200 as often as under 1201.
        if stated.years and (year in stated.years or year + 1 in stated.years):
            return FoundDate(stated.wording, stated.years, day.taken)
        return FoundDate(str(day.years), day.years, day.taken)
    found = _first_date(labels.candidates(entries, "date"), chosen=bool(choice))
    if not found.years and (ends := _between_ends(entries, labels)):
        return ends
    if choice is None and not (found.taken or found.note):
        if navigation:
            labels.tell(NAV_DATE, ONLY_NAV_DATE)
        elif any(re.search(r"\b1[0-6]\d\d\b", entry.value) for entry in entries.values()):
            labels.tell("no date", NO_DATE)
    return found


def _first_date(candidates: list[Entry], *, chosen: bool = False) -> FoundDate:
    """Nobody can correct a library's manifest, so an unreadable date is only noted."""
    note = ""
    for entry in candidates:
        loose = entry.keys.issubset(LOOSE_KEYS)
        try:
            date = _date(entry, loose=loose, chosen=chosen)
        except DateError as error:
            if chosen or not loose or re.search(r"\d", entry.value):
                note = note or f"{entry.label}: {error} It is taken as undated."
        else:
            if date:
                return FoundDate(*date, {"date": entry.label})
    return FoundDate(note=note)


def _date(entry: Entry, *, loose: bool, chosen: bool) -> tuple[str, YearRange | None] | None:
    """The narrowest of the entry's values, in any of its languages. None if all are modern."""
    dates: dict[YearRange, str] = {}
    fault, undated = None, None
    for _, wording in sorted(entry.values, key=lambda version: version[0] != "en"):
        if loose:  # an imprint: "Paris, circa 1400"
            wording = re.sub(r"^\D*[,:] (?=.*\d)", "", wording)
        try:
            years = parse_date(wording)
        except DateError as error:
            if chosen or not re.search(r"\b(?:19|20)\d\d\b", wording):
                fault = fault or error
            continue
        if years is None:
            undated = None if loose else (wording, None)
        elif chosen or (years.low or years.high or 0) < MODERN:
            dates.setdefault(years, wording)
    if not dates:
        if fault:
            raise fault
        return undated
    starts, ends = [d.low or 0 for d in dates], [d.high or 9999 for d in dates]
    if max(starts) > min(ends) + 1:
        raise DateError(f"'{'; '.join(dates.values())[:100]}' are different dates.")
    if max(starts) > min(ends):  # one century after the other
        whole = YearRange.of(min(starts) or None, max(ends) % 9999 or None)
        return str(whole or ""), whole
    narrowest = min(dates, key=lambda years: (years.high or 9999) - (years.low or 0))
    return dates[narrowest], narrowest


def _between_ends(entries: Mapping[str, Entry], labels: Labels) -> FoundDate | None:
    ends = {
        name: _first_date(labels.candidates(entries, name), chosen=name in labels.chosen)
        for name in ("year_min", "year_max")
    }
    first, last = (end.years for end in ends.values())
    with suppress(ValueError):  # the ends are the wrong way round
        if years := YearRange.of(first.low if first else None, last.high if last else None):
            taken = {name: end.taken["date"] for name, end in ends.items() if end.years}
            return FoundDate(str(years), years, taken)
    return None
