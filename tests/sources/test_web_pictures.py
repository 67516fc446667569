import json

import pytest
from PIL import Image, ImageOps

from chartadate.access.roles import OPERATOR
from chartadate.workflows.importing.imports import photograph_counts
from chartadate.workflows.importing.web_images import fetch_photographs
from tests.support.catalogues import held, take, write_files
from tests.support.image_server import ImageArchive, Service, map_bytes, shows, stored_pages

LARGE, SMALL = (6000, 1500), (1000, 800)
TILES = (512, [1, 2, 4])
PART, SHARES = "100,400,500,200", (0.1, 0.5, 0.6, 0.75)


@pytest.fixture
def archive():
    with ImageArchive() as server:
        yield server


def fetched(collection, source):
    """The stored pages, and what was reported. The map has no ink, and so counts as blank."""
    assert take(collection, source).problems == []
    problems = fetch_photographs(collection, OPERATOR).problems
    return stored_pages(collection), [p.cause for p in problems if "blank" not in p.cause]


def page_of(collection, archive, body):
    [page], problems = fetched(collection, archive.add_canvases("/m", [body]))
    assert problems == []
    return page


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize(
    ("size", "promise", "width", "requests"),
    [
        (LARGE, {}, 4000, 1),
        (SMALL, {}, 1000, 1),
        (LARGE, {"maxWidth": 1000}, 1000, 1),
        ((1500, 6000), {"maxWidth": 2000}, 500, 1),
        (LARGE, {"maxWidth": 3000, "maxHeight": 500}, 2000, 1),
        (LARGE, {"maxArea": 1_000_000}, 2000, 1),
        (LARGE, {"maxWidth": 3500, "tiles": TILES}, 3500, 1),
        (LARGE, {"maxWidth": 1100, "tiles": TILES}, 4000, 4),
        (LARGE, {"level": 0}, 4000, 1),
        (SMALL, {"level": 0}, 1000, 1),
        ((6001, 1499), {"level": 0, "maxWidth": 512, "tiles": TILES}, 4000, 36),
        ((7999, 1001), {"level": 0, "maxWidth": 512, "tiles": TILES}, 4000, 8),
    ],
)
def test_the_best_size_allowed(collection, archive, version, size, promise, width, requests):
    page = page_of(collection, archive, archive.add_service(Service(size, version, **promise)))
    assert (page.width, archive.refused, len(archive.requests)) == (width, [], 2 + requests)
    assert page.height == pytest.approx(width * size[1] / size[0], abs=1)
    assert shows(page)


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize(
    ("promise", "width"), [({"sizes": [(3000, 750), (200, 50)]}, 3000), ({"tiles": TILES}, 4000)]
)
def test_a_folder_of_files_without_the_whole_picture(collection, archive, version, promise, width):
    service = Service(LARGE, version, 0, lacks=("max", "full"), **promise)
    page = page_of(collection, archive, archive.add_service(service))
    assert (page.width, shows(page)) == (width, True)


def test_a_whole_picture_of_stated_size_takes_one_request(collection, archive):
    body = archive.add_service(Service((2000, 500)), "full/max/0", width=2000, height=500)
    assert page_of(collection, archive, body).size == (2000, 500)
    assert archive.requests == ["/m", "/p/full/max/0/default.jpg"]


def test_a_whole_picture_that_comes_small_is_tiled_and_not_tried_again(collection, archive):
    service = Service((2000, 500), maxWidth=600, tiles=TILES)
    bodies = [archive.add_service(service, "full/max/0", n, width=2000, height=500) for n in "pq"]
    pages, _ = fetched(collection, archive.add_canvases("/m", bodies))
    assert [page.size for page in pages] == [(2000, 500)] * 2
    assert "/q/full/max/0/default.jpg" not in archive.requests


def test_an_unstated_limit_is_got_round_by_tiles(collection, archive):
    body = archive.add_service(Service((2000, 500), tiles=TILES))
    archive.files["/p/full/max/0/default.jpg"] = map_bytes((400, 100))
    archive.files["/p/info.json"] = Service((2000, 500), level=0, tiles=TILES).information("p")
    assert page_of(collection, archive, body).size == (2000, 500)


def test_without_information_the_thumbnail_comes_last(collection, archive):
    body = archive.add_service(Service(LARGE, lacks=["4000,"]))
    archive.files["/p/info.json"] = (500, {}, b"")
    assert page_of(collection, archive, body).width == 1200
    assert archive.requests.count("/p/info.json") == 1


