import math

import pytest

from benchmarks.outliers import planted, read_records
from chartadate.access.roles import OPERATOR
from chartadate.dates.ranges import YearRange
from chartadate.dating.outliers import FIGURES, Doubt
from chartadate.formats.records import CharterRecord
from chartadate.store.archive.listing import CharterStatus
from chartadate.store.charters import find_charter, list_charters, pages_of, texts_of
from chartadate.store.files import image_path
from chartadate.workflows.archive import decisions
from chartadate.workflows.archive.outliers import (
    Outlier,
    list_outliers,
    next_in_queue,
    outlier_queues,
    outlier_table,
)
from chartadate.workflows.archive.search import Search, find_charters
from chartadate.workflows.dating.estimates import estimate_of, refresh_estimates
from chartadate.workflows.dating.training import train_collection
from chartadate.workflows.importing.imports import import_records


@pytest.fixture
def ends(practice_collection):
    """The earliest and the latest charter that have both a text and an image."""
    with practice_collection.reading() as db:
        whole = [c for c in list_charters(db) if c.years and c.text_length and c.page_count]
    whole.sort(key=lambda charter: charter.years.middle)
    return whole[0], whole[-1]


def recatalogued(collection, charter, date=None, text=None, pages_from=None):
    with collection.reading() as db:
        [pages] = pages_of(db, [(pages_from or charter).id]).values()
        text = text or texts_of(db, [charter.id])[charter.id]
    images = tuple(image_path(collection, page.image_hash).read_bytes() for page in pages)
    record = CharterRecord(charter.reference, date or charter.date, text, images)
    import_records(collection, OPERATOR, [record], practice=True)
    refresh_estimates(collection)
    with collection.reading() as db:
        return find_charter(db, charter.reference)


def outlier_queue(collection, actor, doubt=Doubt.DATE, settled=False):
    return outlier_queues(collection, actor, settled)[doubt]


def reasons(collection, charter):
    return list_outliers(collection, OPERATOR, [charter.id])[0].reasons


def test_a_wrong_date_heads_the_queue_until_it_is_decided(practice_collection, ends):
    collection = practice_collection
    wrong = recatalogued(collection, ends[0], date=ends[1].date)
    assert outlier_queue(collection, OPERATOR)[0] == wrong.id
    assert (
        f"Dated {wrong.date}, but its wording and script" in reasons(collection, wrong)[Doubt.DATE]
    )
    assert next(iter(outlier_table(collection).rows))[:3] == [wrong.reference, 1, wrong.date]
    waiting = len(outlier_queue(collection, OPERATOR))

    decision = decisions.confirm_date(collection, OPERATOR, wrong)
    assert wrong.id not in outlier_queue(collection, OPERATOR)
    assert outlier_queue(collection, OPERATOR, settled=True)[0] == wrong.id
    assert len(outlier_queue(collection, OPERATOR)) == waiting - 1
    assert list(outlier_table(collection).rows)[-1][0] == wrong.reference

    decisions.undo(collection, OPERATOR, decision)
    assert outlier_queue(collection, OPERATOR)[0] == wrong.id


def test_the_next_in_the_queue_skips_what_is_settled_and_comes_round(practice_collection):
    collection = practice_collection
    queue = outlier_queue(collection, OPERATOR, Doubt.UNDATED)
    second = next_in_queue(collection, OPERATOR, Doubt.UNDATED, queue[0])
    decisions.accept_estimate(collection, OPERATOR, second, YearRange(1300, 1310))
    assert second.id == queue[1]
    for charter_id, following in (queue[0], queue[2]), (queue[1], queue[2]), (queue[-1], queue[0]):
        assert next_in_queue(collection, OPERATOR, Doubt.UNDATED, charter_id).id == following


def test_a_late_hand_with_early_wording_suggests_a_copy(practice_collection, ends):
    collection = practice_collection
    with collection.reading() as db:
        early_text = texts_of(db, [ends[0].id])[ends[0].id]
    copy = recatalogued(collection, ends[1], text=" ".join(early_text.split()[::-1][5:][::-1]))
    assert outlier_queue(collection, OPERATOR, Doubt.SCRIPT)[0] == copy.id
    assert "a later copy, or a forgery?" in reasons(collection, copy)[Doubt.SCRIPT]


