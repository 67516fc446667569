import pytest

from chartadate.crowd.reliability import Skill
from chartadate.crowd.versions import VersionKind
from chartadate.dates.ranges import YearRange
from chartadate.dating.evidence import LANGUAGE
from chartadate.errors import ChartadateError, NotAllowedError
from chartadate.store.charters import get_charter
from chartadate.store.desk.guesses import Made, guesses_at
from chartadate.store.desk.tasks import Work
from chartadate.store.people import accounts
from chartadate.workflows.dating.estimates import estimate_of
from chartadate.workflows.desk.drafts import save_draft
from chartadate.workflows.desk.guesses import crowd_guesses, volunteer_errors
from chartadate.workflows.desk.my_work import my_record
from chartadate.workflows.desk.queue import Lull, next_task
from chartadate.workflows.desk.texts import add_version
from chartadate.workflows.desk.transcribing import (
    lay_out,
    leave_out_guess,
    make_guess,
    show_answer,
    update_estimate,
)
from chartadate.workflows.people.own_account import _personal_work
from chartadate.workflows.permissions import note_shown
from tests.support.desks import (
    edit_of,
    id_of,
    open_review,
    photographed,
    scribble,
    stock,
    task_at,
    transcribe,
)
from tests.support.people import make_account, publish


def guess(collection, actor, reference, low=1300, high=1400, **options):
    task = task_at(collection, actor, reference, Work.GUESS)
    make_guess(collection, actor, task.token, YearRange(low, high), **options)
    return task


def marks(collection):
    with collection.reading() as db:
        return [stored.made for stored in guesses_at(db)]


def test_only_the_first_guess_is_blind_and_a_repeat_is_not_stored(collection, ada):
    stock(collection, photographed("A", "1350"))
    for low in (1300, 1300, 1340):
        guess(collection, ada, "A", low)
    assert marks(collection) == [Made.BLIND, Made.AFTER_READING]
    ((fused,),) = crowd_guesses(collection).values()
    assert fused.years == YearRange(1300, 1400)


@pytest.mark.parametrize("way", ["ticked", "typed", "left out", "reviewed"])
def test_a_guess_after_reading_never_counts_at_a_dated_charter(collection, ada, bo, way):
    stock(collection, photographed("A", "1350"))
    task = task_at(collection, ada, "A")
    if way == "typed":
        save_draft(collection, ada, task.token, edit_of(collection, task, "anno m ccc l"))
    elif way == "left out":
        leave_out_guess(collection, ada, task.token)
    elif way == "reviewed":
        transcribe(collection, bo, "A", "anno m ccc l")
        open_review(collection, ada, "A")
    guess(collection, ada, "A", read_a_date=way == "ticked")
    assert marks(collection) == [Made.AFTER_READING]
    assert (crowd_guesses(collection), volunteer_errors(collection)) == ({}, [])


def test_at_an_undated_charter_reading_helps_but_echoing_the_model_does_not(collection, ada):
    stock(collection, "A")
    task = guess(collection, ada, "A", read_a_date=True)
    show_answer(collection, ada, task.token)
    guess(collection, ada, "A", 1349, 1351)
    assert marks(collection) == [Made.AFTER_READING, Made.AFTER_ANSWER]
    assert crowd_guesses(collection)[task.charter_id][0].years == YearRange(1300, 1400)


@pytest.mark.parametrize("shared", [{"group": "book"}, {"images": (scribble("same"),)}])
def test_an_answer_also_gives_away_its_group_and_its_image(collection, ada, shared):
    stock(collection, photographed("A", "1350", **shared), photographed("B", "1350", **shared))
    publish(collection, True)
    note_shown(collection, ada, [id_of(collection, "A")])
    assert next_task(collection, ada, Work.GUESS) is Lull.NONE_FOR_YOU
    guess(collection, ada, "B")
    assert marks(collection) == [Made.AFTER_ANSWER]


def test_a_specimen_is_never_the_charter_in_hand_and_never_a_test_afterwards(collection, people):
    stock(collection, "U", *(photographed(f"D{n}", f"{1200 + 20 * n}") for n in range(9)))
    ada, bo = people[:2]
    shown = lay_out(collection, ada, task_at(collection, ada, "U").token).specimens
    specimens = {specimen.page.charter_id for specimen in shown}
    assert len(specimens) == 3
    asked = set()
    while not isinstance(task := next_task(collection, ada, Work.GUESS), Lull):
        make_guess(collection, ada, task.token, YearRange(1300, 1400))
        asked.add(task.charter_id)
    assert len(asked) == 7
    assert not asked & specimens
    with collection.reading() as db:
        first = get_charter(db, min(specimens))
    assert not lay_out(collection, ada, task_at(collection, ada, first.reference).token).guess_first
    desk = lay_out(collection, bo, task_at(collection, bo, first.reference).token)
    assert desk.guess_first
    assert first.years not in [specimen.years for specimen in desk.specimens]


