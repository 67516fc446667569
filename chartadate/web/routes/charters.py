"""A charter's printable report, and the edge overlay of a page."""

from functools import lru_cache
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.responses import HTMLResponse, PlainTextResponse, Response

from chartadate.errors import ChartadateError
from chartadate.store.files import image_path
from chartadate.store.images import image_size
from chartadate.web.routing import Call, route
from chartadate.workflows.permissions import RESULTS

OVERLAY_PIXELS = 2000


def report(call: Call) -> Response:
    from chartadate.web.report import report_html
    from chartadate.workflows.cases import open_charter

    try:
        case = open_charter(call.collection, call.actor, call.request.query_params.get("id", ""))
        return HTMLResponse(report_html(case, call.actor))
    except ChartadateError as error:
        # A person reads this in a browser tab, so it is not JSON.
        return PlainTextResponse(str(error), 400)


@lru_cache(maxsize=16)
def _overlay(image: Path) -> bytes:
    from chartadate.workflows.explaining import edge_picture

    return edge_picture(image, OVERLAY_PIXELS)


def edges(call: Call) -> Response:
    image_hash = call.request.path_params["image"]
    with call.collection.reading() as db:
        if image_size(db, image_hash) is None:
            raise HTTPException(404, "There is no such image.")
    return Response(
        _overlay(image_path(call.collection, image_hash)),
        headers={"cache-control": "private, max-age=3600"},
        media_type="image/jpeg",
    )


ROUTES = [
    route("/report", RESULTS, report, calls_a_minute=30),
    route("/edges/{image}.jpg", RESULTS, edges, calls_a_minute=60),
]
