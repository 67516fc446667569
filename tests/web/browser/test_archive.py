import io

import pypdfium2
import pytest
from playwright.sync_api import expect

from chartadate.access.roles import OPERATOR, Role
from chartadate.formats.records import CharterRecord
from chartadate.practice.charters import generate_charters
from chartadate.store.charters import find_charter, list_charters, texts_of
from chartadate.workflows.archive import decisions
from chartadate.workflows.dating.training import train_collection
from chartadate.workflows.importing.imports import import_records
from tests.support.people import publish
from tests.support.running import PATIENCE_SECONDS, settle

HOSTILE = '<img src=x onerror="document.title=1"> **bold** [link](/x) $x$ :red[y]'


@pytest.fixture
def misdated(collection):
    """A trained collection whose earliest charter is catalogued 200 years too late."""
    records = [each for each in generate_charters(100, seed=3, images=False) if each.date]
    earliest = min(records, key=lambda record: record.date)
    wrong = CharterRecord("receipt", str(int(earliest.date) + 200), earliest.text)
    import_records(collection, OPERATOR, [wrong, *(r for r in records if r is not earliest)])
    train_collection(collection, OPERATOR)
    return earliest.date, wrong.date


def whole_charter(collection):
    with collection.reading() as db:
        charter = next(c for c in list_charters(db) if c.years and c.text_length and c.page_count)
        return charter, texts_of(db, [charter.id])[charter.id]


def decide(page, choice, field, typed, note=""):
    page.get_by_text(choice).click()
    page.get_by_role("textbox", name=field).fill(typed)
    page.get_by_role("textbox", name="Note").fill(note)
    page.get_by_role("button", name="Record decision").click()


def test_correct_an_outlier_retrain_see_the_figures_change_and_undo(
    browser, start_portal, collection, misdated
):
    right, wrong = misdated
    portal = start_portal(collection.folder)
    page = portal.visit(browser, Role.ARCHIVIST, "model")
    error = page.get_by_test_id("stMetric").filter(has_text="Mean error")
    error = error.get_by_test_id("stMetricValue")
    before = error.inner_text()

    portal.go(page, "outliers")
    first = page.locator(".list tbody tr").first
    expect(first).to_contain_text(f"Dated {wrong}, but its wording points to")
    first.get_by_role("link", name="receipt").click()
    decide(page, "Correct the date", "Right date", "long ago", "The seal says so")
    expect(page.get_by_role("alert").filter(has_text="long ago")).to_be_visible()
    expect(page.get_by_role("textbox", name="Note")).to_have_value("The seal says so")
    decide(page, "Correct the date", "Right date", right, "The seal says so")
    expect(page.get_by_text(f"Date corrected from {wrong} to {right}")).to_be_visible()
    expect(page.locator(".js-plotly-plot").first).to_contain_text("Corrected date")
    portal.go(page, "outliers")
    expect(page.get_by_role("link", name="receipt")).to_have_count(0)

    portal.go(page, "model")
    page.get_by_role("button", name="Retrain").click()
    expect(page.get_by_text("Model 2 learned from")).to_be_visible(timeout=PATIENCE_SECONDS * 1000)
    portal.go(page, "charter", id="receipt")
    expect(page.get_by_text("Model 2 (default recipe)")).to_be_visible()
    portal.go(page, "model")
    assert float(error.inner_text().split()[0]) < float(before.split()[0]) - 1

    portal.go(page, "outliers", tab="Decisions")
    expect(page.get_by_text("The seal says so")).to_be_visible()
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("Undone by Archivist")).to_be_visible()
    page.get_by_role("tab", name="Queue").click()
    expect(first).to_contain_text(f"Dated {wrong}")


