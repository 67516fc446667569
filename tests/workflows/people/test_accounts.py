import json
import time

import pytest

from chartadate.access.rate_limits import TooOftenError
from chartadate.access.roles import OPERATOR, VISITOR, Role
from chartadate.crowd.versions import VersionKind
from chartadate.errors import ChartadateError, NotAllowedError
from chartadate.formats.records import CharterRecord
from chartadate.store.charters import find_charter, texts_of
from chartadate.store.people import tokens
from chartadate.store.people.accounts import find_account, list_accounts, password_hash_of
from chartadate.store.people.tokens import DAY
from chartadate.workflows.desk.texts import add_version
from chartadate.workflows.exporting.charters import contributors
from chartadate.workflows.importing.imports import import_records
from chartadate.workflows.people import managing, own_account
from chartadate.workflows.people.signing_in import (
    actor_of,
    first_archivist_link,
    reset_password,
    sign_in,
    sign_out,
    sign_up,
)
from tests.support.people import PASSWORD, make_account

HERE = "192.0.2.1"
TEXT = "Omnibus presentes litteras inspecturis salutem"


@pytest.fixture
def archivist(collection):
    return make_account(collection, "Gudrun", Role.ARCHIVIST)


@pytest.fixture
def volunteer(collection):
    return make_account(collection, "Åsa Berg")


@pytest.fixture
def transcribed(collection, volunteer):
    """The id of a charter that the volunteer has transcribed."""
    import_records(collection, OPERATOR, [CharterRecord("A1", date="1300", text="Sciant omnes")])
    with collection.writing() as db:
        charter_id = find_charter(db, "A1").id
        add_version(db, charter_id, None, VersionKind.SENT_BACK)
        add_version(db, charter_id, volunteer.account_id, VersionKind.SUBMITTED, TEXT)
    return charter_id


TABLES = "SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE TABLE%'"


def all_rows(db):
    return str([db.execute(f"SELECT * FROM {name}").fetchall() for (name,) in db.execute(TABLES)])


def days_later(monkeypatch, days):
    then = time.time() + days * DAY
    monkeypatch.setattr(time, "time", lambda: then)


def test_signing_up_makes_a_volunteer_and_keeps_no_secret_readable(collection):
    token = sign_up(collection, "  Åsa   Berg ", PASSWORD, HERE)
    actor = actor_of(collection, token)
    assert (actor.name, actor.role) == ("Åsa Berg", Role.VOLUNTEER)
    with collection.reading() as db:
        assert password_hash_of(db, actor.account_id).startswith("$argon2id$")
        everything = all_rows(db)
    assert PASSWORD not in everything
    assert token not in everything


@pytest.mark.parametrize("typed", ["åsa berg", "A\u030asa Berg", " ÅSA\u00a0BERG ", "Åｓa Berg"])
def test_a_name_is_the_same_however_it_is_typed(collection, volunteer, typed):
    assert actor_of(collection, sign_in(collection, typed, PASSWORD, HERE)) == volunteer
    with pytest.raises(ChartadateError, match="is taken"):
        sign_up(collection, typed, PASSWORD, HERE)


@pytest.mark.parametrize(
    ("name", "password", "cause"),
    [
        (" ", PASSWORD, "at least one letter"),
        ("x" * 61, PASSWORD, "at most 60"),
        ("Gud\u202erun", PASSWORD, "invisible"),
        ("Gudrun\0", PASSWORD, "invisible"),
        ("Gudrun", "short", "8 to 200"),
        ("Gudrun", "x" * 201, "8 to 200"),
    ],
)
def test_a_bad_name_or_password_is_explained(collection, name, password, cause):
    with pytest.raises(ChartadateError, match=cause):
        sign_up(collection, name, password, HERE)


@pytest.mark.parametrize(("name", "password"), [("Åsa Berg", "wrong"), ("Nobody", ""), ("", "")])
def test_a_wrong_sign_in_does_not_say_which_part_was_wrong(collection, volunteer, name, password):
    with pytest.raises(ChartadateError, match="name and password do not match"):
        sign_in(collection, name, password, HERE)


