"""Whatever happens after a keystroke, the text is there afterwards."""

import pytest
from playwright.sync_api import expect

from chartadate.access.roles import VISITOR
from chartadate.store.desk import tasks
from chartadate.workflows.desk.checks import LONGEST_TEXT
from chartadate.workflows.desk.drafts import save_draft
from chartadate.workflows.people.signing_in import actor_of, sign_out
from tests.support.desks import edit_of, stock, text_of
from tests.support.people import PASSWORD, cookies_of, make_account
from tests.support.running import Portal

SAVE = "**/api/desk/save"


@pytest.fixture(scope="module")
def running(browser, tmp_path_factory):
    portal = Portal(tmp_path_factory.mktemp("saving"))
    stock(portal.collection, *(f"charter {number}" for number in range(24)))
    with portal:
        yield portal


@pytest.fixture
def portal(running):
    yield running
    running.close_pages()


@pytest.fixture
def actor(portal, request):
    return make_account(portal.collection, request.node.name[-30:])


@pytest.fixture
def page(portal, browser, actor):
    page = portal.visit(browser, actor, "transcribe")
    page.get_by_role("button", name="Leave the guess out").click()
    expect(box(page)).to_be_focused()
    return page


def box(page):
    return page.get_by_role("textbox", name="Transcription")


def status(page):
    return page.locator(".saving")


def stored(portal, actor):
    with portal.collection.reading() as db:
        return [draft.text for _, draft in tasks.drafts_of(db, actor.account_id)]


def another_tab(portal, page):
    tab = page.context.new_page()
    portal.go(tab, "transcribe")
    return tab


def test_saved_is_shown_only_after_the_commit(portal, actor, page):
    typed = "<b>þ & \uf1ac e\u0304 𝔄</b>\n  d(omi)n(u)s "
    with portal.collection.writing(), page.expect_request(SAVE):
        page.keyboard.insert_text(typed)
        page.wait_for_timeout(1500)
        expect(status(page)).to_have_text("Saving…")
    expect(status(page)).to_have_text("Saved")
    assert stored(portal, actor) == [typed]


def test_typing_without_a_pause_saves_as_it_goes_and_reruns_nothing(portal, browser, actor):
    page = portal.visit(browser, actor)
    sent, saves = [], []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.route(SAVE, lambda route: (saves.append(route.request.post_data_json), route.continue_()))
    portal.go(page, "transcribe")
    page.get_by_role("button", name="Leave the guess out").click()
    expect(box(page)).to_be_focused()
    view = "() => OpenSeadragon.getViewer(document.querySelector('.stage')).viewport"
    page.wait_for_function(f"() => ({view})().viewer.world.getItemCount()")
    start = page.evaluate(f"() => ({view})().getZoom()")
    page.keyboard.press("Alt+i")
    zoom, frames = page.evaluate(f"() => ({view})().getZoom()"), len(sent)
    typed = "carta rc " * 6
    page.keyboard.type(typed, delay=60)
    expect(status(page)).to_have_text("Saved")
    assert 0 < len(saves[0]["text"]) <= 2000 / 60
    assert stored(portal, actor) == [typed]
    assert page.evaluate(f"() => ({view})().getZoom()") == zoom > start
    assert len(sent) == frames > 0


@pytest.mark.parametrize("how", ["reload", "close"])
def test_text_that_never_reached_the_server_survives(portal, actor, page, how):
    page.context.route(SAVE, lambda route: route.abort())
    page.keyboard.type("Omnibus presens")
    if how == "reload":
        page.reload()
    else:
        page, closing = page.context.new_page(), page
        closing.close()
        portal.go(page, "transcribe")
    expect(box(page)).to_have_value("Omnibus presens")
    page.context.unroute(SAVE)
    expect(status(page)).to_have_text("Saved")
    assert stored(portal, actor) == ["Omnibus presens"]


def test_typing_goes_on_offline(portal, actor, page):
    page.context.set_offline(True)
    page.keyboard.type("Omnibus")
    expect(status(page)).to_have_text("Kept in this browser")
    page.keyboard.type(" presens")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("The server cannot be reached")).to_be_visible()
    assert stored(portal, actor) == []
    page.context.set_offline(False)
    expect(status(page)).to_have_text("Saved")
    assert stored(portal, actor) == ["Omnibus presens"]


def test_typing_goes_on_while_the_server_is_killed_and_restarted(portal, actor, page):
    page.keyboard.type("before ")
    expect(status(page)).to_have_text("Saved")
    portal.kill()
    assert stored(portal, actor) == ["before "]
    typed = "before " + "during " * 12
    page.keyboard.type("during " * 12, delay=70)
    expect(status(page)).to_have_text("Kept in this browser")
    portal.start()
    # The page reconnects, and is drawn again, in the middle of a sentence.
    connected = page.locator("[data-test-connection-state=CONNECTED]")
    after = 0
    while after < 25:
        page.keyboard.type("x", delay=80)
        typed += "x"
        after += connected.count()
    expect(status(page)).to_have_text("Saved")
    assert stored(portal, actor) == [typed]
    page.reload()
    expect(box(page)).to_have_value(typed)


def cookie_of(page):
    (cookie,) = [c for c in page.context.cookies() if c["name"].startswith("chartadate")]
    return cookie


