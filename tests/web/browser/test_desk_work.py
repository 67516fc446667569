"""The volunteer's whole task: by keyboard, at tablet width, accessible, and blind."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from chartadate.access.roles import OPERATOR, Role
from chartadate.formats.records import CharterRecord
from chartadate.practice.charters import generate_charters
from chartadate.store.desk.guesses import Made, guesses_at
from chartadate.workflows.dating.training import train_collection
from tests.support.desks import photographed, scribble, stock, text_of, transcribe
from tests.support.people import make_account
from tests.support.running import settle

AXE = Path(__file__).parents[3] / "node_modules" / "axe-core" / "axe.min.js"
SERIOUS = """async () => (await axe.run('.chartadate')).violations
    .filter((found) => ['serious', 'critical'].includes(found.impact))
    .flatMap((found) => found.nodes.map((node) => node.html + node.failureSummary))"""
VIEWPORT = "OpenSeadragon.getViewer(document.querySelector('.stage')).viewport"
HOSTILE = "<img src=x onerror=alert(1)> **bold** [link](http://example.org)"


def audit(page):
    page.evaluate(f"() => {{ {AXE.read_text('utf-8')} }}")
    assert page.evaluate(SERIOUS) == []
    overflowing = "(all) => all.filter((e) => e.scrollWidth > e.clientWidth + 4).length"
    assert page.locator(".desk-root, .panel, dialog").evaluate_all(overflowing) == 0


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def tab_to(page, target, key="Tab"):
    expect(target).to_be_visible()
    for _ in range(60):
        if target.evaluate("(element) => element === document.activeElement"):
            return
        page.keyboard.press(key)
    pytest.fail(f"{target} cannot be reached with {key}")


@pytest.mark.parametrize(("width", "dark"), [(1366, False), (768, True)])
def test_the_whole_task_by_keyboard_alone(browser, practice_collection, start_portal, width, dark):
    portal = start_portal(practice_collection.folder)
    page = portal.visit(browser, Role.VOLUNTEER, "transcribe", width=width, height=1000, dark=dark)
    keys = page.keyboard
    expect(page.get_by_label("Year", exact=True)).to_be_focused()
    audit(page)
    tab_to(page, page.locator(".specimen").last, "Shift+Tab")
    keys.press("Enter")
    expect(page.get_by_role("dialog", name="A hand of")).to_be_visible()
    audit(page)
    keys.press("Escape")
    tab_to(page, page.get_by_role("slider", name="Year on the scale"))
    keys.press("ArrowRight")
    expect(page.get_by_label("Earliest year")).to_have_value("1255")
    tab_to(page, page.get_by_label("Margin in years"))
    keys.type("30")
    keys.press("Enter")

    box = page.get_by_role("textbox", name="Transcription")
    expect(box).to_be_focused()
    for key in "d Alt+a o m i Alt+a n o Space Alt+u Alt+1 Alt+u Alt+g e Alt+p".split():
        keys.press(key)
    for key in ["ArrowLeft"] * 10 + ["Enter", "Alt+r"]:
        keys.press(key)
    typed = "d(omi)no [þ?][...]e\u0304"
    expect(box).to_have_value(typed)
    assert page.evaluate(f"() => {VIEWPORT}.getRotation()") == 90
    tab_to(page, button(page, "Brightness, contrast and invert"), "Shift+Tab")
    for key in ("Enter", "Tab", "End", "Tab", "Tab", "Space"):
        keys.press(key)
    expect(page.locator(".stage canvas")).to_have_css(
        "filter", "brightness(2) contrast(1) invert(1)"
    )
    audit(page)
    keys.press("Alt+h")
    expect(page.get_by_role("dialog", name="How to transcribe")).to_be_visible()
    audit(page)
    keys.press("Escape")
    tab_to(page, button(page, "Submit"))
    expect(button(page, "Submit")).to_be_in_viewport()
    keys.press("Enter")

    expect(page.locator(".facts")).to_contain_text(
        re.compile(r"1275–1335.*From your text.*probably")
    )
    audit(page)
    assert text_of(practice_collection, page.locator(".truth dd").inner_text().split()[-1]) == typed
    with practice_collection.reading() as db:
        assert db.execute("SELECT total(guess_count) FROM current_estimates").fetchone() == (1,)
    keys.press("Enter")
    expect(page.get_by_label("Year", exact=True)).to_be_focused()
    tab_to(page, button(page, "Unreadable"), "Shift+Tab")
    keys.press("Enter")
    audit(page)
    keys.type("blurred\n")
    expect(page.get_by_text("Flagged for the archivist")).to_be_visible()


def test_the_browser_learns_no_date_before_the_work_is_in(
    browser, collection, start_portal, tmp_path
):
    (tmp_path / "scan-1387.png").write_bytes(scribble("scan"))
    secret = {"images": (tmp_path / "scan-1387.png",), "metadata": {"summary": "Sold in 1387"}}
    known = [record for record in generate_charters(30, images=False) if record.text]
    stock(collection, CharterRecord("deed-1387", "1387", **secret), *known, needed=2)
    other = make_account(collection, "Other")
    transcribe(collection, other, "deed-1387", "omnibus salutem datum anno domini 1387")
    train_collection(collection, OPERATOR)
    portal = start_portal(collection.folder)
    page = portal.visit(browser, Role.VOLUNTEER)
    frames, received = [], []

    def record(route):
        response = route.fetch()
        headers = {k: v for k, v in response.headers.items() if k != "content-length"}
        received.append(f"{response.url} {headers}".encode() + response.body())
        route.fulfill(response=response)

    def leaks():
        clue = re.compile(rb"(?<![0-9a-f])1387(?![0-9a-f])|probably \d")
        return [found for each in received + frames for found in clue.findall(each)]

    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: frames.append(f)))
    page.route(re.compile("/api/|/images/"), record)
    for path in ("quick_guess", "transcribe"):
        portal.go(page, path)
        expect(page.get_by_label("Year", exact=True)).to_be_focused()
    page.keyboard.type("1350\n")
    page.get_by_role("textbox", name="Transcription").fill("omnibus salutem")
    expect(page.locator(".saving")).to_have_text("Saved")
    for path in ("", "my_work", "review", "collection", "charter", "versions", "transcribe"):
        portal.go(page, path)
    expect(page.get_by_role("textbox", name="Transcription")).to_be_focused()
    assert leaks() == []
    assert frames
    assert any(b"/tiles/" in each for each in received)
    page.keyboard.press("Control+Enter")
    expect(page.locator(".facts")).to_contain_text("deed-1387")
    assert b"1387" in leaks()
    page.unroute_all(behavior="ignoreErrors")


def test_quick_guesses_lead_to_a_record_of_skill(browser, collection, start_portal):
    pages = (scribble("front"), scribble("back"))
    stock(collection, photographed("A", "1320", text="Omnibus", images=pages))
    portal = start_portal(collection.folder)
    page = portal.visit(browser, Role.VOLUNTEER, "transcribe")
    expect(
        page.get_by_role("heading", name="No photograph is waiting to be transcribed")
    ).to_be_visible()
    audit(page)
    page.get_by_role("link", name="Guess dates").click()
    button(page, "Next page").click()
    expect(page.get_by_text("Page 2 of 2")).to_be_visible()
    page.get_by_label("Earliest year").fill("1340")
    page.get_by_label("Latest year").fill("1361")
    button(page, "Guess").click()
    expect(page.get_by_text("your guess was 20 years too late")).to_be_visible()
    with collection.reading() as db:
        assert [(str(g.years), g.made) for g in guesses_at(db)] == [("1340–1361", Made.BLIND)]
    button(page, "Next charter").click()
    expect(page.get_by_role("heading", name="You have guessed at them all")).to_be_visible()
    portal.go(page, "my_work")
    page.get_by_role("tab", name="My dating skill").click()
    expect(page.get_by_text("within your range in 0 of 1")).to_be_visible()


def test_review_return_approve_and_revert(browser, collection, start_portal):
    stock(collection, "A", needed=3)
    people = [make_account(collection, name) for name in ("Ada", "Bo", "Cai")]
    texts = ("𝔄 salutem in domino", "𝔄 vere salutem in domino", f"𝔄 salutem in deo {HOSTILE}")
    for actor, text in zip(people, texts, strict=True):
        transcribe(collection, actor, "A", text)
    portal = start_portal(collection.folder)
    page = portal.visit(browser, Role.ARCHIVIST, "review")
    box = page.get_by_role("textbox", name="Text to approve")
    expect(box).to_have_value("𝔄 salutem in domino")
    expect(page.locator("mark")).to_have_count(2)
    button(page, "Next place").click()
    page.get_by_role("button", name=HOSTILE).click()
    expect(box).to_have_value(texts[2])
    page.get_by_role("button", name="domino").click()
    expect(page.locator("mark.current")).to_have_text("domino")
    audit(page)
    button(page, "Return…").click()
    page.get_by_label("Transcription C").check()
    page.get_by_label("A kind note").fill(HOSTILE)
    audit(page)
    button(page, "Return it").click()
    expect(page.get_by_text("2 transcriptions (1 more to come)")).to_be_visible()
    page.get_by_role("button", name="nothing").click()
    expect(box).to_have_value("𝔄 salutem in domino")
    page.get_by_role("button", name="vere").click()
    box.press("End")
    box.press_sequentially(" amen")
    page.reload()
    expect(box).to_have_value("𝔄 vere salutem in domino amen")
    button(page, "Approve").click()
    expect(page.get_by_role("heading", name="Nothing to review just now")).to_be_visible()
    assert text_of(collection, "A") == "𝔄 vere salutem in domino amen"

    returned = portal.visit(browser, people[2], "my_work")
    expect(returned.get_by_text("Returned to you")).to_be_visible()
    returned.get_by_role("link", name="Carry on").click()
    expect(returned.locator(".note")).to_have_text(f"From the reviewer: {HOSTILE}")
    expect(returned.get_by_role("textbox", name="Transcription")).to_have_value(texts[2])
    assert returned.locator("img[src=x]").count() == 0

    portal.go(page, "versions", charter="A")
    expect(page.locator("ins").first).to_contain_text(HOSTILE)
    button(page, "Go back to this text").last.click()
    expect(page.get_by_text("An earlier text restored")).to_be_visible()
    settle(page)
    assert text_of(collection, "A") == texts[0]


def test_the_desk_says_when_a_photograph_is_missing(browser, collection, start_portal):
    stock(collection, "A")
    shutil.rmtree(collection.folder / "images")
    page = start_portal(collection.folder).visit(browser, Role.VOLUNTEER, "transcribe")
    expect(page.get_by_text("This photograph is missing or damaged")).to_be_visible()


def test_the_archivists_guide_reaches_the_desk(browser, collection, start_portal):
    stock(collection, CharterRecord("A", "1300", "Omnibus"))
    portal = start_portal(collection.folder)
    page = portal.visit(browser, Role.ARCHIVIST, "desk_settings")
    page.get_by_label("The guide to your conventions").fill(f"Keep u and v.\n{HOSTILE}")
    button(page, "Save").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    page = portal.visit(browser, Role.VOLUNTEER, "transcribe")
    expect(page.get_by_role("heading", name="no photographs")).to_be_visible()
    button(page, "Guide").click()
    expect(page.get_by_role("dialog").get_by_role("listitem")).to_have_text(
        ["Keep u and v.", HOSTILE]
    )
