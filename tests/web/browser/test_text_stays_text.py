"""Markup in everything that people can type, and every page and tab looked at in Chromium."""

import re
from contextlib import closing
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from chartadate.access.roles import Role
from chartadate.dates.ranges import YearRange
from chartadate.formats.records import ImageFile
from chartadate.hands.letterforms import Letterform
from chartadate.hands.samples import Sample
from chartadate.practice.charters import generate_charters
from chartadate.store.charters import list_charters
from chartadate.store.collection import Collection
from chartadate.store.desk.tasks import Work
from chartadate.store.hands.letterforms import Sighting, vocabulary
from chartadate.workflows.archive import decisions
from chartadate.workflows.desk import queue, transcribing
from chartadate.workflows.desk import settings as desk_settings
from chartadate.workflows.desk.drafts import Edit
from chartadate.workflows.hands import attribution, letterforms
from chartadate.workflows.hands.conflicts import Reach
from chartadate.workflows.importing.imports import import_records
from chartadate.workflows.jobs import run_here
from chartadate.workflows.people import managing, own_account
from tests.support import access_table as table
from tests.support.people import make_account
from tests.support.running import Portal, settle

# Whichever part is taken for markup leaves an element that holds "zq" alone, or asks for /zq.
MARKUP = "<i>zq</i> **zq** [zq](/zq) $zq$ ![](/zq) :red[zq]"
LONGER = f"{MARKUP} \"'><img src=/zq></textarea><a href='/zq'>zq</a> `zq` www.zq.invalid"
RENDERED = """() => {
    const found = [];
    const marked = 'i, b, strong, em, a, code, tspan[style], .stMarkdownColoredText';
    const search = (root) => root.querySelectorAll('*').forEach((element) => {
        const address = element.getAttribute('src') ?? element.getAttribute('href') ?? '';
        if (element.matches('.katex') || /^(\\/zq$|\\w+:\\/*[\\w.@]*zq)/.test(address)
            || (element.matches(marked) && element.textContent === 'zq')) {
            found.push(element.parentElement.outerHTML.slice(0, 400));
        }
        if (element.shadowRoot) search(element.shadowRoot);
    });
    search(document);
    return found;
}"""
ESCAPED_TWICE = re.compile(r"&lt;i|\\<i|\\\*\\\*zq")
REFERENCE = f"1 {MARKUP}"
SHOW_NOTHING_TYPED = {"home", "date_document", "import_charters", "export"}
QUERIES = {"charter": {"id": REFERENCE}, "compare": {"charter": REFERENCE}}


def marked_charters(folder):
    for number, record in enumerate(generate_charters(24, seed=3), 1):
        image = folder / f"{number}.jpg"
        image.write_bytes(record.images[0])
        yield replace(
            record,
            reference=f"{number} {MARKUP}",
            date="1150" if number == 2 else record.date,
            text="" if number > 19 else f"{LONGER} {record.text}",
            images=(ImageFile(f"{MARKUP}.jpg", image),),
            language=f"{number % 2} {MARKUP}",
            place=f"{number % 3} {MARKUP}",
            hand=f"{number % 4} {MARKUP}",
            group=f"{number} {MARKUP}",
            metadata={LONGER: LONGER},
        )


def work_at_the_desk(collection, archivist):
    settings = desk_settings.DeskSettings(2, True, LONGER)
    desk_settings.change_desk_settings(collection, archivist, settings)
    for number in range(2):
        volunteer = make_account(collection, f"{number} {MARKUP}")
        own_account.set_on_leaderboard(collection, volunteer, True)
        for _ in range(3):
            token = queue.next_task(collection, volunteer, Work.TRANSCRIBE).token
            transcribing.make_guess(collection, volunteer, token, YearRange(1300, 1350))
            edit = Edit(f"Sciant {LONGER} omnes {MARKUP * number}", 0, "tab", 1)
            transcribing.submit(collection, volunteer, token, edit)
        token = queue.next_task(collection, volunteer, Work.GUESS).token
        transcribing.flag_unreadable(collection, volunteer, token, LONGER)


