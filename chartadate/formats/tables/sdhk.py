"""Svenskt Diplomatariums huvudkartotek, the Swedish National Archives' register of charters."""

import os
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import quote

from chartadate.dates.spellings import DateError, parse_date
from chartadate.formats.encodings import UNREADABLE
from chartadate.formats.records import DATE_AS_WRITTEN, CharterRecord, WebImage
from chartadate.formats.tables.sheets import column_key
from chartadate.formats.traditions import Tradition

SOURCE = "sdhk"
REGISTER = "https://filer.riksarkivet.se/registerdata/SDHK/csv/sdhk_2411.csv"
MANIFEST = "https://lbiiif.riksarkivet.se/sdhk!{id}/manifest"
REGISTER_VARIABLE = "CHARTADATE_SDHK_REGISTER"
MANIFEST_VARIABLE = "CHARTADATE_SDHK_MANIFEST"
COLUMNS = {"text": "Edition"}  # in other catalogues, a column of this name cites a book
CREDIT = "Svenskt Diplomatariums huvudkartotek, Riksarkivet; CC BY 4.0"


def register_address() -> str:
    return os.environ.get(REGISTER_VARIABLE) or REGISTER


def is_mirrored() -> bool:
    """Whether whoever runs the server has named other addresses, which may be private."""
    return bool(os.environ.get(REGISTER_VARIABLE) or os.environ.get(MANIFEST_VARIABLE))


def is_register(columns: Sequence[str]) -> bool:
    return {"id", "date", "original", "medievalcopy", "edition"} <= set(map(column_key, columns))


def adapt(record: CharterRecord, *, photographs: bool) -> CharterRecord:
    """Apply what is known of the register to one of its rows."""
    # The register has a few stray bytes, which stand for nothing.
    metadata = {name: value.replace(UNREADABLE, "") for name, value in record.metadata.items()}
    survives = any(value for name, value in metadata.items() if column_key(name) == "original")
    date, note = record.date, ""
    if record.years is None:
        try:
            parse_date(date)
        except DateError as error:
            # Nobody can correct the register, so the charter comes in undated.
            metadata[DATE_AS_WRITTEN], date, note = date, "", f"{error} It is taken as undated."
    pattern = os.environ.get(MANIFEST_VARIABLE) or MANIFEST
    manifest = WebImage(
        pattern.replace("{id}", quote(record.reference)), manifest=True, optional=True
    )
    return replace(
        record,
        date=date,
        text=record.text.replace(UNREADABLE, ""),
        place=record.place.replace(UNREADABLE, ""),
        tradition=Tradition.ORIGINAL if survives else Tradition.COPY,
        metadata=metadata | {"credit": CREDIT},
        web_images=(manifest,) if photographs else (),
        note=note,
    )
