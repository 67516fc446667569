import json

import pytest

from chartadate.access.roles import OPERATOR
from chartadate.dates.ranges import YearRange
from chartadate.errors import ChartadateError, NotAllowedError
from chartadate.store.desk.tasks import Work
from chartadate.store.desk.transcriptions import progress_counts
from chartadate.store.people import accounts
from chartadate.workflows.desk import reviewing
from chartadate.workflows.desk.drafts import renew_lease, save_draft
from chartadate.workflows.desk.guesses import crowd_guesses
from chartadate.workflows.desk.my_work import PieceStatus, everyones_progress, my_transcriptions
from chartadate.workflows.desk.queue import Lull, next_task
from chartadate.workflows.desk.settings import DeskSettings, change_desk_settings
from chartadate.workflows.desk.texts import account_changed, complete_blocks
from chartadate.workflows.desk.transcribing import flag_unreadable, lay_out, make_guess, take_up
from chartadate.workflows.exporting.charters import contributors
from chartadate.workflows.people.managing import everyone, set_blocked, set_password, work_done
from chartadate.workflows.people.own_account import delete_account, personal_data, set_credited
from tests.support.desks import (
    approve,
    edit_of,
    give_back,
    id_of,
    open_review,
    photographed,
    stock,
    task_at,
    text_of,
    transcribe,
)
from tests.support.people import PASSWORD

THREE = ("Omnibus salutem in domino", "Omnibus vere salutem\nin domino", "Omnibus salutem in deo")


def block(collection, actor, blocked=True):
    with collection.writing() as db:
        accounts.update(db, actor.account_id, blocked=blocked)
    account_changed(collection, actor.account_id)


def credited(collection):
    with collection.writing() as db:
        db.execute("UPDATE accounts SET credited = NOT deleted")
        return list(contributors(db).values())


def versions(collection, archivist):
    return reviewing.history_of(collection, archivist, "A").versions


def test_the_model_gets_the_approved_text_else_the_consensus_else_the_submission(
    collection, people
):
    stock(collection, "A", needed=3)
    transcribe(collection, people[1], "A", THREE[1])
    assert text_of(collection, "A") == THREE[1]
    transcribe(collection, people[0], "A", THREE[0])
    assert next_task(collection, people[3], Work.REVIEW) is Lull.NONE_FOR_YOU
    transcribe(collection, people[2], "A", THREE[2])
    assert text_of(collection, "A") == THREE[0]
    assert next_task(collection, people[3], Work.REVIEW).work is Work.REVIEW
    assert len(open_review(collection, people[3], "A").proposal.disputes) == 2
    approve(collection, people[3], "A", "Omnibus salutem in Domino")
    assert text_of(collection, "A") == "Omnibus salutem in Domino"
    assert credited(collection) == [["Bo", "Ada", "Cai", "Dag"]]


def test_one_person_has_one_vote_and_a_repeated_submission_adds_nothing(collection, ada, archivist):
    stock(collection, "A", needed=3)
    for text in ("first try", "second go", "second go"):
        transcribe(collection, ada, "A", text)
    assert text_of(collection, "A") == "second go"
    assert [version.text for version in versions(collection, archivist)] == [
        "first try",
        "second go",
    ]


def test_nobody_reviews_or_restores_their_own(collection, archivist):
    stock(collection, "A")
    transcribe(collection, archivist, "A", "Omnibus")
    assert next_task(collection, archivist, Work.REVIEW) is Lull.NONE_FOR_YOU
    with pytest.raises(NotAllowedError, match="their own"):
        open_review(collection, archivist, "A")
    (own,) = versions(collection, archivist)
    with pytest.raises(NotAllowedError, match="their own"):
        reviewing.restore(collection, archivist, own.charter_id, own.id)


def test_the_archivist_can_keep_reviewing_from_volunteers(collection, ada, bo, archivist):
    stock(collection, "A")
    transcribe(collection, ada, "A", "Omnibus")
    change_desk_settings(collection, archivist, DeskSettings(1, False, ""))
    with pytest.raises(NotAllowedError, match="archivist reviews"):
        open_review(collection, bo, "A")


