import re

import pytest
from playwright.sync_api import expect

from chartadate.access.roles import OPERATOR, Role
from chartadate.formats.records import CharterRecord
from chartadate.hands.samples import Sample
from chartadate.store.charters import list_charters
from chartadate.store.hands import attribution, letterforms
from chartadate.workflows.hands.attribution import judge_match, known_hands
from chartadate.workflows.importing.imports import import_records
from tests.support.people import publish
from tests.support.running import settle
from tests.support.scribes import REFERENCES, import_scans, scan, two_hands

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
    expect(first).to_contain_text(
        re.compile(r"both, region 1.*1\. c\d.*Likely the same", re.DOTALL)
    )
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
    # Plotly reports a click only on the point that it has seen the mouse rest on.
    point = page.locator(".js-plotly-plot .point").first
    point.hover(force=True)
    expect(page.locator(".hovertext")).to_be_visible()
    point.click(force=True)
    expect(page.get_by_text("Double-click the map")).to_be_visible()
    page.get_by_text("Weigh or leave out features").click()
    page.get_by_role("slider", name="All-round likeness").press("Home")
    expect(page.get_by_role("slider", name="All-round likeness")).to_have_value("0")
    page.get_by_role("button", name="Cluster again").click()
    expect(page.get_by_text("Every feature has been left out")).to_be_visible()
    page.get_by_role("slider", name="Hinge directions").press("End")
    page.get_by_role("button", name="Cluster again").click()
    open_tab(page, "Tree")
    expect(page.locator(".js-plotly-plot .ytick")).to_have_count(13)
    assert "Traceback" not in portal.log()


def names(portal):
    return {key.charter_id: name for key, name in portal.collection.read(known_hands).names.items()}


def match_with(page, reference):
    return page.locator("[class*=st-key-match-]").filter(
        has=page.get_by_role("link", name=reference, exact=True)
    )


def answer(page, label):
    page.get_by_role("dialog").get_by_role("button", name=label).click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    settle(page)


def test_a_name_goes_when_its_match_becomes_another_hand(portal, browser):
    page = portal.visit(browser, Role.ARCHIVIST, "compare", charter="a1")
    match = match_with(page, "a2")
    match.get_by_text("Same hand", exact=True).click()
    settle(page)
    choose(page, "Name of this hand", "Knut")
    expect(match.locator("figcaption").last).to_contain_text("Knut")
    match.get_by_text("Another hand").click()
    expect(match.locator("figcaption").last).not_to_contain_text("Knut")
    assert names(portal) == {1: "Knut"}


def test_joining_or_parting_named_hands_is_asked_about(portal, browser):
    import_scans(portal.collection, ["a1", "a3"], hand=MARKUP)
    import_scans(portal.collection, ["a2", "a4"], hand="Jon")
    before = names(portal)
    page = portal.visit(browser, Role.ARCHIVIST, "compare", charter="a1")
    same = match_with(page, "a2").get_by_role("radio", name="Same hand")
    same.click()
    expect(page.get_by_role("dialog")).to_contain_text(f"a1 is in the hand “{MARKUP}” (2 samples)")
    answer(page, "Cancel")
    expect(same).not_to_be_checked()
    assert (names(portal), portal.collection.read(attribution.verdicts)) == (before, {})

    same.click()
    answer(page, "Call them all “Jon”")
    expect(same).to_be_checked()
    assert names(portal) == dict.fromkeys([1, 2, 3, 4], "Jon")
    match_with(page, "a3").get_by_text("Another hand").click()
    answer(page, "a3 leaves")
    expect(match_with(page, "a3").locator("figcaption").last).not_to_contain_text("Jon")
    assert names(portal) == dict.fromkeys([1, 2, 4], "Jon")
    assert "Traceback" not in portal.log()


def test_a_rename_merges_no_hands_unasked(portal, browser):
    judge_match(portal.collection, OPERATOR, Sample(1), Sample(2), True)
    import_scans(portal.collection, ["a1"], hand="Anders")
    import_scans(portal.collection, ["a2"], hand="Jon")
    page = portal.visit(browser, Role.ARCHIVIST, "compare", tab="Known hands")

    def rename(name):
        page.get_by_role("textbox", name="Name of this hand").fill(name)
        page.get_by_role("button", name="Rename").click()

    rename("Arne")
    expect(page.locator(".js-plotly-plot .ytick")).to_have_text(["Arne", "Jon"])
    settle(page)
    rename("Jon")
    answer(page, "Cancel")
    assert names(portal) == {1: "Arne", 2: "Jon"}
    expect(page.get_by_text("but have different names")).to_be_visible()
    page.get_by_role("button", name="Keep the verdict").click()
    answer(page, "Call them all “Arne”")
    expect(page.get_by_text("but have different names")).to_have_count(0)
    assert names(portal) == {1: "Arne", 2: "Arne"}


def test_a_cluster_is_named_in_one_step(collection, start_portal, browser):
    import_scans(collection)
    portal = start_portal(collection.folder)
    page = portal.visit(browser, Role.ARCHIVIST, "clusters")
    choose(page, "Name the hand of cluster 1", "Knut")
    expect(page.locator(".st-key-cluster-0")).to_contain_text("Knut (4)")
    members = page.locator(".st-key-cluster-0 .hand-gallery strong").all_inner_texts()
    assert sorted(REFERENCES[key - 1] for key in names(portal)) == sorted(members)


def test_an_upload_is_sought_without_an_import_or_a_model(collection, start_portal, browser):
    import_scans(collection, ["a1", "c1"])
    portal = start_portal(collection.folder)
    page = portal.visit(browser, Role.ARCHIVIST, "compare")
    page.get_by_role("radio", name="An image of mine").click()
    upload = {"name": "mine.png", "mimeType": "image/png", "buffer": scan("c7")}
    page.locator("input[type=file]").set_input_files(upload)
    first = page.locator(".st-key-match-1")
    expect(first).to_contain_text(re.compile(r"mine\.png.*1\. c1.*Possibly", re.DOTALL))
    expect(page.get_by_text("The collection is too small")).to_be_visible()
    expect(first).not_to_contain_text("distance")
    assert len(collection.read(list_charters)) == 2


def test_each_charter_starts_at_present_and_a_removed_form_is_not_absent(portal, browser):
    page = portal.visit(browser, Role.ARCHIVIST, "letterforms", charter="a1")
    for state, form in (("Absent", "d upright"), ("Cannot be judged", "z crossed")):
        page.get_by_role("radio", name=state).click()
        settle(page)
        choose(page, "Add a letter-form", form)
    expect(page.get_by_role("button", name="Remove")).to_have_count(2)
    choose(page, "Charter", "b2")
    expect(page.get_by_role("radio", name="Present")).to_be_checked()
    choose(page, "Add a letter-form", "d upright")
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("No letter-forms have been recorded")).to_be_visible()
    recorded = portal.collection.read(letterforms.sightings)
    assert [(one.charter_id, one.seen) for one in recorded] == [(1, "no"), (1, "unknown")]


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
    expect(page.get_by_text(re.compile("2 answers recorded.*1 row left out"))).to_be_visible()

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
