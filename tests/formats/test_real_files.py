"""Every sample in the shared data, with its addresses turned to a server on loopback."""

import csv
import json

import pytest

from chartadate.access.roles import OPERATOR
from chartadate.workflows.importing.web_images import fetch_photographs
from tests.support.catalogues import held, left_out, page_bytes, take, write_files


@pytest.fixture
def formats(shared_data):
    return shared_data / "formats"


def test_tei(collection, formats):
    assert take(collection, formats / "tei").left_out == 0
    charters = {name[1:5]: charter for name, charter in held(collection).items()}
    assert {name: charter["years"] for name, charter in charters.items()} == {
        "1148": (1147, 1148),
        "1174": (1174, 1174),
        "1186": (1171, 1186),
        "1196": (1196, 1196),
        "1203": (1192, 1218),
        "1211": (1211, 1211),
    }
    assert charters["1174"]["text"] == ""
    assert charters["1148"]["text"].startswith("Humbertus, Dei gratia")
    assert "ecclesie Fonteneti pro remedio" in charters["1196"]["text"]
    assert "quamdam" not in charters["1196"]["text"]
    assert charters["1211"]["text"].endswith("mense augusto.")


def test_cei(collection, formats, files, archive):
    content = (formats / "cei" / "regensburg-1246.xml").read_text("utf-8")
    content = content.replace('url="http://', f'url="{archive.address}/')
    archive.otherwise = page_bytes()
    take(collection, write_files(files, {"c.xml": content}))
    fetch_photographs(collection, OPERATOR)
    [charter] = held(collection).values()
    assert (charter["years"], charter["place"]) == ((1246, 1246), "Lugdunum")
    assert charter["text"].startswith("Innocentius episcopus")
    assert charter["text"].endswith("anno tertio.")
    assert [name[-6:] for name, *_ in charter["pages"]] == ["_r.jpg", "_v.jpg"]


@pytest.mark.parametrize(
    ("folder", "opening", "line_tag"),
    [
        ("page/guardao_1472", "om Afom pella", "<Unicode>"),
        ("page/marialva_1_1217", "In n", "<Unicode>"),
        ("page/mogadouro_1272", "In Dei", "<Unicode>"),
        ("alto/ad-des-yvelines-45h8-8", "Lud", "CONTENT="),
        ("alto/an-ll-125", "260.\nLune sexta", "CONTENT="),
        ("alto/auxerre-ad-de-l-yonne-h-2404", "Omi", "CONTENT="),
    ],
)
def test_page_and_alto(collection, formats, folder, opening, line_tag):
    assert take(collection, formats / folder).problems == []
    [charter] = held(collection).values()
    source = next((formats / folder).glob("*.xml")).read_text("utf-8")
    assert charter["text"].startswith(opening)
    assert len(charter["text"].split("\n")) == source.count(line_tag) - source.count('CONTENT=""')
    assert (len(charter["pages"]), charter["years"]) == (1, None)


def test_full_size_photographs(collection, formats):
    assert take(collection, formats / "full-size").problems == []
    assert [len(charter["pages"]) for charter in held(collection).values()] == [1, 1, 1]


def test_a_downloaded_register(collection, formats):
    report = take(collection, formats / "sdhk" / "sdhk_sample.csv")
    charters = held(collection)
    assert (report.left_out, report.photographs) == (0, 0)
    years = [charter["years"] for charter in charters.values()]
    assert years == [(1442, None), None, None, (1276, 1276), (1371, 1371)]
    assert charters["1000"]["text"].startswith("Omnibus in Christo fidelibus præsentes")
    assert [charters[name]["tradition"] for name in ("1000", "10000")] == ["copy", "original"]


PAGE = (240, 160)
MANIFESTS = {
    "0001-mvm-image/manifest.json": [(None, [PAGE])],
    "0002-mvm-audio/manifest.json": [],
    "0005-image-service/manifest.json": [(None, [PAGE])],
    "0006-text-language/manifest.json": [(None, [PAGE])],
    "0009-book-1/manifest.json": [(None, [PAGE] * 5)],
    "0033-choice/manifest.json": [(None, [PAGE])],
    "0040-image-rotation-service/manifest-service.json": [(None, [(160, 240)])],
    "0057-publishing-v2-and-v3/manifest-v2.json": [(None, [PAGE])],
    "0230-navdate/navdate-collection.json": [(None, [PAGE]), (None, [PAGE])],
    "0230-navdate/navdate_map_1-manifest.json": [(None, [PAGE])],
    "0230-navdate/navdate_map_2-manifest.json": [(None, [PAGE])],
    "0283-missing-image/manifest.json": [(None, [PAGE] * 3)],
    "0299-region/manifest.json": [(None, [(120, 66)])],
}


@pytest.mark.parametrize("name", MANIFESTS)
def test_iiif(collection, formats, archive, name):
    archive.otherwise = page_bytes()
    for other in MANIFESTS:
        content = (formats / "iiif" / other).read_text("utf-8")
        for scheme in ("http://", "https://"):
            content = content.replace(scheme, "@@/")
        path = f"/iiif.io/api/cookbook/recipe/{other}"
        archive.files[path] = json.loads(content.replace("@@", archive.address))
    report = take(collection, f"{archive.address}/iiif.io/api/cookbook/recipe/{name}")
    assert fetch_photographs(collection, OPERATOR).problems == []
    found = [(c["years"], [page[1:] for page in c["pages"]]) for c in held(collection).values()]
    assert found == MANIFESTS[name]
    assert ["only audio" in message for message in left_out(report)] == [True] * (not found)


@pytest.mark.parametrize("name", ["dated-pages", "two-hands", "portuguese-charters", "norway"])
def test_catalogues_import_whole(collection, shared_data, name):
    path = shared_data / name / "charters.csv"
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert take(collection, path).problems == []
    found = [(name, c["date"], c["text"], len(c["pages"])) for name, c in held(collection).items()]
    assert found == [(r["id"], r["date"], r["text"].strip(), int("image" in r)) for r in rows]
