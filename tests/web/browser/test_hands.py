import re

import pytest
from playwright.sync_api import expect

from chartadate.access.roles import OPERATOR, Role
from chartadate.formats.records import CharterRecord
from chartadate.hands.samples import Sample
from chartadate.store.hands import attribution, letterforms
from chartadate.workflows.hands.attribution import known_hands
from chartadate.workflows.importing.imports import import_records
from tests.support.people import publish
from tests.support.running import settle
from tests.support.scribes import import_scans, two_hands

MARKUP = "<b>Ivar</b> **$x$**"


@pytest.fixture
def portal(collection, start_portal):
    import_scans(collection, date="1300", place=MARKUP)
    import_records(collection, OPERATOR, [CharterRecord("both", images=(two_hands("a7", "c8"),))])
    return start_portal(collection.folder)


def drag(page, sheet, start, end):
    sheet.scroll_into_view_if_needed()
    box = sheet.bounding_box()
    for (x, y), press in ((start, page.mouse.down), (end, page.mouse.up)):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=3)
        press()
    settle(page)


def choose(page, label, typed):
    field = page.get_by_role("combobox", name=re.compile(label))
    field.click()
    field.fill(typed)
    page.get_by_role("option").first.wait_for()
    field.press("Enter")
    settle(page)


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    settle(page)


def test_a_palaeographer_finds_confirms_names_and_clusters(portal, browser):
    page = portal.visit(browser, Role.ARCHIVIST, "compare", charter="both")
    drag(page, page.locator(".sheet"), (0.02, 0.52), (0.98, 0.98))
    first = page.locator(".st-key-match-1")
    expect(first).to_contain_text(re.compile(r"both, region 1.*1\. c\d.*pair in", re.DOTALL))
    first.get_by_text("Same hand", exact=True).click()
    settle(page)
    choose(page, "Name of this hand", MARKUP)
    expect(first.locator("figcaption").last).to_contain_text(f"1300 · {MARKUP} · {MARKUP}")

    page.get_by_role("button", name="Adjust").click()
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_alt_text("The writing in black and white")).to_be_visible()
    before = float(dialog.get_by_role("spinbutton").input_value())
    drag(page, dialog.locator(".sheet"), (0.4, 0.4), (0.45, 0.4 + 1.5 / 11))
    dialog.get_by_role("button", name="Save").click()
    expect(page.get_by_text("set by hand")).to_be_visible()
    with portal.collection.reading() as db:
        [(region, crop)] = attribution.regions(db).items()
        assert crop.box == pytest.approx((0.02, 0.52, 0.96, 0.46), abs=0.01)
        assert list(known_hands(db).names.values()) == [MARKUP] * 2
        assert list(attribution.notes(db, "minim height")) == [region] == [Sample(13, 1)]
    shown = re.search(r"[\d.]+", page.get_by_text("set by hand").inner_text())[0]
    assert float(shown) == pytest.approx(1.5 * before, rel=0.07)

    settle(page)
    page.get_by_role("button", name="Compare the closest by measure").click()
    expect(page.locator(".js-plotly-plot")).to_have_count(12)
    open_tab(page, "Known hands")
    expect(page.locator(".js-plotly-plot .ytick")).to_have_text([MARKUP])

    portal.go(page, "clusters")
    expect(
        page.get_by_role("heading", name=re.compile("13 charters in . clusters"))
    ).to_be_visible()
    expect(page.locator(".hand-gallery img")).to_have_count(13)
    page.locator(".js-plotly-plot .point").first.click(force=True)
    expect(page.get_by_text("Double-click the map")).to_be_visible()
    page.get_by_text("Weigh or leave out features").click()
    page.get_by_role("slider", name="All-round likeness").press("Home")
    page.get_by_role("button", name="Cluster again").click()
    expect(page.get_by_text("Every feature has been left out")).to_be_visible()
    page.get_by_role("slider", name="Hinge directions").press("End")
    page.get_by_role("button", name="Cluster again").click()
    open_tab(page, "Tree")
    expect(page.locator(".js-plotly-plot .ytick")).to_have_count(13)
    assert "Traceback" not in portal.log()


