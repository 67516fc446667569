"""Choosing which divisions of an edition are the text."""

from playwright.sync_api import expect

from chartadate.access.roles import Role
from tests.support.catalogues import held, write_files
from tests.support.editions import DEED, div, tei
from tests.support.running import settle


def test_the_preview_asks_which_part_is_the_text(collection, start_portal, browser, files):
    body = div("foo", "Sealed *on* a [tag](x).") + div("bar") + div("translation", "I, Odo")
    write_files(files, {"x.xml": tei(body)})
    page = start_portal(collection.folder).visit(browser, Role.ARCHIVIST, "import_charters")
    button = page.get_by_test_id("stMain").get_by_role("button", name="Import").last
    page.locator("input[type=file]").set_input_files(files / "x.xml")
    expect(page.get_by_text("foo (1 in doubt) Sealed *on* a [tag](x).")).to_be_visible()
    expect(button).to_be_disabled()
    settle(page)
    page.get_by_text("bar (1 in doubt)").click()
    expect(page.get_by_text("foo (1 left)")).to_be_visible()
    button.click()
    expect(page.get_by_text("Imported on")).to_be_visible()
    charter = held(collection)["x"]
    assert (charter["text"], charter["metadata"]) == (DEED, {"translation": "I, Odo"})
