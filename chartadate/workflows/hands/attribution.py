"""What a palaeographer records about hands: regions, minim heights, matches and names."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from sqlite3 import Connection

from chartadate.access.roles import Actor, Role
from chartadate.errors import ChartadateError
from chartadate.formats.traditions import Tradition
from chartadate.hands.samples import Crop, KnownHands, Sample
from chartadate.store.charters import Charter, Page, list_charters, pages_of, references
from chartadate.store.collection import Collection
from chartadate.store.hands import attribution as store
from chartadate.workflows.hands.conflicts import Reach, how_far, which_leaves, which_name
from chartadate.workflows.hands.specimens import Specimen, page_with, specimens
from chartadate.workflows.permissions import require, writing_as

LONGEST_NAME = 100
LEAST_REGION_PIXELS = 48
LEAST_MINIM_PIXELS = 3
GONE = "That charter or region is no longer there. Reload the page."


@dataclass(frozen=True)
class KnownHand:
    name: str  # empty if it is known only from confirmed matches
    title: str
    samples: list[Sample]  # the earliest first
    dated: list[tuple[str, int, int]]  # its dated originals: id, first year and last year


def known_hands(db: Connection) -> KnownHands:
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


def disputed_matches(collection: Collection) -> list[tuple[Specimen, Specimen, bool]]:
    """The verdicts that the names contradict, as they may after an import."""
    with collection.reading() as db:
        known = known_hands(db)
        pairs = sorted(known.disputed())
        found = specimens(db, {one for pair in pairs for one in pair})
    return [(found[a], found[b], known.verdicts[a, b]) for a, b in pairs if {a, b} <= found.keys()]


def written_in(charter: Charter) -> tuple[int, int] | None:
    """The years in which the scribe wrote, where the charter's date tells them."""
    years = charter.years
    return (
        years.ends if years and years.closed and charter.tradition is Tradition.ORIGINAL else None
    )


def require_page(db: Connection, charter_id: int, crop: Crop) -> Page:
    if page := page_with(pages_of(db, [charter_id]).get(charter_id, ()), crop):
        return page
    raise ChartadateError("That photograph no longer belongs to this charter. Reload the page.")


def add_region(collection: Collection, actor: Actor, charter_id: int, crop: Crop) -> Sample:
    with writing_as(collection, actor, Role.ARCHIVIST) as db:
        page = require_page(db, charter_id, crop)
        if min(crop.box[2] * page.width, crop.box[3] * page.height) < LEAST_REGION_PIXELS:
            raise ChartadateError("That region is too small. Take in three lines or more.")
        return store.add_region(db, charter_id, crop, actor.account_id)


def remove_region(collection: Collection, actor: Actor, sample: Sample) -> None:
    with collection.writing() as db:
        _require_samples(db, actor, sample)
        if not sample.region_id:
            raise ChartadateError("Only a region can be removed, not a whole charter.")
        _detach(db, actor, known_hands(db), {sample})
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
    collection: Collection,
    actor: Actor,
    one: Sample,
    other: Sample,
    same: bool | None,
    staying: Sample | None = None,
) -> None:
    """Confirm or reject that two samples are in one hand; None takes the verdict back.

    Where that would join two names or part one hand, the sample `staying` keeps its own.
    """
    with collection.writing() as db:
        pair = _require_samples(db, actor, one, other)
        if one == other:
            raise ChartadateError("A sample cannot be matched with itself.")
        with _agreeing(db) as before:
            store.save_verdict(db, (one, other), same, actor.account_id)
            names = {before.names.get(one, ""), before.names.get(other, "")} - {""}
            leaving = {one: other, other: one}.get(staying) if staying else None
            if same and len(names) == 2:
                if not (staying and leaving):
                    raise which_name(before, pair)
                merged = before.bearers(before.named([before.names[leaving]]))
                _give_name(db, actor, merged, before.names[staying])
            elif same is False and (now := known_hands(db)).hand_of(one) == now.hand_of(other):
                if not leaving:
                    raise which_leaves(now, pair)
                _detach(db, actor, now, {leaving})
                _give_name(db, actor, {leaving} & now.given.keys(), "")


def name_hand(
    collection: Collection,
    actor: Actor,
    samples: Iterable[Sample],
    name: str,
    reach: Reach | None = None,
) -> None:
    """Name the samples' hand, and so that of all confirmed to match them. "" removes the name."""
    with writing_as(collection, actor, Role.ARCHIVIST) as db, _agreeing(db) as known:
        samples, name = list(samples), tidy_name(name, "A hand's name")
        ids = {sample.charter_id for sample in samples}
        there = {*map(Sample, references(db, ids)), *store.regions(db, ids)}
        if not there >= set(samples):
            raise ChartadateError(GONE)
        unnamed = [one for one in samples if one not in known.names]
        named = {one for one in samples if known.names.get(one, name) != name}
        old = {known.names[one] for one in named}
        whole = known.named(old)
        # Only the renaming of exactly one hand, with a name that is free, can mean but one thing.
        plain = len(old) == 1 and whole == named and not unnamed and not known.named([name])
        if old and not plain and reach is None:
            raise how_far(known, named, name, bool(unnamed))
        if reach is Reach.THESE:
            _detach(db, actor, known, named)
            _give_name(db, actor, named, name)
        elif reach is not Reach.UNNAMED:
            _give_name(db, actor, known.bearers(whole), name)
        _give_name(db, actor, known.bearers(unnamed), name)


def _give_name(db: Connection, actor: Actor, samples: Iterable[Sample], name: str) -> None:
    for sample in sorted(samples):
        store.save_note(db, "hand", sample, name, actor.account_id)


def _detach(db: Connection, actor: Actor, known: KnownHands, leaving: set[Sample]) -> None:
    """Take back the matches between these samples and the rest, who keep their names."""
    for (one, other), same in known.verdicts.items():
        if same and (one in leaving) != (other in leaving):
            store.save_verdict(db, (one, other), None, actor.account_id)
    pass_on_names(db, actor, known, leaving)


def pass_on_names(db: Connection, actor: Actor, known: KnownHands, leaving: set[Sample]) -> None:
    """Samples that had their name from one that has left keep it."""
    now = known_hands(db)
    for sample in now.bearers(sorted(known.names.keys() - now.names.keys() - leaving)):
        _give_name(db, actor, [sample], known.names[sample])


@contextmanager
def _agreeing(db: Connection) -> Iterator[KnownHands]:
    """The hands as they stand. The block is refused if it goes against an earlier verdict."""
    before = known_hands(db)
    yield before
    after = known_hands(db)
    for pair in sorted(after.disputed() - before.disputed()):
        if not after.verdicts[pair]:
            titles = " and ".join(one.title for one in specimens(db, pair).values())
            raise ChartadateError(
                f"{titles} were judged to be in different hands. Take that verdict back first."
            )


def tidy_name(name: str, what: str) -> str:
    name = " ".join(name.split())
    if len(name) > LONGEST_NAME:
        raise ChartadateError(f"{what} may have at most {LONGEST_NAME} characters.")
    return name


def _require_samples(db: Connection, actor: Actor, *samples: Sample) -> list[Specimen]:
    require(db, actor, Role.ARCHIVIST)
    found = specimens(db, samples)
    if not found.keys() >= set(samples):
        raise ChartadateError(GONE)
    return list(found.values())