def test_the_archivists_note_waits_for_the_guess(collection, ada):
    stock(collection, photographed("A", "1350"))
    with collection.writing() as db:
        add_version(
            db, id_of(collection, "A"), None, VersionKind.SENT_BACK, note="Is it really 1350?"
        )
    task = task_at(collection, ada, "A")
    assert lay_out(collection, ada, task.token).notes == []
    make_guess(collection, ada, task.token, YearRange(1300, 1400))
    assert len(lay_out(collection, ada, task.token).notes) == 1


def test_no_answer_before_the_work_is_in(collection, ada):
    stock(collection, photographed("letter-1377", "1377"))
    task = task_at(collection, ada, "letter-1377")
    make_guess(collection, ada, task.token, YearRange(1300, 1400))
    with pytest.raises(NotAllowedError):
        show_answer(collection, ada, task.token)
    assert my_record(collection, ada).trials == []
    assert "1377" not in str(_personal_work(collection, ada.account_id))
    transcribe(collection, ada, "letter-1377", "Omnibus")
    answer = show_answer(collection, ada, task.token)
    assert answer.charter.years == YearRange(1377, 1377)
    assert answer.no_basis == "no model has been trained yet"
    assert len(my_record(collection, ada).trials) == 1


def test_bias_is_learned_but_never_from_the_charter_itself(collection, ada, bo):
    stock(collection, "U", *(photographed(f"D{n}", "1300") for n in range(12)))
    for number in range(12):
        guess(collection, ada, f"D{number}", 1340, 1380)
    guess(collection, ada, "U")
    guess(collection, bo, "D0")
    found = crowd_guesses(collection)
    skill = found[id_of(collection, "U")][0].skill
    assert (skill.count, skill.bias) == (12, pytest.approx(60, abs=8))
    by_ada, by_bo = found[id_of(collection, "D0")]
    assert (by_ada.skill.count, by_bo.skill) == (11, Skill())
    assert volunteer_errors(collection)[0] == ("", 20, 3600, 60, 12)
    with collection.writing() as db:
        accounts.update(db, ada.account_id, blocked=True)
    assert list(crowd_guesses(collection).values()) == [[by_bo]]


def test_a_copy_tests_nobody(collection, ada):
    stock(collection, photographed("A", "1200", tradition="copy"))
    guess(collection, ada, "A")
    assert volunteer_errors(collection) == []


def test_an_impossible_year_is_refused(collection, ada):
    stock(collection, "A")
    with pytest.raises(ChartadateError, match="within the years"):
        guess(collection, ada, "A", 1300, 13000)


def test_guesses_at_one_charter_are_limited(collection, ada):
    stock(collection, "A")
    for year in range(1300, 1320):
        guess(collection, ada, "A", year)
    with pytest.raises(ChartadateError, match="20 guesses"):
        guess(collection, ada, "A", 1320)


def test_a_guess_moves_the_estimate_and_the_answer_follows_ones_own_text(practice_collection):
    collection = practice_collection
    with collection.reading() as db:
        early, *_, late = db.execute(
            """SELECT text FROM charters JOIN texts ON charter_id = id
            WHERE text != '' AND year_min ORDER BY year_min"""
        ).fetchall()
        key, name = db.execute(
            "SELECT id, reference FROM charters WHERE NOT text_length"
        ).fetchone()
    ada, bo = make_account(collection, "Ada"), make_account(collection, "Bo")
    before = estimate_of(collection, key).posterior
    task = guess(collection, ada, name, before.median + 20, before.median + 60)
    update_estimate(collection, ada, task.token)
    with collection.reading() as db:
        stored = "SELECT mean, guess_count FROM current_estimates WHERE charter_id = ?"
        mean, count = db.execute(stored, [key]).fetchone()
    assert (mean > before.mean, count) == (True, 1)
    tasks = [transcribe(collection, ada, name, *early), transcribe(collection, bo, name, *late)]
    answers = [show_answer(collection, a, t.token) for a, t in zip((ada, bo), tasks, strict=True)]
    first, second = (answer.estimate.prediction.curves[LANGUAGE].mean for answer in answers)
    assert first < second - 20
