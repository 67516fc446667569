import io

from PIL import Image

from chartadate.access.roles import OPERATOR, Role
from chartadate.formats.records import CharterRecord
from chartadate.workflows.hands.index import current_index
from chartadate.workflows.importing.imports import import_records
from tests.support.scribes import as_file, scan

ROTATION = """() => window.OpenSeadragon
    ?.getViewer(document.querySelector('.stage') ?? document.body)?.viewport.getRotation()"""


def test_the_viewer_turns_a_sideways_page(collection, start_portal, browser):
    lying = as_file(Image.open(io.BytesIO(scan("a1"))).rotate(-90, expand=True))
    import_records(collection, OPERATOR, [CharterRecord("deed", images=(lying,))])
    current_index(collection)
    portal = start_portal(collection.folder)
    page = portal.visit(browser, Role.ARCHIVIST, "charter", id="deed")
    page.wait_for_function(f"() => ({ROTATION})() === 270")