def test_a_stated_year_is_doubted_only_beyond_a_year(practice_collection, ends):
    collection, year = practice_collection, ends[0].years.low
    for stated, doubted in (year + 1, False), (year + 40, True):
        charter = recatalogued(
            collection, ends[0], text=f"Sciant omnes. Datum anno domini {stated}"
        )
        assert (charter.id in outlier_queue(collection, OPERATOR, Doubt.STATED)) == doubted
    assert (
        f"states the year {year + 40}, 40 years later" in reasons(collection, charter)[Doubt.STATED]
    )


def test_the_wording_of_other_doubts(ends):
    figures = dict.fromkeys(FIGURES, math.nan) | {"guess_count": 3, "caveats": 0}
    for source in ("", "model_", "crowd_"):
        years = (1480, 1450, 1510) if source == "crowd_" else (1300, 1200, 1400)
        figures |= zip(
            (source + part for part in ("estimate", "low90", "high90")), years, strict=True
        )
    assert list(Outlier(ends[0], figures, (Doubt.CROWD, Doubt.WIDE), []).reasons.values()) == [
        "3 guesses point to 1450–1510, the model to 1200–1400.",
        "The estimate is as wide as 1200–1400. A known bound would narrow it.",
    ]


def test_a_bound_confines_the_estimate_until_it_is_undone(practice_collection, ends):
    collection, charter = practice_collection, ends[1]
    before = estimate_of(collection, charter.id).posterior
    year = before.median + 2
    decision = decisions.set_bound(collection, OPERATOR, charter, f"after {year}")
    assert estimate_of(collection, charter.id).posterior.probability(YearRange(None, year - 1)) == 0
    assert list_outliers(collection, OPERATOR, [charter.id])[0].estimate_by("").year >= year
    decisions.undo(collection, OPERATOR, decision)
    assert (
        list_outliers(collection, OPERATOR, [charter.id])[0].estimate_by("").year == before.median
    )


def test_sending_back_and_undoing_it(practice_collection, ends):
    collection, sent = practice_collection, Search(status=CharterStatus.SENT_BACK)
    decision = decisions.send_back(collection, OPERATOR, ends[0], "Line 3 is missing")
    assert find_charters(collection, OPERATOR, sent) == [ends[0].id]
    decisions.undo(collection, OPERATOR, decision)
    assert find_charters(collection, OPERATOR, sent) == []


def test_training_takes_corrections_but_no_accepted_estimate_or_forgery(practice_collection, ends):
    collection = practice_collection
    before = estimate_of(collection, ends[0].id).model.report.trained_count
    undated = list_outliers(
        collection, OPERATOR, outlier_queue(collection, OPERATOR, Doubt.UNDATED)
    )
    for outlier in undated[:4]:
        years = outlier.estimate_by("").interval
        decisions.accept_estimate(collection, OPERATOR, outlier.charter, years)
    for outlier in undated[4:6]:
        decisions.correct_date(collection, OPERATOR, outlier.charter, "1350")
    decisions.mark_tradition(collection, OPERATOR, ends[0], "forgery")
    assert train_collection(collection, OPERATOR).report.trained_count == before + 2 - 1


def test_moved_dates_of_real_charters_come_to_the_top(shared_data):
    moved, found, _ = planted(read_records(shared_data / "norway" / "charters.csv", 800), seed=7)
    assert moved == 16
    assert found >= 13


@pytest.mark.parametrize(
    ("percentile", "stated_offset", "doubted"),
    [(0.3, None, False), (0.1, None, True), (0.3, 50, True), (0.3, 0, False)],
)
def test_a_date_inside_a_wide_interval_needs_a_second_ground(
    practice_collection, ends, percentile, stated_offset, doubted
):
    year = ends[0].years.low
    with practice_collection.writing() as db:
        db.execute(
            """UPDATE estimates SET model_estimate = ?, model_low90 = 1000, model_high90 = 1600,
            surprise = 6, percentile = ?, stated_year = ? + ? WHERE charter_id = ?""",
            [year + 50, percentile, year, stated_offset, ends[0].id],
        )
    assert (ends[0].id in outlier_queue(practice_collection, OPERATOR)) == doubted
