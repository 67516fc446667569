"""A small collection in three generated hands, with no dates and no texts."""

import io
import random
from functools import cache

import numpy as np
from PIL import Image

from chartadate.access.roles import OPERATOR
from chartadate.formats.records import CharterRecord
from chartadate.practice.pen import Hand, write
from chartadate.practice.wording import FIRST_YEAR, LAST_YEAR, compose
from chartadate.workflows.importing.imports import import_records

YEARS = {"a": FIRST_YEAR, "b": (FIRST_YEAR + LAST_YEAR) // 2, "c": LAST_YEAR}
REFERENCES = [f"{scribe}{number}" for scribe in YEARS for number in range(1, 5)]


@cache
def scan(reference):
    """The letter of the reference names the scribe, and its number picks the text."""
    year, number = YEARS[reference[0]], int(reference[1:])
    hand = Hand.trained_in(year, np.random.default_rng(year))
    return write(compose(1300, random.Random(number)), hand, np.random.default_rng(number))[0]


def as_file(picture):
    file = io.BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()


def two_hands(upper, lower):
    """One page, with a scribe in each half."""
    halves = [Image.open(io.BytesIO(scan(reference))) for reference in (upper, lower)]
    height = min(half.height for half in halves)
    return as_file(Image.fromarray(np.vstack([np.asarray(half)[:height] for half in halves])))


def import_scans(collection, references=REFERENCES, **fields):
    records = [CharterRecord(one, images=(scan(one),), **fields) for one in references]
    import_records(collection, OPERATOR, records)
