"""Which charters want work, and who may take them."""

import json
import time
from collections.abc import Sequence
from sqlite3 import Connection

from chartadate.crowd.queue import PERIOD, Candidate

_USABLE = "c.page_count > 0 AND c.id NOT IN withheld_charters"
_NEEDS_TEXT = "(c.text_length = 0 OR coalesce(s.collecting, 0))"
_LEASES = """(SELECT count(*) FROM tasks t CROSS JOIN accounts a ON a.id = t.account_id
    WHERE t.charter_id = c.id AND t.kind = :work AND t.leased_until > :now
    AND t.account_id != :account AND NOT a.blocked)"""
_OWN_TASK = """SELECT 1 FROM tasks t
    WHERE t.account_id = :account AND t.kind = :work AND t.charter_id = c.id"""
_GIVEN = """json_each(:ids) given CROSS JOIN active_charters c ON c.id = given.value
    LEFT JOIN standings s ON s.charter_id = c.id"""
# Whoever has read somebody else's transcription cannot make an independent one.
_INDEPENDENT = """NOT EXISTS (SELECT 1 FROM things_seen
    WHERE account_id = :account AND charter_id = c.id AND what = 'text')"""


def candidates(db: Connection, needed: int) -> list[Candidate]:
    rows = db.execute(
        f"""SELECT c.id, language, (year_min + year_max) / 2, year_max - year_min,
            tradition = 'original', {_NEEDS_TEXT} AND coalesce(s.submissions, 0) < ?,
            e.width, coalesce(g.count, 0)
        FROM active_charters c
        LEFT JOIN standings s ON s.charter_id = c.id
        LEFT JOIN estimates e ON e.run_id = (SELECT id FROM current_run) AND e.charter_id = c.id
        LEFT JOIN (SELECT charter_id, count(*) AS count FROM guesses GROUP BY 1) g
            ON g.charter_id = c.id
        WHERE {_USABLE}""",
        [needed],
    )
    return list(map(Candidate._make, rows))


def has_images(db: Connection) -> bool:
    return bool(db.execute("SELECT 1 FROM active_charters WHERE page_count LIMIT 1").fetchone())


def texts_by_period(db: Connection) -> dict[int, int]:
    """How many dated originals with a text each period has."""
    return dict(
        db.execute(
            f"""SELECT (year_min + year_max) / 2 / {PERIOD} AS period, count(*) FROM active_charters
            WHERE text_length > 0 AND tradition = 'original' AND period IS NOT NULL GROUP BY 1"""
        )
    )


def landmarks(db: Connection) -> tuple[int | None, ...]:
    """Changes when charters arrive or a new model is chosen."""
    sql = "SELECT (SELECT max(id) FROM charters), (SELECT id FROM current_run)"
    return tuple(db.execute(sql).fetchone())


def _ids(db: Connection, sql: str, ids: Sequence[int] = (), **parameters: object) -> list[int]:
    rows = db.execute(sql, {"ids": json.dumps(ids), "now": time.time(), **parameters})
    return [charter_id for (charter_id,) in rows]


def wanting_transcription(
    db: Connection, ids: Sequence[int], account: int, needed: int
) -> list[int]:
    """Those of `ids` that other people's submissions and leases leave room on, in order."""
    return _ids(
        db,
        f"""SELECT c.id FROM {_GIVEN} WHERE {_USABLE} AND {_NEEDS_TEXT}
        AND coalesce(s.submissions, 0) + {_LEASES} < :needed ORDER BY given.key""",
        ids,
        account=account,
        work="transcribe",
        needed=needed,
    )


def new_to_transcriber(db: Connection, ids: Sequence[int], account: int) -> list[int]:
    """Those of `ids` that this person has not had since they were last sent back, in order."""
    return _ids(
        db,
        f"""SELECT c.id FROM {_GIVEN} WHERE {_USABLE}
        AND NOT EXISTS ({_OWN_TASK} AND t.changed_at >= coalesce(s.sent_back_at, 0))
        AND ({_INDEPENDENT} OR s.sent_back_at) ORDER BY given.key""",
        ids,
        account=account,
        work="transcribe",
    )


def sent_back(db: Connection, language: str) -> list[int]:
    return _ids(
        db,
        """SELECT c.id FROM standings CROSS JOIN active_charters c ON c.id = charter_id
        WHERE sent_back_at AND collecting AND :language IN ('', language) ORDER BY sent_back_at""",
        language=language,
    )


def guessable(db: Connection, ids: Sequence[int], account: int) -> list[int]:
    """Those of `ids` that this person can still guess at blind, the least attended first."""
    return _ids(
        db,
        f"""WITH seen AS (SELECT id, group_name FROM things_seen
            CROSS JOIN charters ON id = charter_id WHERE account_id = :account)
        SELECT c.id FROM {_GIVEN} WHERE {_USABLE}
        AND c.id NOT IN (SELECT id FROM seen)
        AND c.group_name NOT IN (SELECT group_name FROM seen WHERE group_name != '')
        AND NOT EXISTS (SELECT 1 FROM pages JOIN pages twin USING (image_hash)
            WHERE pages.charter_id = c.id AND twin.charter_id IN (SELECT id FROM seen))
        AND NOT EXISTS (SELECT 1 FROM guesses WHERE account_id = :account AND charter_id = c.id)
        AND NOT EXISTS ({_OWN_TASK})
        ORDER BY {_LEASES} + (SELECT count(*) FROM guesses WHERE charter_id = c.id), given.key""",
        ids,
        account=account,
        work="guess",
    )


def reviewable(
    db: Connection, account: int, needed: int, archivist: bool, language: str = ""
) -> list[int]:
    """Charters that wait for a review by this person: complete ones first, then the oldest."""
    return _ids(
        db,
        f"""SELECT c.id FROM standings s CROSS JOIN active_charters c ON c.id = s.charter_id
        WHERE unreviewed > 0 AND c.page_count > 0 AND :language IN ('', language)
        AND (:archivist OR (collecting AND submissions >= :needed))
        AND NOT EXISTS (SELECT 1 FROM versions WHERE account_id = :account
            AND kind IN ('submitted', 'second reading') AND charter_id = c.id)
        AND NOT EXISTS (SELECT 1 FROM tasks WHERE account_id = :account
            AND kind = 'transcribe' AND charter_id = c.id AND state = 'open')
        AND NOT EXISTS ({_OWN_TASK} AND t.state = 'skipped' AND t.changed_at >= s.changed_at)
        AND {_LEASES} = 0 ORDER BY submissions < :needed, s.changed_at LIMIT 50""",
        account=account,
        work="review",
        needed=needed,
        archivist=archivist,
        language=language,
    )
