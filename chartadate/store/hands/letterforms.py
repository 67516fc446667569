"""The vocabulary of letter-forms, its rules, and the forms seen in each charter."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from sqlite3 import Connection

from chartadate.hands.letterforms import Letterform, Rule, Seen
from chartadate.hands.samples import Crop
from chartadate.store.charters import among

IN_USE = "(SELECT id FROM letterforms WHERE NOT retired)"


@dataclass(frozen=True, slots=True)
class Sighting:
    charter_id: int
    letterform_id: int
    seen: Seen | None = Seen.YES  # None takes the record back
    crop: Crop | None = None


def vocabulary(db: Connection, *, retired: bool = False) -> dict[int, Letterform]:
    """The letter-forms in use, or the retired ones, with single letters first."""
    rows = db.execute(
        """SELECT id, letter, component, feature FROM letterforms WHERE retired = ?
        ORDER BY length(letter) != 1, lower(letter), letter, component, id""",
        [retired],
    )
    return {key: Letterform(*wording) for key, *wording in rows}


def wordings(db: Connection) -> list[tuple[int, Letterform]]:
    """Every wording that each form has had, the oldest first."""
    sql = "SELECT letterform_id, letter, component, feature FROM letterform_wordings ORDER BY id"
    return [(key, Letterform(*wording)) for key, *wording in db.execute(sql)]


def save_wording(
    db: Connection,
    letterform_id: int | None,
    form: Letterform,
    account_id: int | None,
    *,
    retired: bool = False,
) -> int:
    """Reword a letter-form, or add one if it has no id yet. Returns its id."""
    [(key,)] = db.execute(
        """INSERT INTO letterform_wordings
            (letterform_id, letter, component, feature, retired, account_id, created_at)
        SELECT coalesce(?, max(letterform_id) + 1), ?, ?, ?, ?, ?, ? FROM letterform_wordings
        RETURNING letterform_id""",
        [
            letterform_id,
            form.letter,
            form.component,
            form.feature,
            retired,
            account_id,
            time.time(),
        ],
    )
    return int(key)


def rules(db: Connection) -> list[Rule]:
    return db.execute(
        f"""SELECT premise, consequence FROM current_letterform_rules
        WHERE holds AND premise IN {IN_USE} AND consequence IN {IN_USE} ORDER BY id"""
    ).fetchall()


def withdrawn_rules(db: Connection) -> set[Rule]:
    sql = "SELECT premise, consequence FROM current_letterform_rules WHERE NOT holds"
    return set(db.execute(sql))


def save_rule(db: Connection, rule: Rule, holds: bool, account_id: int | None) -> None:
    db.execute(
        """INSERT INTO letterform_rules (premise, consequence, holds, account_id, created_at)
        VALUES (?, ?, ?, ?, ?)""",
        [*rule, holds, account_id, time.time()],
    )


def states(db: Connection, ids: Iterable[int] | None = None) -> list[tuple[int, int, str]]:
    """(charter, letter-form, seen) for the forms in use that have been recorded."""
    condition, parameters = among("charter_id", ids)
    return db.execute(
        f"""SELECT charter_id, letterform_id, state FROM current_sightings
        WHERE {condition} AND state NOT NULL AND +letterform_id IN {IN_USE}""",
        parameters,
    ).fetchall()


def sightings(db: Connection, ids: Iterable[int] | None = None) -> list[Sighting]:
    """The same with their crops, in the order in which they were recorded."""
    condition, parameters = among("charter_id", ids)
    rows = db.execute(
        f"""SELECT charter_id, letterform_id, state, image_hash, x, y, width, height
        FROM current_sightings
        WHERE {condition} AND state NOT NULL AND +letterform_id IN {IN_USE} ORDER BY id""",
        parameters,
    )
    return [
        Sighting(charter, form, Seen(state), Crop(image, (x, y, w, h)) if image else None)
        for charter, form, state, image, x, y, w, h in rows
    ]


def save_sightings(db: Connection, new: Iterable[Sighting], account_id: int | None) -> None:
    now = time.time()
    db.executemany(
        """INSERT INTO sightings (charter_id, letterform_id, state, account_id, created_at,
            image_hash, x, y, width, height)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        (
            (one.charter_id, one.letterform_id, one.seen, account_id, now)
            + ((one.crop.image_hash, *one.crop.box) if one.crop else (None,) * 5)
            for one in new
        ),
    )


def charters_recorded(db: Connection, letterform_ids: Iterable[int], seen: Seen) -> set[int]:
    """Charters in which any of the forms is so recorded, rather than implied."""
    condition, parameters = among("letterform_id", letterform_ids)
    sql = f"SELECT charter_id FROM current_sightings WHERE {condition} AND state = ?"
    return {key for (key,) in db.execute(sql, [*parameters, seen])}


def examples(db: Connection, letterform_id: int, ids: Iterable[int]) -> dict[int, Crop]:
    """The crop that shows the form in each charter that has one."""
    condition, parameters = among("charter_id", ids)
    rows = db.execute(
        f"""SELECT charter_id, image_hash, x, y, width, height FROM current_sightings
        WHERE {condition} AND letterform_id = ? AND state = 'yes' AND image_hash IS NOT NULL""",
        [*parameters, letterform_id],
    )
    return {charter: Crop(image, (x, y, w, h)) for charter, image, x, y, w, h in rows}
