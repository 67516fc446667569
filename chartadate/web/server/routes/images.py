"""Charters' images, by content hash, so that an address gives away no file name or date."""

from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, Response

from chartadate.errors import ChartadateError
from chartadate.web.server.routing import Call, route
from chartadate.workflows.dating.evidence import known_turns
from chartadate.workflows.permissions import IMAGES, RESULTS
from chartadate.workflows.tiles import TiledImage, find_image

# Zooming about a large scan asks for hundreds of tiles, and a list for dozens of thumbnails.
TILES_A_MINUTE = 6000
PICTURES_A_MINUTE = 1500


def _image(call: Call) -> TiledImage:
    if image := find_image(call.collection, call.request.path_params["image"]):
        return image
    raise HTTPException(404, "There is no such image.")


def _jpeg(content: bytes) -> Response:
    headers = {"cache-control": "private, max-age=86400, immutable"}
    return Response(content, headers=headers, media_type="image/jpeg")


@route("/images/{image}/{longest:int}.jpg", IMAGES, calls_a_minute=PICTURES_A_MINUTE)
def picture(call: Call) -> Response:
    image, longest = _image(call), call.request.path_params["longest"]
    if "region" not in call.request.query_params:
        return _jpeg(image.whole(longest))
    try:
        x, y, width, height = map(float, call.request.query_params["region"].split(","))
    except ValueError:
        raise ChartadateError("A region is four numbers: x, y, width and height.") from None
    return _jpeg(image.region((x, y, width, height), longest))


@route(
    "/images/{image}/tiles/{level:int}/{column:int}_{row:int}.jpg",
    IMAGES,
    calls_a_minute=TILES_A_MINUTE,
)
def tile(call: Call) -> Response:
    place = call.request.path_params
    content = _image(call).tile(place["level"], place["column"], place["row"])
    if content is None:
        raise HTTPException(404, "There is no such tile.")
    return _jpeg(content)


@route("/images/{image}/rotation", IMAGES, calls_a_minute=PICTURES_A_MINUTE)
def rotation(call: Call) -> Response:
    return JSONResponse({"degrees": 90 * known_turns(call.collection, _image(call).image_hash)})


@route("/edges/{image}.jpg", RESULTS, calls_a_minute=60)
def edges(call: Call) -> Response:
    return _jpeg(_image(call).edges())