def test_letterforms_are_typed_imported_searched_and_read_only_for_the_public(portal, browser):
    page = portal.visit(browser, Role.ARCHIVIST, "letterforms", charter="b1")
    drag(page, page.locator(".sheet"), (0.2, 0.2), (0.25, 0.3))
    choose(page, "Add a letter-form", "a head horned")
    expect(page.get_by_text(re.compile("Implied by the rules.*flat-topped"))).to_be_visible()
    expect(page.get_by_alt_text("Example")).to_be_visible()
    # The field keeps the focus, so the next form needs no mouse.
    page.keyboard.type("l asc looped")
    page.get_by_role("option").first.wait_for()
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Remove")).to_have_count(2)
    with portal.collection.reading() as db:
        horned, looped = letterforms.sightings(db)
        assert str(letterforms.vocabulary(db)[looped.letterform_id]) == "l ascender: looped"
    assert (horned.charter_id, looped.crop) == (5, None)
    assert horned.crop.box == pytest.approx((0.2, 0.2, 0.05, 0.1), abs=0.01)

    open_tab(page, "Import and export")
    rows = f"id;letter;component;feature\na1;a;head;flat-topped\na2;x;;{MARKUP}\nz;x;;y\n"
    upload = {"name": "forms.csv", "mimeType": "text/csv", "buffer": rows.encode()}
    page.locator("input[type=file]").set_input_files(upload)
    page.get_by_role("button", name="Import letter-forms").click()
    expect(page.get_by_text(re.compile("2 answers recorded.*1 left out"))).to_be_visible()

    open_tab(page, "Vocabulary")
    page.get_by_role("textbox", name="Letter").fill("ꝝ")
    page.get_by_role("textbox", name="Feature").fill("crossed")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_role("heading", name="130 letter-forms")).to_be_visible()
    open_tab(page, "Search")
    choose(page, "Hands with all of", "flat-topped")
    page.keyboard.press("Escape")
    expect(page.get_by_role("heading", name="2 of 3 described hands")).to_be_visible()
    open_tab(page, "One form")
    expect(page.locator(".js-plotly-plot")).to_have_count(2)
    expect(page.locator(".js-plotly-plot .ytick").last).to_have_text(MARKUP)

    publish(portal.collection)
    visitor = portal.visit(browser, Role.VISITOR, "letterforms", charter="a2", width=400)
    expect(visitor.get_by_text(MARKUP)).to_be_visible()
    expect(visitor.get_by_role("button", name="Remove")).to_have_count(0)
    portal.go(visitor, "compare", charter="a2")
    expect(visitor.locator(".hand-pair")).to_have_count(10)
    expect(visitor.get_by_text("Same hand", exact=True)).to_have_count(0)
    portal.go(visitor, "clusters")
    visitor.get_by_role("radio", name="Letter-forms").click()
    expect(visitor.get_by_role("heading", name="3 charters in one cluster")).to_be_visible()
    assert "Traceback" not in portal.log()


def test_without_photographs_each_page_says_what_it_needs(collection, start_portal, browser):
    import_records(collection, OPERATOR, [CharterRecord("a1", text="Omnibus")])
    portal = start_portal(collection.folder)
    page = portal.visit(browser, Role.ARCHIVIST)
    for name, query, words in (
        ("compare", {}, "No charter has a photograph"),
        ("compare", {"tab": "Known hands"}, "No hand is known"),
        ("clusters", {}, "nothing to group"),
        ("letterforms", {}, "has no photograph"),
        ("letterforms", {"tab": "By place"}, "No hand has been described"),
    ):
        portal.go(page, name, **query)
        expect(page.get_by_text(words)).to_be_visible()