def test_returned_text_stops_counting_and_comes_back_with_its_note(collection, ada, bo):
    stock(collection, "A", "B")
    transcribe(collection, ada, "A", "Omnibus")
    task = transcribe(collection, ada, "A", "Omnibus sal")
    with pytest.raises(ChartadateError, match="add a note"):
        give_back(collection, bo, "A", note=" ")
    give_back(collection, bo, "A", note="Nearly there!")
    assert (text_of(collection, "A"), credited(collection)) == ("", [])
    (piece,) = my_transcriptions(collection, ada)
    assert (piece.status, piece.verdict.note) == (PieceStatus.RETURNED, "Nearly there!")
    assert next_task(collection, ada, Work.TRANSCRIBE).token == task.token
    desk = lay_out(collection, ada, task.token)
    assert (desk.draft.text, desk.notes[0].note) == ("Omnibus sal", "Nearly there!")
    transcribe(collection, ada, "A", "Omnibus salutem")
    approve(collection, bo, "A")
    assert text_of(collection, "A") == "Omnibus salutem"
    assert my_transcriptions(collection, ada)[0].status is PieceStatus.APPROVED


def test_a_review_of_a_text_that_has_changed_since_is_refused(collection, ada, bo):
    stock(collection, "A")
    transcribe(collection, ada, "A", "Omnibus")
    review = open_review(collection, bo, "A")
    transcribe(collection, ada, "A", "Omnibus salutem")
    edit = edit_of(collection, review.task, "Omnibus", review.basis)
    with pytest.raises(ChartadateError, match="since you opened it"):
        reviewing.approve(collection, bo, review.task.token, edit)
    assert text_of(collection, "A") == "Omnibus salutem"


def test_late_work_does_not_displace_an_approved_text(collection, people, archivist):
    stock(collection, "A")
    transcribe(collection, people[0], "A", "Omnibus")
    approve(collection, people[1], "A")
    transcribe(collection, people[2], "A", "Omnibus salutem")
    assert text_of(collection, "A") == "Omnibus"
    assert next_task(collection, people[3], Work.REVIEW) is Lull.NONE_FOR_YOU
    assert open_review(collection, archivist, "A").standing_text == "Omnibus"


def test_only_the_archivist_replaces_the_catalogues_text(collection, ada, bo, archivist):
    stock(collection, photographed("A", text="the edition"))
    transcribe(collection, ada, "A", "my reading")
    assert (text_of(collection, "A"), credited(collection)) == ("the edition", [])
    with pytest.raises(NotAllowedError):
        open_review(collection, bo, "A")
    approve(collection, archivist, "A", "my reading")
    assert (text_of(collection, "A"), credited(collection)[0][0]) == ("my reading", "Ada")
    reviewing.restore(collection, archivist, id_of(collection, "A"), None)
    assert (text_of(collection, "A"), credited(collection)) == ("the edition", [])


def test_a_revert_is_one_more_version(collection, ada, bo, archivist):
    stock(collection, "A")
    transcribe(collection, ada, "A", "Omnibus")
    approve(collection, bo, "A", "spoilt")
    first = versions(collection, archivist)[0]
    reviewing.restore(collection, archivist, first.charter_id, first.id)
    assert text_of(collection, "A") == "Omnibus"
    assert [v.text for v in versions(collection, archivist)] == ["Omnibus", "spoilt", "Omnibus"]
    assert credited(collection) == [["Ada"]]


def test_blocking_takes_work_out_and_unblocking_puts_it_back(collection, ada, bo):
    stock(collection, "A")
    transcribe(collection, ada, "A", "Omnibus")
    approve(collection, bo, "A", "Omnibus corrected")
    for actor, without in ((ada, ""), (bo, "Omnibus")):
        block(collection, actor)
        assert text_of(collection, "A") == without
        block(collection, actor, False)
        assert text_of(collection, "A") == "Omnibus corrected"


