"""Charters' images, by content hash, so that an address gives away no file name or date."""

from starlette.exceptions import HTTPException
from starlette.responses import Response

from chartadate.errors import ChartadateError
from chartadate.store.images import image_size
from chartadate.web.routing import Call, route
from chartadate.workflows.permissions import IMAGES
from chartadate.workflows.scans import Scan

# Zooming about a large scan asks for hundreds of tiles, and a list for dozens of thumbnails.
TILES_A_MINUTE = 6000
PICTURES_A_MINUTE = 1500


def _scan(call: Call) -> Scan:
    image_hash = call.request.path_params["image"]
    with call.collection.reading() as db:
        size = image_size(db, image_hash)
    if size is None:
        raise HTTPException(404, "There is no such image.")
    return Scan(call.collection, image_hash, *size)


def _jpeg(content: bytes) -> Response:
    headers = {"cache-control": "private, max-age=86400, immutable"}
    return Response(content, headers=headers, media_type="image/jpeg")


def picture(call: Call) -> Response:
    scan, longest = _scan(call), call.request.path_params["longest"]
    if "region" not in call.request.query_params:
        return _jpeg(scan.whole(longest))
    try:
        x, y, width, height = map(float, call.request.query_params["region"].split(","))
    except ValueError:
        raise ChartadateError("A region is four numbers: x, y, width and height.") from None
    return _jpeg(scan.region((x, y, width, height), longest))


def tile(call: Call) -> Response:
    place = call.request.path_params
    content = _scan(call).tile(place["level"], place["column"], place["row"])
    if content is None:
        raise HTTPException(404, "There is no such tile.")
    return _jpeg(content)


ROUTES = [
    route("/images/{image}/{longest:int}.jpg", IMAGES, picture, calls_a_minute=PICTURES_A_MINUTE),
    route(
        "/images/{image}/tiles/{level:int}/{column:int}_{row:int}.jpg",
        IMAGES,
        tile,
        calls_a_minute=TILES_A_MINUTE,
    ),
]
