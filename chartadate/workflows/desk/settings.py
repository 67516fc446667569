"""The archivist's choices for the desk, and their answers to flagged images."""

from collections import defaultdict
from dataclasses import dataclass

from chartadate.access.roles import Actor, Role
from chartadate.errors import ChartadateError
from chartadate.store.charters import Page, pages_of
from chartadate.store.collection import Collection
from chartadate.store.desk import flags
from chartadate.store.settings import Setting
from chartadate.workflows.permissions import reading_as, writing_as

MOST_TRANSCRIPTIONS = 5
LONGEST_GUIDE = 4000

TRANSCRIPTIONS_NEEDED = Setting("transcriptions_needed", 1)
VOLUNTEERS_REVIEW = Setting("volunteers_review", True)
GUIDE = Setting(
    "conventions_guide",
    """\
Type what you see. Keep the scribe's spelling, capitals and punctuation, even where they look wrong.
Start a new line where the scribe does. Type a word split over two lines whole, on the first.
Abbreviations: put the letters that you supply in round brackets, as in d(omi)n(u)s.
Unclear: give your best reading in square brackets with a question mark, as in [Olaf?].
Gaps: type [...] for a hole, a stain or anything that you cannot read at all.
Numbers: leave Roman numerals as they stand, as in m ccc xl.
Leave out later notes, shelf marks and stamps.
A text with gaps is far more use than none. Do what you can, and submit it.""",
)


@dataclass(frozen=True)
class DeskSettings:
    transcriptions_needed: int
    volunteers_review: bool
    guide: str


def desk_settings(collection: Collection) -> DeskSettings:
    with collection.reading() as db:
        return DeskSettings(
            TRANSCRIPTIONS_NEEDED.read(db), VOLUNTEERS_REVIEW.read(db), GUIDE.read(db)
        )


def change_desk_settings(collection: Collection, actor: Actor, settings: DeskSettings) -> None:
    """An empty guide brings the standard one back."""
    with writing_as(collection, actor, Role.ARCHIVIST) as db:
        if not 1 <= settings.transcriptions_needed <= MOST_TRANSCRIPTIONS:
            raise ChartadateError(f"A charter can need 1 to {MOST_TRANSCRIPTIONS} transcriptions.")
        if len(settings.guide) > LONGEST_GUIDE:
            raise ChartadateError(f"Please keep the guide within {LONGEST_GUIDE:,} characters.")
        TRANSCRIPTIONS_NEEDED.write(db, settings.transcriptions_needed)
        VOLUNTEERS_REVIEW.write(db, settings.volunteers_review)
        GUIDE.write(db, settings.guide.strip() or GUIDE.default)


def flagged_charters(
    collection: Collection, actor: Actor
) -> list[tuple[list[flags.Flag], list[Page]]]:
    """The flags and the pages of each charter that has any flags, undecided ones first."""
    by_charter = defaultdict(list)
    with reading_as(collection, actor, Role.ARCHIVIST) as db:
        for flag in flags.standing_flags(db):
            by_charter[flag.charter_id].append(flag)
        pages = pages_of(db, by_charter)
    return [(own, pages.get(key, [])) for key, own in by_charter.items()]


def decide_flags(
    collection: Collection, actor: Actor, charter_id: int, verdict: flags.Ruling
) -> None:
    with writing_as(collection, actor, Role.ARCHIVIST) as db:
        flags.decide_flags(db, charter_id, verdict)