def test_search_share_and_explain(browser, start_portal, practice_collection):
    charter, text = whole_charter(practice_collection)
    portal = start_portal(practice_collection.folder)
    page = portal.visit(browser, Role.ARCHIVIST, "collection")
    page.get_by_role("button", name="Next page").click()
    expect(page.locator(".list tbody tr").first).to_contain_text("practice-026")
    opening = " ".join(text.split()[:3])
    page.get_by_role("textbox", name="Search").fill(f'"{opening.replace("u", "v")}"')
    page.keyboard.press("Enter")
    expect(page.locator(".list mark").first).to_be_visible()
    settle(page)
    found = page.locator(".list tbody").inner_text()
    page.reload()
    expect(page.locator(".list tbody")).to_have_text(found, use_inner_text=True)

    page.get_by_role("link", name=charter.reference).click()
    expect(page.get_by_role("heading", name=charter.reference)).to_be_visible()
    page.go_back()
    expect(page.locator(".list tbody")).to_have_text(found, use_inner_text=True)
    page.go_forward()
    words = page.locator(".pickable .word")
    phrase = page.get_by_role("textbox", name="Word or phrase")
    words.nth(1).click()
    expect(phrase).to_have_value(words.nth(1).inner_text())
    settle(page)
    words.nth(0).hover()
    page.mouse.down()
    words.nth(2).hover()
    page.mouse.up()
    expect(phrase).to_have_value(opening.rstrip(",."))
    expect(page.get_by_text("dated texts")).to_be_visible()

    page.get_by_role("tab", name="Similar wording").click()
    expect(page.locator(".abreast mark").first).to_be_visible()
    page.get_by_role("tab", name="Pen strokes").click()
    page.wait_for_function("() => document.querySelector('img[src*=edges]')?.naturalWidth > 0")

    verdict = page.get_by_role("heading", name="Estimated")
    unbounded = verdict.inner_text()
    decide(page, "Add a known bound", "Known bound", f"after {int(unbounded[10:14]) + 3}")
    expect(verdict).not_to_have_text(unbounded)
    page.get_by_role("button", name="Undo").click()
    expect(verdict).to_have_text(unbounded)

    for count in range(4):
        with portal.collection.reading() as db:
            seen = find_charter(db, charter.reference)
        decisions.correct_date(portal.collection, OPERATOR, seen, str(1100 + count), "why " * 400)
    page.goto(portal.url("report", id=charter.reference))
    for paper in "A4", "Letter":
        with pypdfium2.PdfDocument(io.BytesIO(page.pdf(format=paper))) as printed:
            assert len(printed) == 1
            assert "Model 1" in printed[0].get_textpage().get_text_range()


def test_a_volunteer_dates_a_document_and_sees_no_hidden_date(
    browser, start_portal, practice_collection
):
    charter, own_text = whole_charter(practice_collection)
    record = next(each for each in generate_charters(9, seed=5) if each.text)
    portal = start_portal(practice_collection.folder)
    page = portal.visit(browser, Role.VOLUNTEER, "date_document")
    page.get_by_role("textbox", name="Text").fill(own_text)
    page.get_by_role("button", name="Date it").click()
    expect(page.get_by_text("one of the collection's own charters")).to_be_visible()

    page.get_by_role("textbox", name="Text").fill(record.text)
    scan = {"name": "scan.jpg", "mimeType": "image/jpeg", "buffer": record.images[0]}
    page.locator("input[type=file]").set_input_files(scan)
    settle(page)
    page.get_by_role("button", name="Date it").click()
    expect(page.locator(".charter-text .later").first).to_be_visible()
    expect(page.get_by_role("tab")).to_have_text(["Text and image", "Pen strokes"])
    page.get_by_role("tab", name="Pen strokes").click()
    expect(page.get_by_role("img", name="Edges of pen strokes")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Printable report").click()
    report = download.value.path().read_text("utf-8")
    assert page.get_by_role("heading", name="Estimated").inner_text() in report
    assert "practice-0" not in report + page.content()
    with portal.client(Role.VOLUNTEER) as client:
        assert client.get("report", params={"id": charter.reference}).status_code == 403


def test_what_people_typed_stays_text(browser, start_portal, collection, misdated):
    text = next(generate_charters(1, seed=9, images=False)).text
    record = CharterRecord(
        HOSTILE, "900", f"{HOSTILE} {text}", place=HOSTILE, metadata={HOSTILE: HOSTILE}
    )
    import_records(collection, OPERATOR, [record])
    with collection.reading() as db:
        charter = find_charter(db, HOSTILE)
    decisions.set_bound(collection, OPERATOR, charter, "after 1000", HOSTILE)
    publish(collection)
    portal = start_portal(collection.folder)
    page = portal.visit(browser, Role.ARCHIVIST, "collection", q="onerror")

    def check():
        expect(page.locator("body")).to_contain_text("**bold** [link](/x) $x$")
        expect(page.locator("img[src=x], a[href='/x'], .katex")).to_have_count(0)

    check()
    page.locator("a.in-portal").click()
    page.get_by_role("tab", name="Catalogue entry").click()
    expect(page.get_by_role("rowheader", name=HOSTILE)).to_be_visible()
    check()
    for query in {}, {"tab": "Decisions"}:
        portal.go(page, "outliers", **query)
        check()
    page.goto(portal.url("report", id=HOSTILE))
    check()

    visitor = portal.visit(browser, Role.VISITOR, "charter", id="receipt")
    expect(visitor.get_by_role("heading", name="Estimated")).to_be_visible()
    expect(visitor.get_by_role("button", name="Record decision")).to_have_count(0)
