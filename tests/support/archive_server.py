"""An archive's web server on loopback, with whatever quirks a test gives it."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.catalogues import csv_text, page_bytes

SDHK_COLUMNS = ["Id", "Title", "Date", "Place", "Lang", "Summary", "Original", "MedievalCopy"]


class Archive:
    """`files` maps a path to bytes, JSON, (status, headers, bytes), or a list of these in turn."""

    def __init__(self):
        self.files, self.requests, self.otherwise = {}, [], (404, {}, b"")
        archive = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                archive.requests.append(self.path)
                status, headers, body = archive.answer(self.path)
                self.send_response(status)
                for name, value in {"Content-Length": len(body), **headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                with suppress(ConnectionError):
                    self.wfile.write(body)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.port = self._server.server_port
        self.address = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, path):
        answer = self.files.get(path, self.otherwise)
        if isinstance(answer, list):
            answer = answer.pop(0) if len(answer) > 1 else answer[0]
        if isinstance(answer, dict):
            answer = json.dumps(answer).encode()
        return answer if isinstance(answer, tuple) else (200, {}, answer)

    def add_manifest(self, name, pages=1, **more):
        """Serve a version 3 manifest with its images, and return its address."""
        bodies = []
        for number in range(pages):
            path = f"/{name}/{number}.jpg"
            self.files[path] = page_bytes(path)
            bodies.append({"id": self.address + path, "type": "Image"})
        return self.add_canvases(f"/{name}/manifest", bodies, **more)

    def add_canvases(self, path, bodies, **more):
        canvases = [{"type": "Canvas", "items": [{"items": [{"body": body}]}]} for body in bodies]
        self.files[path] = {
            "id": self.address + path,
            "type": "Manifest",
            "items": canvases,
            **more,
        }
        return self.address + path

    def act_as_sdhk(self, monkeypatch):
        """Windows-1252 with a stray byte, 500 for no photograph, and 501 for a size with `!`."""
        rows = [
            [*SDHK_COLUMNS, "Edition"],
            [
                "1",
                "nr 1",
                "13710824",
                "Växjö",
                "svenska",
                "Köp",
                "or. perg.",
                "",
                "Wj hælsom# idher",
            ],
            [
                "2",
                "nr 2",
                "00000000; efter 14420202(?)",
                "",
                "latin",
                "Gåva",
                "",
                "vid.",
                "Omnibus",
            ],
            ["3", "nr 3", "0", "", "", "Notis", "", "", ""],
            ["4", "nr 4", "1430; odat.; omkring 1430", "", "", "", "or.", "", "Alle the"],
            ["5", "nr 5", "vid jul", "", "", "", "or.", "", "Thet scal"],
        ]
        register = csv_text(rows, delimiter=";", lineterminator="\r\n").encode("cp1252")
        self.files["/sdhk.csv"] = register.replace(b"#", b"\x81")
        service = {"id": f"{self.address}/sdhk!1_1", "type": "ImageService3", "profile": "level1"}
        refused = "/sdhk!1_1/full/!1200,1200/0/default.jpg"
        body = {"id": self.address + refused, "type": "Image", "width": 6000, "service": [service]}
        self.add_canvases("/sdhk!1/manifest", [body])
        self.files[refused] = self.files["/sdhk!1_1/full/4000,/0/default.jpg"] = (501, {}, b"")
        self.files["/sdhk!1_1/full/1200,/0/default.jpg"] = page_bytes()
        self.otherwise = (500, {}, b"")
        monkeypatch.setenv("CHARTADATE_SDHK_REGISTER", f"{self.address}/sdhk.csv")
        monkeypatch.setenv("CHARTADATE_SDHK_MANIFEST", f"{self.address}/sdhk!{{id}}/manifest")
