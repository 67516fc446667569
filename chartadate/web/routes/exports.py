"""Sending a prepared export, which may be far too large to hold in memory."""

from starlette.responses import FileResponse

from chartadate.crowd.roles import Role
from chartadate.web.routing import Call, route
from chartadate.workflows.exporting import prepared_download


def download(call: Call) -> FileResponse:
    file = prepared_download(call.collection, call.actor, call.request.path_params["name"])
    return FileResponse(file, filename=file.name, media_type="application/octet-stream")


ROUTES = [route("/exported/{name}", Role.ARCHIVIST, download)]