def test_being_signed_out_loses_nothing(portal, actor, page):
    cookie = cookie_of(page)
    sign_out(portal.collection, cookie["value"])
    page.keyboard.type("Omnibus")
    expect(page.get_by_text("You have been signed out")).to_be_visible()
    (token,) = cookies_of(portal.collection, actor).values()
    page.context.add_cookies([cookie | {"value": token}])
    expect(status(page)).to_have_text("Saved")
    assert stored(portal, actor) == ["Omnibus"]


@pytest.mark.parametrize("then", ["My work", "Sign out"])
def test_signing_in_again_in_a_new_tab_counts_in_the_first(portal, actor, page, then):
    sign_out(portal.collection, cookie_of(page)["value"])
    page.keyboard.type("Omnibus")
    with page.expect_popup() as opening:
        page.get_by_role("link", name="Sign in in a new tab").click()
    opening.value.get_by_label("Name").fill(actor.name)
    opening.value.get_by_label("Password", exact=True).fill(PASSWORD)
    opening.value.keyboard.press("Enter")
    expect(status(page)).to_have_text("Saved")
    token = cookie_of(page)["value"]
    page.get_by_test_id("stSidebar").get_by_text(then, exact=True).click()
    if then == "My work":
        expect(page.get_by_role("heading", name="My work")).to_be_visible()
    else:
        expect(page.get_by_test_id("stSidebar").get_by_role("link", name="Sign in")).to_be_visible()
        assert actor_of(portal.collection, token) == VISITOR


@pytest.mark.parametrize("storage", ["on", "off"])
def test_signing_out_sends_the_last_words_first(portal, actor, page, storage):
    if storage == "off":
        page.evaluate("() => { Storage.prototype.setItem = null }")
    # No timer may save them meanwhile.
    page.evaluate("""() => {
        const wait = setTimeout;
        window.setTimeout = (action, ms) => wait(action, ms > 300 ? 1e9 : ms);
    }""")
    page.keyboard.insert_text("Omnibus")
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_test_id("stSidebar").get_by_role("link", name="Sign in")).to_be_visible()
    assert stored(portal, actor) == ["Omnibus"]


@pytest.mark.parametrize("other", ["tab", "device"])
def test_an_idle_tab_learns_that_its_text_was_replaced(portal, actor, page, other):
    box(page).fill("mine")
    expect(status(page)).to_have_text("Saved")
    if other == "tab":
        box(another_tab(portal, page)).fill("theirs")
    else:
        ((task, _),) = portal.collection.read(tasks.drafts_of, actor.account_id)
        save_draft(portal.collection, actor, task.token, edit_of(portal.collection, task, "theirs"))
        page.evaluate("dispatchEvent(new Event('focus'))")
    expect(status(page)).to_have_text("Changed in another tab")
    page.get_by_role("button", name="Use that text").click()
    expect(box(page)).to_have_value("theirs")
    expect(status(page)).to_have_text("Saved")


def test_a_text_that_is_refused_is_not_promised(portal, actor, page):
    box(page).fill("x " * LONGEST_TEXT)
    expect(status(page)).to_have_text("Not saved")
    expect(page.locator(".warning")).to_contain_text("limit is 50,000")
    expect(page.locator(".warning")).not_to_contain_text("will be sent")
    box(page).fill("shorter")
    expect(status(page)).to_have_text("Saved")
    assert stored(portal, actor) == ["shorter"]


def test_two_tabs_never_overwrite_each_other(portal, actor, page):
    second = another_tab(portal, page)
    expect(box(second)).to_be_visible()
    box(page).fill("from the first tab")
    expect(status(page)).to_have_text("Saved")
    box(second).fill("from the second tab")
    expect(second.get_by_role("alert").filter(has_text="from the first tab")).to_be_visible()
    assert stored(portal, actor) == ["from the first tab"]
    second.reload()
    expect(box(second)).to_have_value("from the second tab")
    second.get_by_role("button", name="Keep the text below").click()
    expect(status(second)).to_have_text("Saved")
    assert stored(portal, actor) == ["from the second tab"]

    box(page).fill("the first tab again")
    page.get_by_role("button", name="Use that text").click()
    expect(box(page)).to_have_value("from the second tab")
    page.get_by_role("button", name="Earlier drafts").click()
    kept = page.get_by_role("dialog").locator("blockquote")
    expect(kept.filter(has_text="first tab")).to_have_text(
        ["the first tab again", "from the first tab"]
    )
    page.get_by_role("button", name="Use this text").first.click()
    expect(status(page)).to_have_text("Saved")
    assert stored(portal, actor) == ["the first tab again"]


def test_two_people_on_one_charter_keep_their_own_texts(browser, collection, start_portal):
    stock(collection, "A", needed=2)
    portal = start_portal(collection.folder)
    texts = {"Ada": "Omnibus salutem", "Bo": "Omnibus salutem in domino"}
    pages = {
        name: portal.visit(browser, make_account(collection, name), "transcribe") for name in texts
    }
    for name, page in pages.items():
        page.get_by_role("button", name="Leave the guess out").click()
        box(page).fill(texts[name])
    for page in pages.values():
        page.get_by_role("button", name="Submit").click()
        expect(page.get_by_role("heading", name="Your text is in")).to_be_visible()
    with collection.reading() as db:
        sql = "SELECT name, text FROM versions JOIN accounts ON accounts.id = account_id"
        assert dict(db.execute(sql)) == texts
    assert text_of(collection, "A").startswith("Omnibus salutem")
