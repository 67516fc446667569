"""The dated specimens of script that are shown beside a guess."""

from dataclasses import dataclass
from sqlite3 import Connection

from chartadate.dates.ranges import YearRange
from chartadate.hands.samples import Box
from chartadate.image.facts import locate, page_problem
from chartadate.store.charters import Charter, Page, list_charters, pages_of
from chartadate.store.collection import Collection
from chartadate.store.desk import guesses
from chartadate.store.desk.guesses import Shown
from chartadate.store.desk.tasks import Task
from chartadate.workflows.dating.evidence import page_cache

MINIMS_WIDE = 22
ASPECT = 1.7


def strip_of_script(collection: Collection, page: Page) -> Box:
    """The most solid writing, at one size of script for all pages."""
    # Until a training has measured the page: just above the middle, clear of margin and seal.
    x, y, width = 0.5, 0.42, 0.3
    features = page_cache(collection).read([page.image_hash]).get(page.image_hash)
    if features and not page_problem(features):
        x, y, minim_height = locate(features)
        width = min(MINIMS_WIDE * minim_height * page.height / page.width, 1)
    height = min(width * page.width / page.height / ASPECT, 1)
    return _start(x, width), _start(y, height), width, height


def _start(centre: float, size: float) -> float:
    return min(max(centre - size / 2, 0), 1 - size)


@dataclass(frozen=True)
class DatedSpecimen:
    years: YearRange
    page: Page
    strip: Box


def show_specimens(
    db: Connection, task: Task, charter: Charter, chosen: dict[int, tuple[Page, Box]]
) -> list[DatedSpecimen]:
    """The specimens that give nothing away about this charter. They now count as seen."""
    pages = pages_of(db, [charter.id, *chosen])
    own_images = {page.image_hash for page in pages.get(charter.id, [])}
    specimens = [
        DatedSpecimen(other.years, *chosen[other.id])
        for other in list_charters(db, chosen)
        if other.years and other.years.closed and other.id in pages
        if not (charter.group and other.group == charter.group)
        if own_images.isdisjoint(page.image_hash for page in pages[other.id])
    ]
    guesses.note_seen(db, task.account_id, [s.page.charter_id for s in specimens], Shown.ANSWER)
    return sorted(specimens, key=lambda specimen: specimen.years.middle)
