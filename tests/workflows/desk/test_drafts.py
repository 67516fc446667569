import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from chartadate.errors import ChartadateError, NotAllowedError
from chartadate.store.desk import tasks
from chartadate.workflows.desk.checks import LONGEST_TEXT
from chartadate.workflows.desk.drafts import Edit, Saved, earlier_texts, save_draft
from chartadate.workflows.desk.transcribing import submit
from tests.support.desks import draft_of, edit_of, stock, task_at, text_of


@pytest.fixture
def task(collection, ada):
    stock(collection, "A")
    return task_at(collection, ada, "A")


@pytest.fixture
def save(collection, ada, task):
    return lambda *edit: save_draft(collection, ada, task.token, Edit(*edit))


def earlier(collection, actor, task):
    return [text for _, _, text in earlier_texts(collection, actor, task.token)]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0")))
def test_text_is_stored_as_typed(collection, ada, task, text):
    typed = f" <b>&amp; \uf1ac e\u0304 {text}\n"
    submit(collection, ada, task.token, edit_of(collection, task, typed))
    assert text_of(collection, "A") == typed


def test_a_draft_never_reaches_the_model(collection, save):
    save("Omnibus", 0, "tab", 1)
    assert text_of(collection, "A") == ""


def test_a_stale_save_is_refused_and_kept(collection, ada, task, save):
    assert save("first tab", 0, "one", 1) == Saved(1)
    assert save("second", 0, "two", 1) == Saved(1, "first tab")
    assert save("second tab", 0, "two", 2) == Saved(1, "first tab")
    assert draft_of(collection, task).text == "first tab"
    assert earlier(collection, ada, task) == ["second tab"]


def test_the_text_that_loses_a_conflict_is_kept(collection, ada, task, save):
    save("first tab", 0, "one", 1)
    assert save("second tab", 1, "two", 1) == Saved(2)
    assert earlier(collection, ada, task) == ["first tab"]
    assert save("first tab again", 1, "one", 2).conflict == "second tab"


def test_a_stale_submission_is_refused(collection, ada, task, save):
    save("first tab", 0, "one", 1)
    assert submit(collection, ada, task.token, Edit("second", 0, "two", 1)).conflict
    assert text_of(collection, "A") == ""


def test_a_lost_answer_is_no_conflict_and_a_late_request_undoes_nothing(collection, task, save):
    save("Omni", 0, "tab", 4)
    assert save("Omnibus", 0, "tab", 7).conflict is None
    save("Omnib", 0, "tab", 5)
    assert draft_of(collection, task).text == "Omnibus"
    save("Omnibus", 0, "tab", 9)
    save("Omnibusq", 0, "tab", 8)
    assert draft_of(collection, task).text == "Omnibus"


def test_submissions_of_one_charter_are_limited(collection, ada, task):
    for number in range(50):
        submit(collection, ada, task.token, Edit(f"text {number}", 0, "tab", number))
    with pytest.raises(ChartadateError, match="50 times"):
        submit(collection, ada, task.token, Edit("one more", 0, "tab", 50))


@pytest.mark.parametrize("instead", ["x", "Omnibus ", "pasted over it " * 20])
def test_a_large_deletion_can_be_recovered(collection, ada, task, save, instead):
    save("Omnibus " * 20, 0, "tab", 1)
    save(instead, 1, "tab", 2)
    assert earlier(collection, ada, task) == ["Omnibus " * 20]


def test_earlier_drafts_are_bounded_but_a_refused_one_stays(collection, ada, task, save):
    save("start", 0, "tab", 0)
    save("refused", 0, "other", 1)
    for number in range(1, 100):
        save(f"{number} " * 50 if number % 2 else "x", 0, "tab", number)
    with collection.reading() as db:
        assert len(tasks.earlier_drafts(db, task)) == tasks.EARLIER_DRAFTS
    assert "refused" in earlier(collection, ada, task)


def test_too_long_a_text_is_refused_and_the_draft_stays(collection, task, save):
    save("Omnibus", 0, "tab", 1)
    with pytest.raises(ChartadateError, match="limit is 50,000"):
        save("x" * (LONGEST_TEXT + 1), 1, "tab", 2)
    assert draft_of(collection, task).text == "Omnibus"


def test_nobody_saves_into_another_persons_task(collection, bo, task):
    with pytest.raises(NotAllowedError):
        save_draft(collection, bo, task.token, Edit("mine", 0, "tab", 1))


def test_an_empty_text_cannot_be_submitted(collection, ada, task):
    with pytest.raises(ChartadateError, match="no text"):
        submit(collection, ada, task.token, Edit(" \n", 0, "tab", 1))
