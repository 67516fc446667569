import pytest
from click.testing import CliRunner

from chartadate.cli import main
from chartadate.workflows.people.own_account import delete_account
from chartadate.workflows.people.signing_in import sign_in
from tests.support.desks import stock, text_of, transcribe
from tests.support.people import PASSWORD, make_account


@pytest.fixture
def user(collection):
    def run(*arguments, typed=None):
        command = ["user", *arguments, "--collection", str(collection.folder)]
        return CliRunner().invoke(main, command, input=typed)

    return run


def test_accounts_are_managed_from_the_command_line(collection, user):
    assert user("add", "Gudrun", "--role", "Archivist", typed="first password\n").exit_code == 0
    user("add", "Åsa", typed="second password\r\n")
    user("block", "åsa")
    assert user("list").output == "archivist  Gudrun\nvolunteer  Åsa  (blocked)\n"
    user("unblock", "Åsa")
    assert sign_in(collection, "Åsa", "second password", "")
    user("role", "Åsa", "archivist")
    user("password", "Åsa", typed="third password\n")
    assert user("list").output == "archivist  Gudrun\narchivist  Åsa\n"
    assert sign_in(collection, "Åsa", "third password", "")


def test_a_deleted_account_is_blocked_by_its_number(collection, user):
    vandal = make_account(collection, "Vandal")
    stock(collection, "A")
    transcribe(collection, vandal, "A", "rubbish")
    delete_account(collection, vandal, PASSWORD)
    assert "is taken" in user("add", "former volunteer 1", typed=PASSWORD).output
    user("block", "Former volunteer 1")
    assert user("list").output == "deleted  Former volunteer 1  (blocked)\n"
    assert text_of(collection, "A") == ""


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["block", "Nobody"], "Nobody is called Nobody"), (["add", "Åsa"], "A password needs")],
)
def test_a_failure_is_one_line_and_a_non_zero_exit(user, arguments, cause):
    result = user(*arguments, typed="")
    assert result.exit_code == 1
    assert cause in result.output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--address", "0.0.0.0"], "--public-url"),
        (["--public-url", "archive.example.org"], "should look like"),
        (["--public-url", "https://archive.example.org:port/"], "should look like"),
    ],
)
def test_serve_explains_a_wrong_address(tmp_path, arguments, cause):
    result = CliRunner().invoke(main, ["serve", "--collection", str(tmp_path), *arguments])
    assert result.exit_code == 1
    assert cause in result.output