def test_a_deleted_accounts_text_stays_unnamed_and_its_drafts_go(collection, ada):
    stock(collection, "A")
    transcribe(collection, ada, "A", "Omnibus")
    assert [d["text"] for d in json.loads(personal_data(collection, ada))["drafts"]] == ["Omnibus"]
    set_password(collection, OPERATOR, ada.account_id, PASSWORD)
    delete_account(collection, ada, PASSWORD)
    with collection.reading() as db:
        assert db.execute("SELECT * FROM drafts").fetchall() == []
    account_changed(collection, ada.account_id)
    assert (text_of(collection, "A"), credited(collection)) == ("Omnibus", [])


def test_a_returned_transcription_does_not_uphold_a_vandals_text(collection, people, archivist):
    ada, bo, vandal, _ = people
    stock(collection, "A")
    transcribe(collection, ada, "A", "Omnibus")
    give_back(collection, bo, "A")
    transcribe(collection, vandal, "A", "Omnibus rubbish")
    approve(collection, bo, "A")
    approval = versions(collection, archivist)[-1]
    reviewing.restore(collection, archivist, approval.charter_id, approval.id)
    block(collection, vandal)
    assert text_of(collection, "A") == ""
    with pytest.raises(ChartadateError, match="blocked account"):
        reviewing.restore(collection, archivist, approval.charter_id, approval.id)


def test_the_text_before_a_vandals_comes_back(collection, people, archivist):
    ada, bo, vandal, _ = people
    stock(collection, "A")
    transcribe(collection, ada, "A", "Omnibus salutem")
    approve(collection, bo, "A")
    transcribe(collection, vandal, "A", "Omnibus")
    approve(collection, archivist, "A", "Omnibus")
    block(collection, vandal)
    assert text_of(collection, "A") == "Omnibus salutem"


def test_an_approval_falls_only_if_it_took_a_blocked_accounts_words(collection, people):
    ada, bo, vandal, _ = people
    stock(collection, "A", "B", needed=2)
    for reference, approved in (("A", "Omnibus salutem rubbish"), ("B", "Omnibus salutes")):
        transcribe(collection, ada, reference, "Omnibus salutm")
        transcribe(collection, vandal, reference, "Omnibus salutem rubbish")
        approve(collection, bo, reference, approved)
    block(collection, vandal)
    assert [text_of(collection, key) for key in "AB"] == ["Omnibus salutm", "Omnibus salutes"]
    # The vandal had this word too, but the reviewer is no longer shown that.
    approve(collection, bo, "A", "Omnibus salutem")
    assert text_of(collection, "A") == "Omnibus salutem"


def test_a_review_that_showed_blocked_work_is_refused(collection, people):
    stock(collection, "A", needed=2)
    transcribe(collection, people[0], "A", "Omnibus")
    transcribe(collection, people[1], "A", "Omnibus rubbish")
    review = open_review(collection, people[2], "A")
    block(collection, people[1])
    edit = edit_of(collection, review.task, review.proposal.text, review.basis)
    with pytest.raises(ChartadateError, match="since you opened it"):
        reviewing.approve(collection, people[2], review.task.token, edit)


def test_a_block_that_was_cut_short_is_completed(collection, ada):
    stock(collection, "A")
    transcribe(collection, ada, "A", "rubbish")
    with collection.writing() as db:
        accounts.update(db, ada.account_id, blocked=True)
    complete_blocks(collection)
    assert text_of(collection, "A") == ""


def test_a_deleted_account_can_be_blocked(collection, ada, bo):
    stock(collection, "A")
    make_guess(collection, ada, task_at(collection, ada, "A").token, YearRange(1000, 1001))
    transcribe(collection, ada, "A", "rubbish")
    for actor in (ada, bo):
        delete_account(collection, actor, PASSWORD)
    (former,) = [person for person in everyone(collection, OPERATOR) if person.deleted]
    assert former.name == f"Former volunteer {ada.account_id}"
    assert work_done(collection, OPERATOR, former.id)[:3] == (1, 1, 0)
    assert crowd_guesses(collection)
    set_blocked(collection, OPERATOR, former.id, True)
    assert (text_of(collection, "A"), crowd_guesses(collection)) == ("", {})
    with pytest.raises(ChartadateError, match="has been deleted"):
        set_password(collection, OPERATOR, former.id, PASSWORD)


