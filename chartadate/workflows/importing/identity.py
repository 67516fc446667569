"""Whether a row corrects the charter that has its id, or describes a plainly different one."""

import json
from sqlite3 import Connection

from chartadate.dates.ranges import YearRange
from chartadate.formats.encodings import tidy
from chartadate.store.importing.catalogue import CatalogueEntry, HeldCharter, texts_by_people

# What speaks for another charter is added up, and what speaks for the same is taken off.
PLAINLY = 2
OF_TEXT, OF_PHOTOGRAPHS, OF_SUMMARY, OF_OTHER = 3, 2, 2, 1
SUMMARY_CHARACTERS = 40  # a longer detail counts as a summary, and so does a shorter text
TELLING_CHARACTERS = 100  # shorter texts are easily alike by chance
COMPARED_CHARACTERS = 20_000
RETYPED = 85  # per cent of the letters that a mere correction leaves in place
# Unless one of these changes, nothing can add up to PLAINLY.
TELLING = frozenset(("text", "pages", "photographs", "place", "details"))


def plain_differences(db: Connection, entry: CatalogueEntry, held: HeldCharter) -> list[str]:
    """What shows the entry to be another charter; empty if it may well be the same."""
    old, new = held.values, entry.fields
    date = _date(entry, held)
    details = [(old["details"].get(name, ""), value) for name, value in entry.metadata.items()]
    weights = {
        "text": _text(db, entry, held, same_time=date <= 0),
        "photographs": _photographs(entry, held),
        "date": date,
        "place": OF_OTHER * _differ(old["place"], new.get("place", "")),
        "details": max((_detail(*pair) for pair in details), default=0),
    }
    differences = [name for name, weight in weights.items() if weight > 0]
    return differences if sum(weights.values()) >= PLAINLY else []


def _date(entry: CatalogueEntry, held: HeldCharter) -> int:
    known = {held.years, YearRange.of(held.values["year_min"], held.values["year_max"])} - {None}
    if not (years := entry.years) or not known:
        return 0
    if years in known:
        return -OF_OTHER
    return 0 if any(_overlap(years, other) for other in known if other) else OF_OTHER


def _overlap(one: YearRange, other: YearRange) -> bool:
    return max(one.low or 0, other.low or 0) <= min(one.high or 9999, other.high or 9999)


def _text(db: Connection, entry: CatalogueEntry, held: HeldCharter, *, same_time: bool) -> int:
    known = list(filter(None, (held.values["text"], held.work.get("text"))))
    if not known or (text := entry.fields.get("text")) is None:
        return 0
    if not text:
        return OF_OTHER
    if text in known or text in map(tidy, texts_by_people(db, held)):
        return -OF_TEXT if " " in text else 0  # "missing" is nobody's text
    # A mended name makes a short text another by the rule, which knows nothing of dates.
    if any((same_time and not _differ(old, text)) or _same_text(old, text) for old in known):
        return -OF_TEXT if len(text) > TELLING_CHARACTERS else 0
    return OF_TEXT if max(map(len, known)) > SUMMARY_CHARACTERS else OF_SUMMARY


def _same_text(old: str, new: str) -> bool:
    from chartadate.text.plain import plain_text
    from chartadate.text.sameness import same_text  # it loads NumPy

    old, new = (plain_text(text[:COMPARED_CHARACTERS]) for text in (old, new))
    return old in new or same_text(old, new)  # an opening is too short for the rule


def _photographs(entry: CatalogueEntry, held: HeldCharter) -> int:
    listed = held.values["photographs"]
    if entry.web_images:
        old = {image[0] for image in json.loads(listed[0])} if listed else set()
        new = {image.address for image in entry.web_images}
    else:
        old, new = (
            {page[0] for page in each} for each in (held.values["pages"], entry.pages or ())
        )
    if not (old and new):
        return 0
    return -OF_TEXT if old & new else OF_PHOTOGRAPHS


def _detail(old: str, new: str) -> int:
    long = min(len(old), len(new)) > SUMMARY_CHARACTERS
    return _differ(old, new) * (OF_SUMMARY if long else OF_OTHER)


def _differ(old: str, new: str) -> bool:
    """Whether both are given, and the new is more than the old completed or mended."""
    if not new or old in new:
        return False
    from rapidfuzz import fuzz

    return fuzz.ratio(old[:COMPARED_CHARACTERS], new[:COMPARED_CHARACTERS]) < RETYPED
