"""The questions that an import asks, undoing it, withdrawing a charter, and private columns."""

from playwright.sync_api import expect

from chartadate.access.roles import OPERATOR, Role
from chartadate.formats.records import CharterRecord
from chartadate.store.charters import find_charter
from chartadate.workflows.archive.decisions import set_bound
from chartadate.workflows.importing.imports import import_records
from tests.support import desks
from tests.support.catalogues import held, write_files
from tests.support.people import publish
from tests.support.running import settle

BOX = "id;date;place;text;tradition\n1;1400;Plzeň;Václav král český;Orig. Perg., Siegel verloren"


def test_a_second_box_is_asked_about_imported_and_undone(collection, start_portal, browser, files):
    import_records(collection, OPERATOR, [CharterRecord("1", "1300", "Omnibus", place="Oslo")])
    first, portal = held(collection), start_portal(collection.folder)
    page = portal.visit(browser, Role.ARCHIVIST, "import_charters")
    button = page.get_by_test_id("stMain").get_by_role("button", name="Import").last

    def upload():
        write_files(files, {"box2.csv": BOX.encode("cp1250")})
        page.locator("input[type=file]").set_input_files(files / "box2.csv")
        expect(page.get_by_text("Which of these reads right?")).to_be_visible()
        expect(button).to_be_disabled()
        page.get_by_text("(Central European)").click()
        expect(page.get_by_text("It would replace a plainly different charter")).to_be_visible()
        expect(button).to_be_disabled()

    upload()
    page.get_by_text("Keep both").click()
    page.get_by_role("textbox", name="Prefix").fill("box2/")
    page.keyboard.press("Enter")
    expect(page.get_by_text("1 new, 0 changed")).to_be_visible()
    expect(page.get_by_text("as each wording will be read")).to_be_visible()
    button.click()
    expect(page.get_by_text("Imported on")).to_be_visible()
    assert [charter["place"] for charter in held(collection).values()] == ["Oslo", "Plzeň"]

    settle(page)
    upload()
    page.get_by_text("Replace the charters that are here").click()
    expect(page.get_by_text("0 new, 1 changed")).to_be_visible()
    button.click()
    expect(page.get_by_text("0 added, 1 updated")).to_be_visible()
    assert held(collection)["1"]["text"] == "Václav král český"

    for undone, number in enumerate((3, 2), 1):
        settle(page)
        page.get_by_role("button", name="Undo").first.click()
        page.get_by_role("button", name=f"Undo import {number}").click()
        expect(page.get_by_text("Undone by Archivist")).to_have_count(undone)
    expect(page.get_by_text("Imported on")).to_have_count(0)
    assert held(collection) == first


def test_what_the_public_sees(collection, start_portal, browser):
    deed = CharterRecord("deed", text="Omnibus", metadata={"staff": "insured", "seal": "green"})
    desks.stock(collection, deed, "beach")
    set_bound(collection, OPERATOR, collection.read(find_charter, "deed"), "after 1319")
    publish(collection)
    portal = start_portal(collection.folder)
    picture = f"images/{held(collection)['beach']['hashes'][0]}/200.jpg"
    assert portal.client().get(picture).status_code == 200

    page = portal.visit(browser, Role.ARCHIVIST, "charter", id="beach")
    page.get_by_role("button", name="Withdraw").click()
    page.get_by_role("textbox", name="Why").fill("A holiday photograph")
    page.get_by_role("button", name="Withdraw this charter").click()
    expect(page.get_by_text("This charter is withdrawn")).to_be_visible()
    assert portal.client().get(picture).status_code == 404
    portal.go(page, "people")
    page.get_by_text("Other catalogue columns").click()
    expect(page.get_by_text("seal", exact=True)).to_be_visible()
    settle(page)
    page.wait_for_function("document.getAnimations().every(one => one.playState != 'running')")
    page.get_by_text("seal", exact=True).click()
    expect(page.locator(".st-key-public-column-seal-True")).to_be_visible()

    visitor = portal.visit(browser, Role.VISITOR, "collection", q="green")
    expect(visitor.get_by_text("Known bound: not before 1319")).to_be_visible()
    expect(visitor.get_by_text("Withdrawn charters")).to_have_count(0)
    for query in ("insured", "beach"):
        portal.go(visitor, "collection", q=query)
        expect(visitor.get_by_text("No charter matches")).to_be_visible()
    portal.go(visitor, "charter", id="beach")
    expect(visitor.get_by_text("has no charter with the id")).to_be_visible()
    portal.go(visitor, "charter", id="deed")
    visitor.get_by_role("tab", name="Catalogue entry").click()
    expect(visitor.get_by_text("green")).to_be_visible()
    expect(visitor.get_by_text("insured")).to_have_count(0)

    portal.go(page, "collection", q="beach")
    page.get_by_text("Withdrawn charters (1)").click()
    page.get_by_role("button", name="Restore").click()
    expect(page.get_by_role("link", name="beach")).to_be_visible()
