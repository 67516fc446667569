import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from chartadate.crowd.queue import Candidate, choose_specimens, thinnest_first
from chartadate.crowd.versions import VersionKind
from chartadate.formats.records import CharterRecord
from chartadate.store.charters import get_charter
from chartadate.store.desk import tasks
from chartadate.store.desk.tasks import Work
from chartadate.workflows.desk import queue
from chartadate.workflows.desk.drafts import renew_lease, save_draft
from chartadate.workflows.desk.queue import Lull, Offer, next_task
from chartadate.workflows.desk.settings import decide_flags, flagged_charters
from chartadate.workflows.desk.texts import add_version
from chartadate.workflows.desk.transcribing import flag_unreadable, lay_out, skip, submit, take_up
from tests.support.desks import edit_of, id_of, photographed, stock, task_at, text_of, transcribe
from tests.support.people import make_account


def offered(collection, actor, work=Work.TRANSCRIBE, **options):
    task = next_task(collection, actor, work, **options)
    if isinstance(task, Lull):
        return task
    with collection.reading() as db:
        return get_charter(db, task.charter_id).reference


def expire_leases(collection):
    with collection.writing() as db:
        db.execute("UPDATE tasks SET leased_until = leased_until - ?", [tasks.LEASE_SECONDS + 1])


def dated(key, year, original=True):
    return Candidate(key, "", year, 0, original, True, None, 0)


def test_the_widest_undated_charter_comes_first(practice_collection, monkeypatch):
    monkeypatch.setattr(queue, "DATED_SHARE", 0)
    with practice_collection.writing() as db:
        db.execute("UPDATE texts SET catalogue_text = ''")
        widths = dict(
            db.execute(
                """SELECT id, width FROM charters JOIN current_estimates
                ON charter_id = id WHERE year_min IS NULL AND year_max IS NULL"""
            )
        )
    takers = [make_account(practice_collection, f"P{number}") for number in widths]
    taken = [next_task(practice_collection, who, Work.TRANSCRIBE).charter_id for who in takers]
    assert len(set(widths.values())) > 2
    assert [widths[key] for key in taken] == sorted(widths.values(), reverse=True)


