"""The nginx file in docs/deployment.md, run as it is written but for names and ports."""

import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from chartadate.access.roles import OPERATOR, Role
from chartadate.practice.charters import generate_charters
from chartadate.workflows.importing.imports import import_records
from tests.support.people import PASSWORD, make_account
from tests.support.running import PATIENCE_SECONDS, free_port, settle

GUIDE = (Path(__file__).parents[3] / "docs" / "deployment.md").read_text("utf-8")
HOST = "archive.localhost"  # browsers take any such name for loopback

pytestmark = pytest.mark.skipif(
    not (shutil.which("nginx") and shutil.which("openssl")), reason="needs nginx and openssl"
)


@contextmanager
def nginx(folder, port, portal_port, base_path):
    request = f"req -x509 -newkey rsa:2048 -nodes -subj /CN={HOST} -keyout privkey.pem"
    command = ["openssl", *request.split(), "-out", "fullchain.pem"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    site = re.search(r"```nginx\n(.*?)```", GUIDE, re.DOTALL)[1]
    for written, here in {
        "/etc/letsencrypt/live/archive.example.org": str(folder),
        "/var/log/nginx": str(folder),
        "archive.example.org": HOST,
        "listen 443": f"listen 127.0.0.1:{port}",
        ":8501": f":{portal_port}",
        "location /charters": f"location {base_path}",
    }.items():
        assert written in site
        site = site.replace(written, here)
    scratch = "".join(
        f"{kind}_temp_path {folder};"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}}\n"
        f"http {{ access_log off; {scratch}\n{site} }}"
    )
    with subprocess.Popen(["nginx", "-e", "stderr", "-c", folder / "nginx.conf"]) as process:
        try:
            while process.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.05)
            yield
        finally:
            process.terminate()


@pytest.mark.parametrize("base_path", ["", "/charters"])
def test_the_portal_works_behind_nginx_with_tls(
    start_portal, browser, collection, tmp_path, base_path
):
    import_records(collection, OPERATOR, generate_charters(6, 1))
    make_account(collection, "Gudrun", Role.ARCHIVIST)
    port = free_port()
    origin = f"https://{HOST}:{port}"
    public = origin + base_path
    portal = start_portal(collection.folder, "--public-url", public, base_path=base_path)
    with (
        nginx(tmp_path, port, portal.port, base_path),
        browser.new_context(ignore_https_errors=True) as context,
    ):
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        page = context.new_page()
        answers = []
        page.on("response", lambda response: answers.append((response.url, response.status)))
        page.goto(public)
        page.get_by_test_id("stSidebar").get_by_role("link", name="Sign in").click()
        page.get_by_label("Name").fill("Gudrun")
        page.get_by_label("Password").fill(PASSWORD)
        page.keyboard.press("Enter")
        expect(page.get_by_test_id("stSidebar")).to_contain_text("Gudrun, archivist")
        page.wait_for_function("() => document.querySelector('.charter-image')?.naturalWidth > 0")

        (cookie,) = (c for c in context.cookies() if c["name"].startswith("chartadate_"))
        flags = [cookie[name] for name in ("secure", "httpOnly", "sameSite", "path")]
        assert flags == [True, True, "Lax", f"{base_path}/"]

        with page.expect_response(re.compile("/tiles/")):
            page.get_by_test_id("stSidebar").get_by_role("link", name="Quick guess").click()

        page.get_by_test_id("stSidebar").get_by_role("link", name="Import").click()
        with page.expect_response(re.compile("/upload_file/")):
            page.locator("input[type=file]").first.set_input_files(
                {"name": "a.csv", "mimeType": "text/csv", "buffer": b"id,text\nB1,Sciant omnes"}
            )

        page.get_by_test_id("stSidebar").get_by_role("link", name="People").click()
        page.get_by_role("button", name="Make an invitation link").click()
        expect(page.get_by_test_id("stCode")).to_contain_text(f"{public}/sign_in?link=")
        settle(page)
        assert (f"{public}/assets/Cardo-Bold.ttf", 200) in answers
        assert not [answer for answer in answers if answer[1] >= 400]
        assert all(url.startswith((public, "blob:")) for url, _ in answers)

        with httpx.Client(
            base_url=f"https://127.0.0.1:{port}{base_path}",
            headers={"host": f"{HOST}:{port}", "x-forwarded-for": "192.0.2.99"},
            verify=False,
            # nginx may drop a connection whose request was refused before its body was read.
            limits=httpx.Limits(max_keepalive_connections=0),
            trust_env=False,
        ) as client:
            assert client.get("/health").json() == {"status": "ok"}
            form = {"name": "Gudrun", "password": "wrong"}
            statuses = [
                client.post("/api/sign-in", json=form, headers={"origin": sender}).status_code
                for sender in (origin, origin.replace("https", "http"), "https://other.localhost")
            ]
        assert statuses == [400, 403, 403]
        assert "Wrong name or password from 127.0.0.1" in portal.log()