def test_guessing_passwords_is_stopped_without_locking_the_owner_out(collection, volunteer):
    for _ in range(8):
        with pytest.raises(ChartadateError, match="do not match"):
            sign_in(collection, volunteer.name, "a guess", HERE)
    with pytest.raises(TooOftenError):
        sign_in(collection, volunteer.name.upper(), PASSWORD, HERE)
    assert sign_in(collection, volunteer.name, PASSWORD, "192.0.2.2")


def test_good_sign_ins_are_not_counted(collection, volunteer):
    assert len({sign_in(collection, volunteer.name, PASSWORD, HERE) for _ in range(10)}) == 10


def test_sign_ups_from_one_address_are_limited_but_a_roomful_gets_in(collection, monkeypatch):
    monkeypatch.setattr("chartadate.workflows.people.signing_in.hash_password", str)
    for number in range(150):
        sign_up(collection, f"Reader {number}", PASSWORD, HERE)
    with pytest.raises(TooOftenError):
        sign_up(collection, "One more", PASSWORD, HERE)
    invitation = managing.invite(collection, OPERATOR, Role.VOLUNTEER)
    assert sign_up(collection, "One more", PASSWORD, HERE, invitation)


def test_a_session_lasts_while_it_is_used(collection, volunteer, monkeypatch):
    used, idle, ended = (sign_in(collection, volunteer.name, PASSWORD, HERE) for _ in range(3))
    sign_out(collection, ended)
    assert actor_of(collection, ended) == VISITOR
    for _ in range(2):
        days_later(monkeypatch, 60)
        assert actor_of(collection, used) == volunteer
    assert actor_of(collection, idle) == VISITOR


def test_the_first_archivists_link_works_once(collection):
    stale, token = first_archivist_link(collection), first_archivist_link(collection)
    with pytest.raises(NotAllowedError):
        sign_up(collection, "Early", PASSWORD, HERE, stale)
    session = sign_up(collection, "Gudrun", PASSWORD, HERE, token)
    assert actor_of(collection, session).role is Role.ARCHIVIST
    with pytest.raises(NotAllowedError):
        sign_up(collection, "Late", PASSWORD, HERE, token)
    assert first_archivist_link(collection) is None


def test_the_first_link_dies_when_an_archivist_is_made_another_way(collection):
    token = first_archivist_link(collection)
    managing.add_person(collection, OPERATOR, "Gudrun", PASSWORD, Role.ARCHIVIST)
    with pytest.raises(NotAllowedError):
        sign_up(collection, "Late", PASSWORD, HERE, token)


def test_invitations_admit_as_many_as_they_say(collection, archivist):
    managing.set_invitation_only(collection, archivist, True)
    with pytest.raises(NotAllowedError, match="by invitation"):
        sign_up(collection, "Uninvited", PASSWORD, HERE)
    token = managing.invite(collection, archivist, Role.VOLUNTEER, uses=2)
    with pytest.raises(ChartadateError, match="is taken"):
        sign_up(collection, archivist.name, PASSWORD, HERE, token)
    for name in ("One", "Two"):
        sign_up(collection, name, PASSWORD, HERE, token)
    with pytest.raises(NotAllowedError, match="used or has expired"):
        sign_up(collection, "Three", PASSWORD, HERE, token)


@pytest.mark.parametrize("fate", ["withdrawn", "expired", "maker demoted", "maker blocked"])
def test_an_invitation_can_end(collection, archivist, monkeypatch, fate):
    make_account(collection, "Other", Role.ARCHIVIST)
    token = managing.invite(collection, archivist, Role.ARCHIVIST)
    if fate == "withdrawn":
        with collection.reading() as db:
            link = tokens.find_link(db, token)
        managing.withdraw_invitation(collection, archivist, link.id)
    elif fate == "expired":
        days_later(monkeypatch, managing.INVITATION_DAYS + 1)
    elif fate == "maker demoted":
        managing.set_role(collection, OPERATOR, archivist.account_id, Role.VOLUNTEER)
    else:
        managing.set_blocked(collection, OPERATOR, archivist.account_id, True)
    with pytest.raises(NotAllowedError):
        sign_up(collection, "Late", PASSWORD, HERE, token)