def test_a_server_that_promises_more_than_it_gives(collection, archive):
    body = archive.add_service(Service(LARGE, lacks=["4000,", "max"]), "full/!1200,1200/0")
    assert (page_of(collection, archive, body).width, len(archive.refused)) == (1200, 2)


def test_a_thumbnail_is_not_stored_in_silence(collection, archive):
    body = archive.add_service(Service(LARGE, lacks=["4000,", "max", "1200,"]))
    _, problems = fetched(collection, archive.add_canvases("/m", [body]))
    assert problems == ["The server gave the page 'Page 1' only 200 pixels wide."]


def test_a_busy_server_is_no_reason_for_a_smaller_picture(collection, archive):
    body = archive.add_service(Service(LARGE))
    archive.files["/p/full/4000,/0/default.jpg"] = (503, {}, b"")
    pages, [problem] = fetched(collection, archive.add_canvases("/m", [body]))
    assert (pages, "503" in problem) == ([], True)


def selected(image, selector):
    return {"type": "SpecificResource", "source": image, "selector": selector}


def fragment(value):
    return {"type": "FragmentSelector", "value": value}


def with_fragment(image, value):
    return image | {"id": f"{image['id']}#{value}"}


SVG = {"type": "SvgSelector", "value": "<svg/>"}
FORMS = [
    lambda image: with_fragment(image, f"xywh={PART}"),
    lambda image: with_fragment(image, f"t=1&xywh=pixel:{PART}"),
    lambda image: with_fragment(image, "xywh=percent%3A10,50,50,25"),
    lambda image: with_fragment(image, f"xywh={PART}") | {"width": 500, "height": 200},
    lambda image: selected(image, fragment(f"xywh={PART}")),
    lambda image: selected(image["id"], [SVG, fragment(f"xywh={PART}")]),
    lambda image: selected(image, {"type": "ImageApiSelector", "region": PART}),
    lambda image: selected(image | {"width": 1000, "height": 800}, {"region": "pct:10,50,50,25"}),
    lambda image: selected(
        image, fragment("xywh=50,100,900,700") | {"refinedBy": fragment("xywh=50,300,500,200")}
    ),
    lambda image: {
        "@type": "oa:SpecificResource",
        "full": image,
        "selector": {"@type": "oa:Choice", "default": fragment(f"xywh={PART}"), "item": SVG},
    },
]


@pytest.mark.parametrize("level", [None, 0, 1])
@pytest.mark.parametrize("form", FORMS)
def test_a_region_in_every_form(collection, archive, form, level):
    archive.files["/a.jpg"] = map_bytes(SMALL)
    image = {"id": f"{archive.address}/a.jpg", "type": "Image"}
    if level is not None:
        image = archive.add_service(Service(SMALL, level=level), "full/max/0")
    page = page_of(collection, archive, form(image))
    assert (page.size, shows(page, SHARES), archive.refused) == ((500, 200), True, [])


@pytest.mark.parametrize("informs", [True, False])
def test_a_region_in_the_pictures_own_address(collection, archive, informs):
    body = archive.add_service(Service(SMALL), f"{PART}/max/0", width=500, height=200)
    if not informs:
        archive.files["/p/info.json"] = (404, {}, b"")
    page = page_of(collection, archive, body)
    assert (page.size, shows(page, SHARES)) == ((500, 200), True)


def test_a_fragment_of_a_thumbnail_is_cut_from_the_full_picture(collection, archive):
    body = with_fragment(archive.add_service(Service(SMALL)), "xywh=20,80,100,40")
    page = page_of(collection, archive, body)
    assert (page.size, shows(page, SHARES)) == ((500, 200), True)


def test_a_region_takes_only_its_own_tiles(collection, archive):
    image = archive.add_service(Service(LARGE, level=0, maxWidth=512, tiles=TILES))
    page = page_of(collection, archive, selected(image, {"region": "600,750,600,9000"}))
    assert (page.size, len(archive.requests)) == ((600, 750), 2 + 4)
    assert shows(page, (0.1, 0.5, 0.2, 1))


def test_a_square_is_mirrored_before_it_is_turned(collection, archive):
    image = archive.add_service(Service(SMALL))
    page = page_of(collection, archive, selected(image, {"region": "square", "rotation": "!90"}))
    assert shows(ImageOps.mirror(page.transpose(Image.Transpose.ROTATE_90)), (0.1, 0, 0.9, 1))


