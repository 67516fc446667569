"""What a palaeographer records about hands: regions, minim heights, matches and names."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from sqlite_utils import Database

from chartadate.crowd.roles import Actor, Role
from chartadate.errors import ChartadateError
from chartadate.hands.identity import KnownHands
from chartadate.hands.samples import WHOLE_PAGE, Box, Crop, Sample
from chartadate.store import hands as store
from chartadate.store.charters import Charter, Page, list_charters, pages_of
from chartadate.store.collection import Collection
from chartadate.workflows.permissions import require

LONGEST_NAME = 100
LEAST_REGION_PIXELS = 48
LEAST_MINIM_PIXELS = 3
GONE = "That charter or region is no longer there. Reload the page."


@dataclass(frozen=True)
class Specimen:
    """A sample with all that is needed to show it. A whole charter is shown by one page."""

    sample: Sample
    charter: Charter
    page: Page
    box: Box
    title: str
    # Both are known once the sample has been measured.
    centre: tuple[float, float] | None = None  # of the writing, as shares of the page
    minim_height: float = 0  # in the photograph's pixels

    def detail(self, width: float, height: float) -> Box:
        """The part around the centre that is at most so many of the photograph's pixels."""
        left, top, all_wide, all_high = self.box
        x, y = self.centre or (left + all_wide / 2, top + all_high / 2)
        wide, high = (
            min(width / self.page.width, all_wide),
            min(height / self.page.height, all_high),
        )
        x = max(min(x - wide / 2, left + all_wide - wide), left)
        y = max(min(y - high / 2, top + all_high - high), top)
        return x, y, wide, high


@dataclass(frozen=True)
class KnownHand:
    name: str  # empty if it is known only from confirmed matches
    title: str
    samples: list[Sample]  # the earliest first
    dated: list[tuple[str, int, int]]  # its dated originals: id, first year and last year


def known_hands(db: Database) -> KnownHands:
    return KnownHands.of(store.catalogue_hands(db) | store.notes(db, "hand"), store.verdicts(db))


def list_hands(collection: Collection) -> list[KnownHand]:
    """The named hands and those known from confirmed matches, the earliest first."""
    with collection.reading() as db:
        hands = known_hands(db).hands()
        ids = {sample.charter_id for samples in hands.values() for sample in samples}
        charters = {charter.id: charter for charter in list_charters(db, ids)}
    listed = []
    for key, samples in hands.items():
        years = {one.charter_id: written_in(charters[one.charter_id]) for one in samples}
        samples.sort(key=lambda one: (years[one.charter_id] or (math.inf,), one))
        own = dict.fromkeys(one.charter_id for one in samples)
        dated = [(charters[one].reference, *ends) for one in own if (ends := years[one])]
        if isinstance(key, str):
            listed.append(KnownHand(key, key, samples, dated))
        else:
            title = f"Unnamed hand of {charters[key.charter_id].reference}"
            title += f" (no. {key.region_id})" * bool(key.region_id)
            listed.append(KnownHand("", title, samples, dated))
    return sorted(
        listed, key=lambda one: (min((a + b for _, a, b in one.dated), default=math.inf), one.title)
    )


def written_in(charter: Charter) -> tuple[int, int] | None:
    """The years in which the scribe wrote, where the charter's date tells them."""
    years = charter.years
    return years.ends if years and years.closed and charter.tradition == "original" else None


def specimens(db: Database, samples: Iterable[Sample]) -> dict[Sample, Specimen]:
    """Those of the samples that still exist and have a photograph, in the order given."""
    samples = list(samples)
    ids = {sample.charter_id for sample in samples}
    charters = {charter.id: charter for charter in list_charters(db, ids)}
    pages, regions = pages_of(db, charters), store.regions(db, ids)
    numbers = store.region_numbers(db, ids)
    found = {}
    for sample in samples:
        own = pages.get(sample.charter_id, [])
        if own and not sample.region_id:
            charter = charters[sample.charter_id]
            found[sample] = Specimen(sample, charter, own[0], WHOLE_PAGE, charter.reference)
        elif (crop := regions.get(sample)) and (page := page_of(own, crop)):
            charter = charters[sample.charter_id]
            title = f"{charter.reference}, region {numbers[sample]}"
            found[sample] = Specimen(sample, charter, page, crop.box, title)
    return found


