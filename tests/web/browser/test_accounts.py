import json
import re

import pytest
from playwright.sync_api import expect

from chartadate.access.roles import OPERATOR, Role
from chartadate.formats.records import CharterRecord
from chartadate.workflows.exporting.exports import prepare_download
from chartadate.workflows.importing.imports import import_records
from tests.support.people import PASSWORD, make_account
from tests.support.running import settle


@pytest.fixture
def portal(start_portal, collection):
    import_records(collection, OPERATOR, [CharterRecord("A1", date="1300", text="Sciant omnes")])
    return start_portal(collection.folder)


def send_form(page, name=None, password=PASSWORD):
    if name:
        page.get_by_label("Name").fill(name)
    page.get_by_label("Password", exact=True).fill(password)
    page.keyboard.press("Enter")


def expect_signed_in(page, who):
    expect(page.get_by_test_id("stSidebar")).to_contain_text(who)


def expect_signed_out(page):
    expect(page.get_by_test_id("stSidebar").get_by_role("link", name="Sign in")).to_be_visible()


def shown_link(page):
    return page.get_by_test_id("stCode").inner_text().strip()


def test_the_first_archivist_stays_signed_in_over_a_restart(portal, browser):
    page = portal.visit(browser, Role.VISITOR)
    link = re.search(r"http\S+link=\S+", portal.log())[0]
    page.goto(link)
    send_form(page, "Gudrun")
    expect_signed_in(page, "Gudrun, archivist")
    assert "chartadate_" not in page.evaluate("document.cookie")

    portal.kill()
    portal.start()
    portal.go(page)
    expect_signed_in(page, "Gudrun, archivist")
    assert portal.log().count("link=") == 1

    page.get_by_role("button", name="Sign out").click()
    expect_signed_out(page)
    page.goto(link)
    expect(page.get_by_text("This link has been used or has expired")).to_be_visible()
    expect_signed_out(page)


def test_a_volunteer_joins_changes_their_password_and_leaves(portal, browser):
    page = portal.visit(browser, Role.VISITOR, "account")
    page.get_by_role("link", name="Sign in or join").click()
    page.get_by_role("link", name="New here?").click()
    expect(page.get_by_role("button", name="Join")).to_be_visible()
    consent = page.get_by_label("Credit me in exports")
    expect(consent).not_to_be_checked()
    consent.check()
    send_form(page, "Åsa")
    expect(page.get_by_role("heading", name="My account")).to_be_visible()

    expect(consent).to_be_checked()
    page.get_by_text("Credit me in exports").click()
    settle(page)
    page.get_by_text("Show my name on the leaderboard").click()
    page.get_by_label("Present password").fill(PASSWORD)
    page.get_by_label("New password").fill("a new password")
    page.get_by_role("button", name="Change my password").click()
    expect(page.get_by_text("Your password is changed")).to_be_visible()
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download my data").click()
    account = json.loads(download.value.path().read_bytes())["account"]
    assert (account["name"], account["on_leaderboard"]) == ("Åsa", True)
    assert account["named_in_exports"] is False

    page.get_by_text("Delete my account", exact=True).click()
    page.get_by_label("Your password, to be sure").fill("a new password")
    page.get_by_role("button", name="Delete my account for good").click()
    expect(page.get_by_text("Your account has been deleted")).to_be_visible()
    expect_signed_out(page)


def test_an_archivist_invites_resets_and_blocks(portal, browser):
    archivist = portal.visit(browser, Role.ARCHIVIST, "people")
    archivist.get_by_text("Joining is by invitation only").click()
    expect(archivist.get_by_text("New volunteers need a link")).to_be_visible()
    guest = portal.visit(browser, Role.VISITOR, "sign_in", join="")
    expect(guest.get_by_text("Joining is by invitation")).to_be_visible()

    archivist.get_by_role("button", name="Make an invitation link").click()
    guest.goto(shown_link(archivist))
    send_form(guest, "Åsa")
    expect_signed_in(guest, "Åsa, volunteer")

    portal.go(archivist, "people")
    archivist.get_by_text("Åsa · volunteer").click()
    archivist.get_by_role("button", name="Reset password").click()
    guest.goto(shown_link(archivist))
    expect(guest.get_by_label("Name")).to_have_value("Åsa")
    send_form(guest, password="a new password")
    guest.wait_for_url(portal.url())

    archivist.get_by_role("button", name="Block", exact=True).click()
    expect(archivist.get_by_text("Åsa · volunteer, blocked")).to_be_visible()
    portal.go(guest, "sign_in")
    send_form(guest, "Åsa", "a new password")
    expect(guest.get_by_text("This account has been blocked")).to_be_visible()


def test_links_to_a_report_and_an_export_lead_through_signing_in(portal, browser):
    archivist = portal.actor(Role.ARCHIVIST)
    prepare_download(portal.collection, archivist, "charters", "csv")
    page = portal.visit(browser, Role.VISITOR, "report", id="A1")
    send_form(page, archivist.name)
    expect(page.get_by_role("heading", name="Dating report: A1")).to_be_visible()

    page = portal.visit(browser, Role.VISITOR, "exported/charters.csv")
    send_form(page, archivist.name)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download charters").click()
    assert b"Sciant omnes" in download.value.path().read_bytes()

    page = portal.visit(browser, Role.VOLUNTEER)
    assert page.goto(portal.url("report", id="A1")).status == 403
    expect(page.get_by_role("main")).to_contain_text("Only archivists can see this")
    page.get_by_role("link", name="Go to the portal").click()
    expect_signed_in(page, "Volunteer, volunteer")


def test_signing_in_never_leads_to_another_site(portal, browser):
    make_account(portal.collection, "Åsa")
    page = portal.visit(browser, Role.VISITOR, "sign_in", next="//127.0.0.1/elsewhere")
    send_form(page, "Åsa", "not the password")
    expect(page.get_by_text("That name and password do not match")).to_be_visible()
    send_form(page)
    page.wait_for_url(portal.url())
    expect_signed_in(page, "Åsa, volunteer")
