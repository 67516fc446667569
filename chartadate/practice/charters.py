"""The practice set: grants by a succession of scribes, from a seed."""

import random
from collections.abc import Iterator

import numpy as np

from chartadate.formats.records import CharterRecord
from chartadate.practice.wording import FIRST_YEAR, LAST_YEAR, PLACES, compose

HANDS = 14
UNDATED_SHARE = 0.2
UNTRANSCRIBED_SHARE = {"dated": 0.15, "undated": 0.5}


def generate_charters(count: int, seed: int = 0, images: bool = True) -> Iterator[CharterRecord]:
    """Charters in no order of date. A fifth are undated; of those with images, some lack text."""
    rng = random.Random(seed)
    careers = np.linspace(FIRST_YEAR + 15, LAST_YEAR - 15, HANDS)
    if images:
        from chartadate.practice.pen import Hand, write

        pen_rng = np.random.default_rng(seed)
        hands = [Hand.trained_in(year, pen_rng) for year in careers]
    for number in range(1, count + 1):
        scribe = rng.randrange(HANDS)
        year = round(careers[scribe] + rng.uniform(-15, 15))
        text = compose(year, rng)
        undated = number % round(1 / UNDATED_SHARE) == 0
        pages: tuple[bytes, ...] = ()
        if images:
            image, text = write(text, hands[scribe], pen_rng)
            pages = (image,)
            if rng.random() < UNTRANSCRIBED_SHARE["undated" if undated else "dated"]:
                text = ""
        yield CharterRecord(
            reference=f"practice-{number:03}",
            date="" if undated else str(year),
            text=text,
            images=pages,
            language="Latin",
            place=rng.choice(PLACES),
            hand=""
            if undated or not images
            else f"Generated hand {chr(ord('A') + scribe * 5 % HANDS)}",
            metadata={"source": "Generated for practice; not a real charter"},
        )
