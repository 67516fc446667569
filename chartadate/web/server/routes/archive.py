"""What an archivist takes away: a charter's printable report, and a prepared export."""

from starlette.responses import FileResponse, HTMLResponse, Response

from chartadate.access.roles import Role
from chartadate.web.server.routing import Call, route
from chartadate.web.views.report import report_html
from chartadate.workflows.dating.cases import open_charter
from chartadate.workflows.exporting.exports import prepared_download
from chartadate.workflows.permissions import RESULTS


@route("/report", RESULTS, calls_a_minute=30)
def report(call: Call) -> Response:
    case = open_charter(*call.who, call.request.query_params.get("id", ""))
    return HTMLResponse(report_html(case, call.actor))


@route("/exported/{name}", Role.ARCHIVIST)
def download(call: Call) -> FileResponse:
    """An export may be far too large to hold in memory."""
    file = prepared_download(*call.who, call.request.path_params["name"])
    return FileResponse(file, filename=file.name, media_type="application/octet-stream")