def test_a_reset_link_works_once_and_for_nothing_else(collection, archivist, volunteer):
    elsewhere = sign_in(collection, volunteer.name, PASSWORD, HERE)
    token = managing.make_reset_link(collection, archivist, volunteer.account_id)
    with pytest.raises(NotAllowedError):
        sign_up(collection, "Twin", PASSWORD, HERE, token)
    with pytest.raises(NotAllowedError):
        reset_password(collection, managing.invite(collection, archivist, Role.VOLUNTEER), PASSWORD)
    assert actor_of(collection, reset_password(collection, token, "a new password")) == volunteer
    assert actor_of(collection, elsewhere) == VISITOR
    assert sign_in(collection, volunteer.name, "a new password", HERE)
    with pytest.raises(NotAllowedError):
        reset_password(collection, token, "yet another")


def test_changing_a_password_signs_other_devices_out(collection, volunteer):
    here, there = (sign_in(collection, volunteer.name, PASSWORD, HERE) for _ in range(2))
    with pytest.raises(ChartadateError, match="not your password"):
        own_account.change_password(collection, volunteer, "wrong", "a new password", here)
    own_account.change_password(collection, volunteer, PASSWORD, "a new password", here)
    assert (actor_of(collection, here), actor_of(collection, there)) == (volunteer, VISITOR)


def test_blocking_shuts_out_at_once_and_takes_the_work_out(collection, volunteer, transcribed):
    def text():
        with collection.reading() as db:
            return texts_of(db)[transcribed]

    session = sign_in(collection, volunteer.name, PASSWORD, HERE)
    assert text() == TEXT
    managing.set_blocked(collection, OPERATOR, volunteer.account_id, True)
    assert (actor_of(collection, session), text()) == (VISITOR, "Sciant omnes")
    with pytest.raises(NotAllowedError, match="blocked"):
        sign_in(collection, volunteer.name, PASSWORD, HERE)
    managing.set_blocked(collection, OPERATOR, volunteer.account_id, False)
    assert text() == TEXT


def test_the_last_archivist_cannot_be_lost(collection, archivist):
    for leave in (
        lambda: managing.set_role(collection, archivist, archivist.account_id, Role.VOLUNTEER),
        lambda: managing.set_blocked(collection, archivist, archivist.account_id, True),
        lambda: own_account.delete_account(collection, archivist, PASSWORD),
    ):
        with pytest.raises(ChartadateError, match="only archivist"):
            leave()


def test_a_person_can_take_their_data_and_leave(collection, volunteer, transcribed):
    session = sign_in(collection, volunteer.name, PASSWORD, HERE)
    data = json.loads(own_account.personal_data(collection, volunteer))
    assert data["account"]["name"] == volunteer.name
    assert [entry["text"] for entry in data["transcriptions"]] == [TEXT]

    with pytest.raises(ChartadateError, match="not your password"):
        own_account.delete_account(collection, volunteer, "wrong")
    own_account.delete_account(collection, volunteer, PASSWORD)
    assert actor_of(collection, session) == VISITOR
    with collection.reading() as db:
        assert texts_of(db)[transcribed] == TEXT
        assert not contributors(db)
        assert [account.name for account in list_accounts(db)] == ["Former volunteer 1"]
        everything = all_rows(db).casefold()
    assert "åsa" not in everything
    assert "argon2" not in everything

    sign_up(collection, volunteer.name, PASSWORD, HERE)
    with collection.reading() as db:
        assert find_account(db, volunteer.name).id != volunteer.account_id
