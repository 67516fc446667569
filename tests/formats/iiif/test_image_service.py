from hypothesis import given
from hypothesis import strategies as st

from chartadate.formats import limits
from chartadate.formats.iiif.image_service import ImageService
from chartadate.formats.iiif.regions import Box
from tests.support.image_server import Service

SIDES = st.integers(300, 9000)
MAXIMA = st.one_of(
    st.fixed_dictionaries({}, optional={"maxArea": st.integers(1024**2, 9_000_000)}),
    st.fixed_dictionaries(
        {"maxWidth": st.integers(1024, 5000)},
        optional={"maxHeight": st.integers(1024, 5000), "maxArea": st.integers(1024**2, 9_000_000)},
    ),
)


@given(SIDES, SIDES, st.sampled_from([2, 3]), st.sampled_from([0, 1, 2]), MAXIMA, st.data())
def test_the_best_plan_is_allowed_and_covers_its_box(width, height, version, level, maxima, data):
    service = Service((width, height), version, level, tiles=(1024, [1, 2, 4]), **maxima)
    left, top = (data.draw(st.integers(0, side - 100)) for side in service.size)
    box = Box(left, top, width, height)
    plan = ImageService("s", service.information("s")).plans(box)[0]
    for address, _ in plan.pieces:
        region, size = address.split("/")[1:3]
        assert service.cut(region, size) or (version, level, size) == (2, 0, "max"), address
    shown = plan.box
    assert (shown.left <= left, shown.top <= top, *shown[2:]) == (True, True, width, height)
    assert sum(b.width * b.height for _, b in plan.pieces) == shown.width * shown.height
    assert plan.scale * box.width >= 0.74 * min(box.width, limits.IIIF_WIDTH)


def test_a_service_of_absurd_size_is_not_tiled():
    service = Service((10**11, 10**11), level=0, tiles=(1, [1]), sizes=[(900, 900)])
    plans = ImageService("s", service.information("s")).plans(Box(0, 0, *service.size))
    assert [plan.pieces[0].address for plan in plans] == ["s/full/900,900/0/default.jpg"]


def test_version_1_is_asked_in_its_own_words():
    profile = "http://library.stanford.edu/iiif/image-api/1.1/compliance.html#level2"
    service = ImageService("s", {"width": 5000, "height": 4000, "profile": profile})
    assert service.plans(Box(0, 0, 5000, 4000))[0].pieces[0].address == "s/full/4000,/0/native.jpg"