@pytest.fixture(scope="module")
def portal(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("markup")
    with closing(Collection(folder / "collection")) as collection:
        archivist = make_account(collection, MARKUP, Role.ARCHIVIST)
        import_records(collection, archivist, marked_charters(folder))
        letterforms.add_letterforms(collection, archivist, [Letterform("a", "bowl", MARKUP)])
        with collection.reading() as db:
            charters = list_charters(db)
            form = max(vocabulary(db))
        letterforms.record(collection, archivist, [Sighting(c.id, form) for c in charters[:6]])
        attribution.name_hand(collection, archivist, [Sample(charters[4].id)], MARKUP, Reach.THESE)
        decisions.confirm_date(collection, archivist, charters[0], LONGER)
        decisions.send_back(collection, archivist, charters[2], LONGER)
        managing.invite(collection, archivist, Role.VOLUNTEER, note=LONGER[:100])
        run_here(collection, archivist, "train")
        run_here(collection, archivist, "hands", paper=True)
        work_at_the_desk(collection, archivist)
    with Portal(collection.folder) as running:
        yield running


@pytest.fixture(scope="module")
def watched(portal, browser):
    """One tab for the archivist, and a list of what went wrong in it."""
    page = portal.visit(browser, make_account(portal.collection, MARKUP), "account")
    faults = []

    def note_request(request):
        if request.url.endswith("/zq") or not request.url.startswith((portal.address, "blob:")):
            faults.append(f"asked for {request.url}")

    def note_message(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text[:300])

    page.on("request", note_request)
    page.on("console", note_message)
    page.on("pageerror", lambda error: faults.append(str(error)))
    return page, faults


def inspect(page):
    """The faults in the page as it stands."""
    shown = page.locator("body").inner_text()
    twice = [line for line in shown.splitlines() if ESCAPED_TWICE.search(line)]
    return page.evaluate(RENDERED) + twice + re.findall("Something went wrong.*", shown)


def test_the_inspection_notices_markup(watched):
    page, _ = watched
    page.set_content("<p><i>zq</i> <a href='http://www.zq.invalid'>link</a> &amp;lt;i</p>")
    assert len(inspect(page)) == 3


@pytest.mark.parametrize("name", table.PAGES)
def test_a_page_shows_markup_as_text_and_asks_no_other_host(portal, watched, name):
    page, faults = watched
    faults.clear()
    portal.go(page, "" if name == "home" else name, **QUERIES.get(name, {}))
    if name in ("transcribe", "quick_guess", "review"):
        page.locator(".desk-root[data-step]:not([data-step=loading])").wait_for()
        page.wait_for_load_state("networkidle")
    expect(page.get_by_test_id("stSidebar")).to_contain_text("<i>zq</i> **zq** [zq](/zq)")
    typed = page.get_by_test_id("stMain").get_by_text("**zq** [zq](/zq)")
    shown = typed.count()
    faults += inspect(page)
    openers = page.locator("[role=tab], [data-testid=stExpander] summary").filter(visible=True)
    opened = set()
    while fresh := [text for text in openers.all_inner_texts() if text not in opened]:
        opener = openers.nth(openers.all_inner_texts().index(fresh[-1]))
        opened.add(fresh[-1])
        opener.click()
        settle(page)
        shown += typed.count()
        faults += inspect(page)
    assert not sorted(set(faults))
    assert shown or name in SHOW_NOTHING_TYPED


def test_an_uploaded_catalogue_and_its_name_stay_text(portal, watched):
    page, faults = watched
    faults.clear()
    portal.go(page, "import_charters")
    rows = f"id,date,text,{MARKUP}\n{MARKUP},{MARKUP},{MARKUP},{MARKUP}\nB,1300,{MARKUP},\n"
    file = {"name": "**zq** $zq$ :red[zq].csv", "mimeType": "text/csv", "buffer": rows.encode()}
    page.locator("input[type=file]").first.set_input_files(file)
    expect(page.get_by_test_id("stDataFrame").first).to_be_visible()
    settle(page)
    assert not faults + inspect(page)


def test_a_document_from_outside_stays_text(portal, watched):
    page, faults = watched
    faults.clear()
    portal.go(page, "date_document")
    text = next(generate_charters(1, seed=9, images=False)).text
    page.get_by_role("textbox", name="Text").fill(f"{LONGER} {text}")
    page.get_by_role("button", name="Date it").click()
    expect(page.get_by_role("button", name="Printable report")).to_be_visible()
    settle(page)
    assert not faults + inspect(page)


def test_the_report_shows_markup_as_text(portal, watched):
    page, faults = watched
    faults.clear()
    page.goto(portal.url("report", id=REFERENCE))
    expect(page.locator("body")).to_contain_text(REFERENCE)
    assert not faults + inspect(page)


@pytest.mark.parametrize(
    "name",
    [
        "https://zq.invalid www.zq.invalid anna@zq.invalid",
        ":smile: :material/home: :streamlit: :red-badge[x]",
        "a -> b <- c <-> d -- e >= f <= g ~= h ~~i~~ \\ &amp; | #",
        "1. First_of_all",
    ],
)
def test_a_name_reads_as_it_was_typed(portal, watched, name):
    page, _ = watched
    make_account(portal.collection, name)
    portal.go(page, "people")
    labels = page.get_by_test_id("stExpander").get_by_test_id("stMarkdownContainer")
    shown = [text.replace("\u2060", "") for text in labels.all_inner_texts()]
    assert f"{name} · volunteer" in shown
    assert not inspect(page)
