"""A reviewer approves what they have seen, and nobody's correction is lost on the way."""

import pytest
from playwright.sync_api import expect

from chartadate.access.roles import Role
from chartadate.store.desk.transcriptions import progress_counts
from chartadate.workflows.people.own_account import delete_account
from tests.support.desks import stock, text_of, transcribe
from tests.support.people import PASSWORD, make_account
from tests.support.running import settle

# Ctrl+Enter, at the very moment when another text is in the box.
PRESS_AGAIN = """(first) => new MutationObserver((_, observer) => {
    const box = document.querySelector('.sheet textarea');
    if (!box || box.value === first) return;
    observer.disconnect();
    box.dispatchEvent(new KeyboardEvent('keydown', {key: 'Enter', ctrlKey: true, bubbles: true}));
}).observe(document.querySelector('.panel'), {childList: true})"""


@pytest.fixture
def ada(collection):
    return make_account(collection, "Ada")


@pytest.fixture
def visit(browser, collection, start_portal):
    return lambda path: start_portal(collection.folder).visit(browser, Role.ARCHIVIST, path)


def box(page):
    return page.get_by_role("textbox", name="Text to approve")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def reading(page, words):
    return page.locator(".readings").get_by_role("button", name=words)


def submit_all(collection, *texts):
    stock(collection, "A", needed=len(texts))
    for number, text in enumerate(texts):
        transcribe(collection, make_account(collection, f"Reader {number}"), "A", text)


@pytest.mark.parametrize("sent", [True, False], ids=["saved", "still in the browser"])
def test_an_old_draft_never_hides_the_authors_correction(collection, ada, visit, sent):
    stock(collection, "A")
    transcribe(collection, ada, "A", "Omnibus salutm")
    page = visit("review")
    if not sent:
        page.route("**/api/desk/save", lambda route: route.abort())
    box(page).fill("Omnibus, salutm")
    expect(page.locator(".saving")).to_have_text("Saved" if sent else "Kept in this browser")
    transcribe(collection, ada, "A", "Omnibus salutem")
    button(page, "Approve").click()
    expect(page.get_by_text("since you opened it")).to_be_visible()
    page.reload()
    expect(box(page)).to_have_value("Omnibus salutem")
    page.unroute("**/api/desk/save")
    page.reload()
    expect(page.locator(".note blockquote")).to_have_text("Omnibus, salutm")
    expect(box(page)).to_have_value("Omnibus salutem")
    box(page).fill("Omnibus, salutem")
    expect(page.locator(".saving")).to_have_text("Saved")
    page.reload()
    expect(box(page)).to_have_value("Omnibus, salutem")
    button(page, "Approve").click()
    expect(page.get_by_role("heading", name="Nothing to review")).to_be_visible()
    assert text_of(collection, "A") == "Omnibus, salutem"


def test_approving_twice_approves_one_charter_and_can_be_undone(collection, ada, visit):
    stock(collection, "A", "B")
    transcribe(collection, ada, "A", "Omnibus")
    transcribe(collection, ada, "B", "Noverint")
    page = visit("review")
    approvals = []
    page.on("request", lambda sent: sent.url.endswith("/approve") and approvals.append(sent))
    box(page).fill("Omnibus!")
    page.evaluate(PRESS_AGAIN, "Omnibus!")
    button(page, "Approve").click()
    expect(box(page)).to_have_value("Noverint")
    expect(button(page, "Approve")).to_be_enabled()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert (text_of(collection, "A"), len(approvals)) == ("Omnibus!", 1)

    button(page, "Undo").click()
    expect(box(page)).to_have_value("Omnibus!")
    assert (text_of(collection, "A"), len(approvals)) == ("Omnibus", 1)
    assert collection.read(progress_counts).approved == 0
    button(page, "Approve").click()
    expect(box(page)).to_have_value("Noverint")
    assert collection.read(progress_counts).approved == 1


def test_a_reading_brings_its_line_breaks(collection, visit):
    short, long = "Omnibus salutem in domino", "Omnibus\nvere et\nsem-\nper salutem in domino"
    submit_all(collection, short, short, long)
    page = visit("review")
    reading(page, "vere et semper").click()
    expect(box(page)).to_have_value(long)
    reading(page, "nothing").click()
    expect(box(page)).to_have_value(short)


def test_a_place_outlives_edits_beside_it(collection, visit):
    usual, other = "ego Olavus dedi terram et dedi pratum", "ego Olavus vendidi iam terram et"
    submit_all(collection, usual, usual, f"{other} dedi pratum")
    page = visit("review")
    for typed, place, chosen in (
        ("ego Olaus dedi terram et dedi pratum", "dedi", "ego Olaus vendidi iam terram et dedi"),
        ("ego Olavus dedi hanc terram et dedi pratum", "dedi", "ego Olavus vendidi iam hanc"),
        ("ego dedi\nterras et dedi pratum", "dedi", "ego vendidi iam\nterras et dedi pratum"),
        ("ego Olavus dedit terram et dedi pratum", "dedit", "ego Olavus vendidi iam terram et"),
        ("ego Olaus vendidi jam terram et dedi pratum", "vendidi jam", "ego Olaus vendidi iam ter"),
    ):
        box(page).fill(typed)
        expect(page.locator(".saving")).to_have_text("Saved")
        page.reload()
        expect(page.locator("mark")).to_have_text(place)
        reading(page, "vendidi iam").click()
        assert box(page).input_value().startswith(chosen)
        assert box(page).input_value().endswith(" et dedi pratum")


def test_versions_follows_every_choice_of_charter(collection, ada, visit):
    stock(collection, "A", "B", "C", "Unread")
    for name in "ABC":
        transcribe(collection, ada, name, f"The text of {name}")
    page = visit("versions")
    for name in ("A", "B", "Unread", "C", "A"):
        page.get_by_role("combobox").fill(name)
        page.get_by_role("option", name=f"Add: {name}" if name == "Unread" else name).first.click()
        expect(page.locator(".charter-text")).to_have_text(
            "None yet." if name == "Unread" else f"The text of {name}"
        )
        settle(page)
    page.reload()
    expect(page.locator(".charter-text")).to_have_text("The text of A")


def test_a_vandal_who_has_left_can_be_found_and_blocked(collection, ada, visit):
    stock(collection, "A")
    transcribe(collection, ada, "A", "rude words")
    delete_account(collection, ada, PASSWORD)
    page = visit("versions")
    name = f"Former volunteer {ada.account_id}"
    expect(page.get_by_text(f"Transcribed by {name}")).to_be_visible()
    page.get_by_role("link", name="People").click()
    page.get_by_text(f"{name} · deleted").click()
    button(page, "Block").last.click()
    expect(page.get_by_text(f"{name} · deleted, blocked")).to_be_visible()
    assert text_of(collection, "A") == ""
