"""The portal's own files, and the health check."""

import shutil
from importlib.resources import files

from starlette.responses import JSONResponse, Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from chartadate.access.roles import Role
from chartadate.web.server.routing import Call, route
from chartadate.web.server.served import url
from chartadate.workflows.overview import overview

LEAST_FREE_BYTES = 100_000_000


@route("/health", Role.VISITOR)
def health(call: Call) -> Response:
    overview(call.collection)  # a database that cannot be read fails the check here
    if shutil.disk_usage(call.collection.folder).free < LEAST_FREE_BYTES:
        return JSONResponse({"error": "The collection's disk is nearly full."}, 503)
    return JSONResponse({"status": "ok"})


def _assets() -> StaticFiles:
    assets = StaticFiles()
    web = files("chartadate.web")
    folders = (web / "static", web / "vendor", files("fontpkg_cardo") / "files")
    assets.all_directories = [str(folder) for folder in folders]
    return assets


assets = Mount(url("/assets"), _assets(), name="/assets")