def test_an_approval_can_be_undone_by_its_reviewer_until_somebody_goes_on(collection, people):
    ada, bo, cai, _ = people
    stock(collection, "A")
    transcribe(collection, ada, "A", "Omnibus")
    own, others = (task_at(collection, actor, "A", Work.REVIEW) for actor in (bo, cai))
    approve(collection, bo, "A", "Omnibus corrected")
    with pytest.raises(ChartadateError, match="cannot be undone"):
        reviewing.undo_approval(collection, cai, others.token)
    for _ in range(2):  # the second time, because the answer was lost
        reviewing.undo_approval(collection, bo, own.token)
    assert (text_of(collection, "A"), credited(collection)) == ("Omnibus", [["Ada"]])
    assert my_transcriptions(collection, ada)[0].status is PieceStatus.SUBMITTED
    review = open_review(collection, bo, "A")
    assert (review.draft.text, review.draft.basis) == ("Omnibus corrected", review.basis)
    approve(collection, bo, "A")
    transcribe(collection, ada, "A", "Omnibus salutem")
    with pytest.raises(ChartadateError, match="cannot be undone"):
        reviewing.undo_approval(collection, bo, own.token)


def test_going_back_credits_those_who_made_that_text(collection, people, archivist):
    stock(collection, "A")
    transcribe(collection, people[0], "A", "Omnibus")
    approve(collection, people[1], "A", "Omnibus corrected")
    transcribe(collection, people[2], "A", "Too late")
    first, corrected, _ = versions(collection, archivist)
    for version, names in ((first, ["Ada"]), (corrected, ["Ada", "Bo"])):
        reviewing.restore(collection, archivist, version.charter_id, version.id)
        assert credited(collection) == [names]


def test_exports_name_only_those_who_agree(collection, ada, bo):
    stock(collection, "A")
    transcribe(collection, ada, "A", "Omnibus")
    approve(collection, bo, "A", "Omnibus corrected")
    assert collection.read(contributors) == {}
    set_credited(collection, bo, True)
    assert collection.read(contributors) == {id_of(collection, "A"): ["Bo"]}
    set_credited(collection, bo, False)
    assert collection.read(contributors) == {}


def test_reading_ones_own_finished_text_keeps_nobody_out(collection, ada, bo):
    stock(collection, "A", needed=2)
    task = transcribe(collection, ada, "A", "Omnibus")
    take_up(collection, ada, task.token)
    renew_lease(collection, ada, task.token)
    save_draft(collection, ada, task.token, edit_of(collection, task, "Omnibus sal"))
    assert next_task(collection, ada, Work.TRANSCRIBE).token == task.token
    assert next_task(collection, bo, Work.TRANSCRIBE).charter_id == task.charter_id


def test_ones_own_data_holds_earlier_drafts_and_flags(collection, ada):
    stock(collection, "A")
    task = task_at(collection, ada, "A")
    for text in ("Omnibus " * 20, "x"):
        save_draft(collection, ada, task.token, edit_of(collection, task, text))
    flag_unreadable(collection, ada, task.token, "blurred")
    data = json.loads(personal_data(collection, ada))
    assert [draft["text"] for draft in data["earlier_drafts"]] == ["Omnibus " * 20]
    assert [(flag["note"], flag["charter"]) for flag in data["flags"]] == [("blurred", None)]


def test_progress_and_a_leaderboard_of_those_who_asked(collection, people):
    stock(collection, "A", "B", "C")
    transcribe(collection, people[0], "A", "Omnibus")
    transcribe(collection, people[1], "B", "Noverint")
    approve(collection, people[1], "A")
    assert everyones_progress(collection, people[0])[1] == []
    with collection.writing() as db:
        accounts.update(db, people[1].account_id, on_leaderboard=True)
        counts = progress_counts(db)
    assert everyones_progress(collection, people[0])[1] == [("Bo", 1, 1, 0)]
    assert (counts.transcribed, counts.approved, counts.untranscribed) == (2, 1, 1)
    assert (counts.unreviewed, counts.volunteers) == (1, 2)