def page_of(pages: Iterable[Page], crop: Crop) -> Page | None:
    return next((page for page in pages if page.image_hash == crop.image_hash), None)


def require_page(db: Database, charter_id: int, crop: Crop) -> Page:
    if page := page_of(pages_of(db, [charter_id]).get(charter_id, ()), crop):
        return page
    raise ChartadateError("That photograph no longer belongs to this charter. Reload the page.")


def add_region(collection: Collection, actor: Actor, charter_id: int, crop: Crop) -> Sample:
    with collection.writing() as db:
        require(db, actor, Role.ARCHIVIST)
        page = require_page(db, charter_id, crop)
        if min(crop.box[2] * page.width, crop.box[3] * page.height) < LEAST_REGION_PIXELS:
            raise ChartadateError("That region is too small. Take in three lines or more.")
        return store.add_region(db, charter_id, crop, actor.account_id)


def remove_region(collection: Collection, actor: Actor, sample: Sample) -> None:
    with collection.writing() as db:
        _require_samples(db, actor, sample)
        if not sample.region_id:
            raise ChartadateError("Only a region can be removed, not a whole charter.")
        store.save_note(db, "removed", sample, True, actor.account_id)


def correct_minim_height(
    collection: Collection, actor: Actor, sample: Sample, pixels: float | None
) -> None:
    """Set the height of a minim in the photograph's pixels; None returns to the automatic one."""
    with collection.writing() as db:
        [specimen] = _require_samples(db, actor, sample)
        tallest = specimen.box[3] * specimen.page.height / 2
        if pixels is not None and not LEAST_MINIM_PIXELS <= pixels <= tallest:
            raise ChartadateError(
                f"A minim here must be between {LEAST_MINIM_PIXELS} and {tallest:.0f} pixels high."
            )
        share = pixels and pixels / specimen.page.height
        store.save_note(db, "minim height", sample, share, actor.account_id)


def judge_match(
    collection: Collection, actor: Actor, one: Sample, other: Sample, same: bool | None
) -> None:
    """Confirm or reject that two samples are in one hand; None takes the verdict back."""
    with collection.writing() as db:
        _require_samples(db, actor, one, other)
        if one == other:
            raise ChartadateError("A sample cannot be matched with itself.")
        store.save_verdict(db, (one, other), same, actor.account_id)


def name_hand(collection: Collection, actor: Actor, samples: Iterable[Sample], name: str) -> None:
    """Name the samples' hand, and so that of all confirmed to match them. "" removes the name."""
    with collection.writing() as db:
        require(db, actor, Role.ARCHIVIST)
        samples, name = list(samples), tidy_name(name, "A hand's name")
        ids = {sample.charter_id for sample in samples}
        there = {*map(Sample, store.references(db, ids)), *store.regions(db, ids)}
        if not there >= set(samples):
            raise ChartadateError(GONE)
        linked = KnownHands.of({}, store.verdicts(db)).linked
        for sample in sorted(set(samples).union(*(linked.get(one, ()) for one in samples))):
            store.save_note(db, "hand", sample, name, actor.account_id)


def tidy_name(name: str, what: str) -> str:
    name = " ".join(name.split())
    if len(name) > LONGEST_NAME:
        raise ChartadateError(f"{what} may have at most {LONGEST_NAME} characters.")
    return name


def _require_samples(db: Database, actor: Actor, *samples: Sample) -> list[Specimen]:
    require(db, actor, Role.ARCHIVIST)
    found = specimens(db, samples)
    if not found.keys() >= set(samples):
        raise ChartadateError(GONE)
    return list(found.values())