def test_a_region_outside_its_picture_is_a_fault(collection, archive):
    body = selected(archive.add_service(Service(SMALL)), {"region": "1000,0,5,5"})
    pages, [problem] = fetched(collection, archive.add_canvases("/m", [body]))
    assert (pages, "outside its picture" in problem) == ([], True)


def test_pictures_that_share_a_canvas(collection, archive):
    def painting(width, place, **more):
        archive.files[f"/{width}.jpg"] = map_bytes((width, 50))
        body = {"id": f"{archive.address}/{width}.jpg", "styleClass": "turned"}
        return {"body": body, "target": f"c{place}", **more}

    style = {"value": ".turned { transform-origin: 0 0; transform: rotate(-90deg); }"}
    canvases = [
        [painting(101, "#xywh=10,10,5,5"), painting(102, "")],
        [painting(103, "#xywh=0,0,50,50"), painting(104, "#xywh=50,0,50,50", stylesheet=style)],
        [painting(105, "#xywh=9,9,5,5"), painting(106, "#xywh=0,0,90,50")],
    ]
    items = [{"items": [{"items": paintings}]} for paintings in canvases]
    pages, _ = fetched(collection, archive.add_canvases("/m", [], items=items))
    assert [page.size for page in pages] == [(102, 50), (103, 50), (50, 104), (106, 50)]


def test_a_catalogues_addresses_are_known_by_their_content(collection, archive, files):
    archive.add_canvases("/record?id=7", [archive.add_service(Service(SMALL))])
    archive.files["/manifest-of-gift.jpg"] = map_bytes(SMALL)
    paths = ["/record?id=7", "/p/info.json", "/manifest-of-gift.jpg"]
    cell = "|".join(archive.address + path for path in [*paths, f"{paths[2]}#xywh={PART}"])
    pages, problems = fetched(collection, write_files(files, {"c.csv": f'id,image\nA,"{cell}"'}))
    assert ([page.size for page in pages], problems) == ([SMALL, SMALL, SMALL, (500, 200)], [])


def test_so_are_those_in_tei(collection, archive, files):
    address = archive.add_canvases("/7", [archive.add_service(Service(SMALL))])
    tei = f"""<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader/><facsimile>
        <graphic url="{address}"/></facsimile><text><body><p>Ego Odo</p></body></text></TEI>"""
    pages, problems = fetched(collection, write_files(files, {"a.xml": tei}))
    assert ([page.size for page in pages], problems) == ([SMALL], [])


def listed_as_released(collection, images, state="wanted"):
    with collection.writing() as db:
        db.execute("UPDATE photographs SET images = ?, state = ?", [json.dumps(images), state])


def test_a_list_from_an_earlier_release_resumes(collection, archive):
    take(collection, manifest := archive.add_manifest("a"))
    archive.files["/b.jpg"] = map_bytes(SMALL)
    gone, second = f"{archive.address}/gone.jpg", f"{archive.address}/b.jpg"
    images = [
        [manifest, "", True, False, [], [], 0],
        [gone, "v", False, False, [second], SHARES, 90.0],
    ]
    listed_as_released(collection, images)
    fetch_photographs(collection, OPERATOR)
    first, page = stored_pages(collection)
    assert (first.size, page.size) == ((240, 160), (200, 500))
    assert shows(page.transpose(Image.Transpose.ROTATE_90), SHARES)
    assert photograph_counts(collection)["fetched"] == 1


def test_importing_again_mends_a_thumbnail_and_leaves_plain_pictures_alone(collection, archive):
    plain = archive.add_manifest("a")
    take(collection, plain)
    image = [f"{archive.address}/a/0.jpg", "Page 1", False, False, [], [], 0]
    listed_as_released(collection, [image], "fetched")
    assert take(collection, plain).unchanged == 1

    body = archive.add_service(Service(SMALL))
    take(collection, address := archive.add_canvases("/m", [body]))
    sized = f"{archive.address}/p/full/4000,/0/default.jpg"
    listed_as_released(collection, [[sized, "Page 1", False, False, [body["id"]], [], 0]])
    fetch_photographs(collection, OPERATOR)
    assert held(collection)[address]["pages"] == [("Page 1", 200, 150)]
    fetched(collection, address)
    assert held(collection)[address]["pages"] == [("Page 1", *SMALL)]
