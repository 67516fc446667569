"""From an empty folder to a retrained model, and the Model page's own controls."""

import re

from filelock import FileLock
from playwright.sync_api import expect

from chartadate.access.roles import OPERATOR, Role
from chartadate.formats.records import CharterRecord
from chartadate.practice.charters import generate_charters
from chartadate.store.charters import find_charter, texts_of
from chartadate.workflows.dating.training import train_collection
from chartadate.workflows.importing.imports import import_records
from chartadate.workflows.jobs import latest_job
from tests.support.running import settle

LONG_JOB = {"timeout": 300_000}


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    settle(page)
    expect(page.get_by_test_id("stException")).to_have_count(0)


def plots(page):
    return page.locator(".js-plotly-plot:visible")


def test_start_empty_transcribe_guess_retrain_and_see_the_results(browser, start_portal, tmp_path):
    portal = start_portal(tmp_path / "empty")
    page = portal.visit(browser, Role.ARCHIVIST, "model")
    expect(page.get_by_text("Model 1 learned from")).to_be_visible(**LONG_JOB)
    expect(page.get_by_text("say nothing of real accuracy")).to_be_visible()

    archivist, page = page, portal.visit(browser, Role.VOLUNTEER, "transcribe")
    page.get_by_label("Year", exact=True).fill("1320")
    page.keyboard.press("Enter")
    typed = next(record.text for record in generate_charters(1, seed=8, images=False))
    page.get_by_role("textbox", name="Transcription").fill(typed)
    page.get_by_role("button", name="Submit", exact=True).click()
    expect(page.locator(".facts")).to_contain_text("probably")
    reference = re.search(r"practice-\d+", page.locator("div.truth").inner_text())[0]
    with portal.collection.reading() as db:
        charter = find_charter(db, reference)
        assert texts_of(db)[charter.id] == typed

    page = archivist
    expect(page.get_by_text("1 charter has been added or changed")).to_be_visible()
    page.get_by_role("button", name="Retrain").click()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    expect(page.get_by_text("Model 2 learned from")).to_be_visible(**LONG_JOB)
    expect(page.get_by_text("It is up to date")).to_be_visible()
    for row in ("All language experts", "All image experts", "All experts together"):
        expect(page.get_by_role("cell", name=row)).to_be_visible()
    expect(plots(page)).to_have_count(4)
    tabs = {"Charters": 3, "Certainty": 2, "Learning": 2, "People": 2, "Timeline": 3, "History": 1}
    for name, count in tabs.items():
        open_tab(page, name)
        expect(plots(page)).to_have_count(count)

    portal.go(page, "charter", id=reference)
    expect(page.get_by_text(re.compile(r"[Pp]robably \d{4}")).first).to_be_visible()
    expect(plots(page).first).to_be_visible()
    with portal.collection.reading() as db:
        sql = "SELECT guess_count FROM current_estimates WHERE charter_id = ?"
        assert db.execute(sql, [charter.id]).fetchone() == (1,)


def test_the_model_page_filters_follows_work_and_goes_back(browser, start_portal, collection):
    records = list(generate_charters(60, images=False))
    import_records(collection, OPERATOR, records)
    train_collection(collection, OPERATOR)
    train_collection(collection, OPERATOR)
    portal = start_portal(collection.folder)
    page = portal.visit(browser, Role.ARCHIVIST, "model")
    tested = page.get_by_test_id("stMetricValue").first
    expect(tested).to_have_text("48")

    new = next(generate_charters(1, seed=8, images=False))
    import_records(collection, OPERATOR, [CharterRecord("new", date="1450", text=new.text)])
    expect(tested).to_have_text("49", **LONG_JOB)

    page.get_by_label("Period").fill("s. xiii")
    page.keyboard.press("Enter")
    expect(tested).to_have_text(str(sum("1200" < record.date <= "1300" for record in records)))
    with page.expect_download() as download:
        page.get_by_role("button", name="Data").first.click()
    assert "All experts together" in download.value.path().read_text("utf-8")

    open_tab(page, "History")
    page.get_by_role("button", name="Use model 1 again").click()
    expect(page.get_by_text("Model 1 learned from")).to_be_visible()

    # The lock keeps so short a training from finishing before it can be cancelled.
    with FileLock(collection.folder / "locks" / "train.lock"):
        page.get_by_role("button", name="Retrain").click()
        page.locator(".st-key-cancel-train button").click()
        expect(page.get_by_role("button", name="Retrain")).to_be_enabled()
    assert latest_job(collection, "train").state == "cancelled"

    open_tab(page, "Charters")
    dot = plots(page).first.locator(".scatterlayer .point").first
    dot.scroll_into_view_if_needed()
    dot.click(force=True)
    expect(page).to_have_url(re.compile(r"/charter\?id=practice-\d+"))