def test_thin_periods_are_filled_first_and_copies_last():
    charters = [dated(1, 1410), dated(2, 1210), dated(3, 1215), dated(4, 1100, original=False)]
    order = [c.id for c in thinnest_first(charters, {1410 // 25: 5})]
    assert set(order[:2]) == {2, 3}
    assert order[2:] == [1, 4]


def test_specimens_span_the_collection_and_spare_a_small_one():
    many = [dated(key, 1200 + key % 300) for key in range(600)] + [dated(999, 523)]
    years = [specimen.year for specimen in choose_specimens(many)]
    assert len(years) == 8
    assert years == sorted(years)
    assert 1200 <= years[0] < 1245
    assert years[-1] > 1455
    assert len(choose_specimens(many[:6])) == 2
    assert choose_specimens(many[:2]) == []


def test_dated_charters_are_mixed_in(collection):
    stock(collection, "undated", photographed("dated", "1300"))
    random.seed(1)
    takers = [make_account(collection, f"P{number}") for number in range(60)]
    assert 10 <= [offered(collection, who, Work.GUESS) for who in takers].count("dated") <= 30


def test_leases_admit_as_many_people_as_are_needed(collection):
    stock(collection, "A", "B", needed=2)
    takers = [make_account(collection, f"P{number}") for number in range(12)]
    with ThreadPoolExecutor(12) as pool:
        given = list(pool.map(lambda who: offered(collection, who), takers))
    assert (given.count("A"), given.count("B"), given.count(Lull.NONE_FOR_YOU)) == (2, 2, 8)


def test_an_open_task_is_resumed_and_a_renewed_lease_holds(collection, ada, bo):
    stock(collection, "A")
    task = next_task(collection, ada, Work.TRANSCRIBE)
    assert next_task(collection, ada, Work.TRANSCRIBE).token == task.token
    expire_leases(collection)
    renew_lease(collection, ada, task.token)
    assert offered(collection, bo) is Lull.NONE_FOR_YOU


def test_an_expired_lease_frees_the_charter_but_rejects_no_work(collection, ada, bo):
    stock(collection, "A")
    task = next_task(collection, ada, Work.TRANSCRIBE)
    save_draft(collection, ada, task.token, edit_of(collection, task, "Omnibus"))
    expire_leases(collection)
    assert offered(collection, bo) == "A"
    transcribe(collection, bo, "A", "Omnibus salutem")
    assert offered(collection, ada) == "A"
    submit(collection, ada, task.token, edit_of(collection, task, "Omnibus salutem"))
    with collection.reading() as db:
        assert db.execute("SELECT submissions FROM standings").fetchall() == [(2,)]


def test_an_untouched_task_is_dropped_once_others_have_done_it(collection, ada, bo):
    stock(collection, "A")
    next_task(collection, ada, Work.TRANSCRIBE)
    expire_leases(collection)
    transcribe(collection, bo, "A", "Omnibus")
    assert offered(collection, ada) is Lull.ALL_HAVE_TEXTS


def test_finished_work_comes_up_again_only_if_it_was_changed(collection, ada):
    stock(collection, "A", "B")
    task = transcribe(collection, ada, "A", "Omnibus")
    take_up(collection, ada, task.token)
    assert offered(collection, ada) == "B"
    take_up(collection, ada, task.token)
    save_draft(collection, ada, task.token, edit_of(collection, task, "Omnibus salutem"))
    assert offered(collection, ada) == "A"


def test_skipping_frees_a_charter_and_can_be_taken_back(collection, ada, bo):
    stock(collection, "A", needed=2)
    skip(collection, ada, next_task(collection, ada, Work.TRANSCRIBE).token)
    assert offered(collection, ada) is Lull.NONE_FOR_YOU
    assert offered(collection, bo) == "A"
    assert offered(collection, ada, source=Offer.SKIPPED) == "A"


def test_the_language_filter(collection, ada):
    stock(collection, photographed("A", language="Latin"), photographed("B", language="Norse"))
    assert offered(collection, ada, language="Norse") == "B"
    assert offered(collection, ada, language="Latin") == "A"
    assert offered(collection, ada, language="Danish") is Lull.NOT_IN_LANGUAGE


def test_a_collection_without_images_says_so(collection, ada):
    stock(collection, CharterRecord("A", "1300", "Omnibus"))
    assert {offered(collection, ada, work) for work in Work} == {Lull.NO_IMAGES}


def test_where_all_have_texts_one_can_guess_or_read_afresh(collection, ada):
    stock(collection, photographed("A", text="Omnibus"))
    assert offered(collection, ada) is Lull.ALL_HAVE_TEXTS
    assert offered(collection, ada, Work.GUESS) == "A"
    assert offered(collection, ada, source=Offer.SECOND_READING) == "A"


@pytest.mark.parametrize(
    ("verdict", "expected"), [("upheld", Lull.ALL_HAVE_TEXTS), ("dismissed", "A")]
)
def test_two_flags_withhold_a_charter_until_the_archivist_decides(
    collection, people, archivist, verdict, expected
):
    stock(collection, "A")
    for who in people[:2]:
        assert offered(collection, who) == "A"
        flag_unreadable(collection, who, task_at(collection, who, "A").token, "blurred")
    assert offered(collection, people[2]) is Lull.ALL_HAVE_TEXTS
    [((first, _), _)] = flagged_charters(collection, archivist)
    assert (first.reference, first.note, first.withheld) == ("A", "blurred", True)
    decide_flags(collection, archivist, first.charter_id, verdict)
    assert offered(collection, people[2]) == expected


def test_a_charter_sent_back_comes_first_and_keeps_its_text_meanwhile(collection, ada, bo):
    stock(collection, "A", "B")
    transcribe(collection, ada, "A", "first text")
    with collection.writing() as db:
        request = add_version(
            db, id_of(collection, "A"), None, VersionKind.SENT_BACK, note="Line 3 is missing."
        )
    assert text_of(collection, "A") == "first text"
    assert offered(collection, ada) == "A"
    task = task_at(collection, ada, "A")
    assert [n.note for n in lay_out(collection, ada, task.token).notes] == ["Line 3 is missing."]
    transcribe(collection, bo, "A", "a wholly new reading")
    assert text_of(collection, "A") == "a wholly new reading"
    with collection.writing() as db:
        cancelled = VersionKind.SEND_BACK_CANCELLED
        add_version(db, id_of(collection, "A"), None, cancelled, subject_id=request)
        assert db.execute("SELECT submissions, sent_back_at FROM standings").fetchone() == (2, None)
