from playwright.sync_api import expect

from chartadate.access.roles import OPERATOR, Role
from chartadate.formats.records import CharterRecord
from chartadate.workflows.importing.imports import import_records
from tests.support.archive_server import Archive
from tests.support.catalogues import held, page_bytes, write_files
from tests.support.running import settle

MARKUP = "**B** <img src=x> [link](/x)"


def open_import(collection, start_portal, browser):
    import_records(collection, OPERATOR, [CharterRecord("First", text="Omnibus")])
    portal = start_portal(collection.folder)
    return portal, portal.visit(browser, Role.ARCHIVIST, "import_charters")


def test_upload_map_a_column_import_and_export(collection, start_portal, browser, tmp_path):
    portal, page = open_import(collection, start_portal, browser)
    catalogue = f"Akt;Datum;Bild\nA;1375;scans/a.jpg\n{MARKUP};Easter;\n"
    folder = write_files(tmp_path / "files", {"c.csv": catalogue, "a.jpg": page_bytes()})
    page.locator("input[type=file]").set_input_files(sorted(folder.iterdir()))
    expect(page.get_by_text("No column is named")).to_be_visible()
    settle(page)
    page.get_by_role("combobox", name="Id").click()
    page.get_by_role("option", name="Akt").click()
    expect(page.get_by_text("Would be left out (1)")).to_be_visible()
    expect(page.get_by_role("listitem").filter(has_text="row 3")).to_contain_text("**B** <")
    assert list(held(collection)) == ["First"]

    page.get_by_test_id("stMain").get_by_role("button", name="Import").last.click()
    expect(page.get_by_text("Imported on")).to_be_visible()
    charter = held(collection)["A"]
    assert (charter["years"], len(charter["pages"])) == ((1375, 1375), 1)

    portal.go(page, "export")
    page.get_by_text("CSV", exact=True).click()
    settle(page)
    page.get_by_role("button", name="Make the file").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download charters.csv").click()
    assert '"A","1375",1375,1375' in download.value.path().read_text("utf-8")
    assert portal.client(Role.VOLUNTEER).get("exported/charters.csv").status_code == 403


def test_a_private_address_is_refused_and_the_sdhk_button_works(
    collection, start_portal, browser, monkeypatch
):
    monkeypatch.setenv("no_proxy", "*")
    with Archive() as archive:
        archive.act_as_sdhk(monkeypatch)
        _, page = open_import(collection, start_portal, browser)
        page.get_by_text("A web address").click()
        page.get_by_label("The address of a IIIF").fill(archive.add_manifest("a"))
        page.keyboard.press("Enter")
        expect(page.get_by_text("is on a private network")).to_be_visible()
        assert archive.requests == []

        page.get_by_text("Swedish charters", exact=True).click()
        page.get_by_role("button", name="Import SDHK").click()
        expect(page.get_by_text("1 charter with photographs")).to_be_visible()
    assert [len(charter["pages"]) for charter in held(collection).values()] == [0, 1, 0, 0, 0, 0]
