"""A real portal in its own process, and Chromium to look at it. Scripts can use these too:

with Portal(folder) as portal, chromium() as browser:
    page = portal.visit(browser, Role.ARCHIVIST, "collection")
    page.screenshot(path="collection.png")
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlencode

import httpx
import psutil
from playwright.sync_api import sync_playwright

from chartadate.access.roles import VISITOR, Role
from chartadate.store.collection import Collection
from tests.support.people import cookies_of, make_account

PATIENCE_SECONDS = 90
NAMES = {Role.VOLUNTEER: "Volunteer", Role.ARCHIVIST: "Archivist"}
SETTLED = """() => {
    const app = document.querySelector('[data-testid=stApp]');
    const busy = app?.dataset.testScriptState !== 'notRunning'
        || !document.querySelector('[data-testid=stMain] [data-testid=stElementContainer]')
        || document.querySelector('[data-testid=stSkeleton], [data-stale=true]');
    if (busy || !window.calmSince) window.calmSince = performance.now();
    return performance.now() - window.calmSince > 250;
}"""


class NoChromiumError(Exception):
    pass


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        found = shutil.which("chromium") or shutil.which("chromium-browser")
        if not found and not Path(playwright.chromium.executable_path).exists():
            raise NoChromiumError("no Chromium: run '.venv/bin/playwright install chromium'")
        browser = playwright.chromium.launch(executable_path=found)
        try:
            yield browser
        finally:
            browser.close()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def settle(page):
    """Wait until Streamlit has finished drawing the page."""
    page.evaluate("window.calmSince = 0")
    page.wait_for_function(SETTLED, polling=50)


class Portal:
    """`chartadate serve` on a collection folder. `arguments` are added to the command."""

    def __init__(self, folder, *arguments, base_path=""):
        self.collection = Collection(Path(folder))
        self.port = free_port()
        self.address = f"http://127.0.0.1:{self.port}{base_path}"
        self.command = [sys.executable, "-m", "chartadate", "serve", f"--port={self.port}"]
        self.command += arguments
        self.process = None
        self._scratch = tempfile.TemporaryDirectory()
        self._log = Path(self._scratch.name) / "portal.log"
        self._contexts = []

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.close_pages()
        self.kill()
        self.collection.close()
        self._scratch.cleanup()

    def url(self, path="", **query):
        return f"{self.address}/{path.lstrip('/')}" + (f"?{urlencode(query)}" if query else "")

    def log(self):
        return self._log.read_text("utf-8")

    def start(self):
        """Start, or start again after `kill`, on the same port."""
        environment = os.environ | {"CHARTADATE_COLLECTION": str(self.collection.folder)}
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(
                self.command, env=environment, cwd=self._scratch.name, stdout=log, stderr=log
            )
        deadline = time.monotonic() + PATIENCE_SECONDS
        with httpx.Client(trust_env=False, timeout=PATIENCE_SECONDS) as client:
            while self.process.poll() is None and time.monotonic() < deadline:
                with suppress(httpx.TransportError):
                    client.get(self.url("health"))
                    return
                time.sleep(0.1)
        self.kill()
        raise RuntimeError(f"The portal did not start:\n{self.log()}")

    def kill(self):
        """Stop the portal and its jobs at once, as a power cut would."""
        if self.process.poll() is None:
            jobs = psutil.Process(self.process.pid).children(recursive=True)
            self.process.kill()
            for job in jobs:
                with suppress(psutil.NoSuchProcess):
                    job.kill()
            self.process.wait()

    def actor(self, who):
        """`who` is an Actor, or a Role, which stands for one account with that role."""
        if not isinstance(who, Role):
            return who
        return make_account(self.collection, NAMES[who], who) if who in NAMES else VISITOR

    def client(self, who=Role.VISITOR):
        """An HTTP client signed in as `who`."""
        cookies = cookies_of(self.collection, self.actor(who))
        return httpx.Client(
            base_url=self.url(), cookies=cookies, trust_env=False, timeout=PATIENCE_SECONDS
        )

    def visit(self, browser, who, path="", *, width=1400, height=900, dark=False, **query):
        """A page in a browser profile of its own, signed in as `who`, open at `path` and drawn."""
        context = browser.new_context(
            viewport={"width": width, "height": height}, color_scheme="dark" if dark else "light"
        )
        self._contexts.append(context)
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        for name, value in cookies_of(self.collection, self.actor(who)).items():
            context.add_cookies([{"name": name, "value": value, "url": self.url()}])
        page = context.new_page()
        self.go(page, path, **query)
        return page

    def go(self, page, path="", **query):
        page.goto(self.url(path, **query))
        settle(page)

    def close_pages(self):
        while self._contexts:
            context = self._contexts.pop()
            if context.browser.is_connected():
                context.close()
