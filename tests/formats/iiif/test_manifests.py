import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartadate.access.roles import OPERATOR
from chartadate.formats.iiif import read_manifest
from chartadate.formats.iiif.labels import Labels
from chartadate.workflows.importing.imports import ImportRequest, preview_import
from tests.support.catalogues import held, left_out, notes, take, upload, write_files

DEED, ENGLISH = "Ego Odo dedi pratum.", "I, Odo, gave a meadow."
NAV_DATE = "1200-01-01T00:00:00Z"


def manifest(pairs=(), annotations=(), name="m", **more):
    body = {"id": f"http://127.0.0.1/{name}.jpg"}
    canvas = {"items": [{"items": [{"body": body}]}], "annotations": [{"items": list(annotations)}]}
    metadata = [{"label": label, "value": value} for label, value in pairs]
    return {"id": name, "type": "Manifest", "metadata": metadata, "items": [canvas], **more}


def read(*arguments, columns=(), **more):
    return read_manifest(manifest(*arguments, **more), "m.json", Labels(dict(columns)))


def years_of(record):
    return record.years and (record.years.low, record.years.high)


@pytest.mark.parametrize(
    ("pairs", "years"),
    [
        ([("Date Statement", "13th century")], (1201, 1300)),
        ([("Century", "12th century"), ("Date of Origin (English)", "1143-1178")], (1143, 1178)),
        ([("Digitalisierungsdatum", "2016"), ("Entstehungszeit:", "1250")], (1250, 1250)),
        ([({"en": ["When"], "de": ["Datierung"]}, {"none": ["1250"]})], (1250, 1250)),
        ([([{"@value": "Datation", "@language": "fr"}], "<p>XIIIe siècle</p>")], (1201, 1300)),
        ([("Date", "2019-06-02T21:57:51Z"), ("Date Created", "1250")], (1250, 1250)),
        ([("Date", "1250"), ("Date", "2014")], (1250, 1250)),
        ([("Date", ["13th century", "1250"])], (1250, 1250)),
        ([("Century", ["12th century", "13th century"])], (1101, 1300)),
        ([("Date", {"en": ["in the days of Odo"], "de": ["1250"]})], (1250, 1250)),
        ([("Published", "Paris, 1400")], (1400, 1400)),
        ([("Start Date", "1250"), ("End Date", "1260")], (1250, 1260)),
        ([("Date", "undated"), ("Date Created", "1850")], None),
        ([("Date Issued", "2019"), ("Record Created", "1500"), ("Date (acquired)", "1838")], None),
        ([("Created", "11/08/2017 04:35 PM"), ("Origin", "Austria")], None),
    ],
)
def test_the_date_is_the_charters_own(pairs, years):
    record = read(pairs, navDate=NAV_DATE)
    assert (years_of(record), record.note) == (years, "")
    assert record.metadata.get("navDate") == (None if years else NAV_DATE)


@pytest.mark.parametrize("value", ["in the days of Odo", ["1150", "1250"]])
def test_a_date_in_doubt_is_kept_and_noted_but_not_taken(value):
    record = read([("Date", value)], navDate=NAV_DATE)
    assert (record.date, record.years) == ("", None)
    assert "taken as undated" in record.note
    assert record.metadata["Date"] in (value, "; ".join(value))


def test_nav_date_counts_only_when_asked_for(collection, files, run):
    sources = {name: manifest(name=name, navDate=NAV_DATE) for name in "ab"}
    sources["c"] = manifest([("Date Statement", "13th century")], name="c", navDate=NAV_DATE)
    write_files(files, {f"{name}.json": json.dumps(each) for name, each in sources.items()})
    [note] = notes(take(collection, files))
    assert "--column date=navDate" in note
    assert [c["years"] for c in held(collection).values()] == [None, None, (1201, 1300)]
    assert run("import", files, "--no-photographs", "--column", "date=navDate").exit_code == 0
    dated = [(1200, 1200), (1200, 1200), (1201, 1300)]
    assert [c["years"] for c in held(collection).values()] == dated
    take(collection, files)
    assert [c["years"] for c in held(collection).values()] == dated


def test_any_field_may_be_taken_from_a_label():
    pairs = [("Date", "1400"), ("Acte", "1150"), ("Cote", "H 7"), ("État", "copy"), ("Ort", "Wien")]
    record = read(pairs, columns={"date": "acte", "id": "Cote", "tradition": "État", "place": ""})
    assert (record.reference, record.date, record.tradition) == ("H 7", "1150", "copy")
    assert (record.place, record.metadata) == ("", {"Date": "1400", "Ort": "Wien"})
    assert (read(pairs).reference, read(pairs, columns={"date": ""}).years) == ("m", None)


def test_a_mistyped_choice_is_told(collection, files):
    write_files(files, {"m.json": json.dumps(manifest([("Date", "1400")]))})
    assert "no field 'dat'" in left_out(take(collection, files, columns={"dat": "Date"}))[0]
    assert "no label 'Akte'" in notes(take(collection, files, columns={"date": "Akte"}))[0]
    assert held(collection)["m"]["years"] is None


def test_the_preview_offers_the_labels_unless_there_is_a_table(collection):
    entries = {
        "a.json": json.dumps(manifest([("Datum", "1250")], name="a")),
        "b.json": json.dumps(manifest([("Seal", "green")], name="b", navDate=NAV_DATE)),
    }
    preview = preview_import(collection, OPERATOR, ImportRequest(upload(collection, entries)))
    assert preview.columns[2:] == ["Datum", "Seal", "navDate"]
    assert preview.fields["date"] == "Datum"
    assert set(preview.fields.values()) <= set(preview.columns)
    entries["c.csv"] = "id,text\nC,Ego"
    preview = preview_import(collection, OPERATOR, ImportRequest(upload(collection, entries)))
    assert preview.columns == ["id", "text"]


@pytest.mark.parametrize(
    ("value", "language"),
    [
        ({"en": [ENGLISH], "la": [DEED]}, ""),
        ({"de": [ENGLISH], "none": [DEED]}, ""),
        ({"en": [ENGLISH], "sv": [DEED]}, ""),
        ({"fr": [ENGLISH], "de-AT": [DEED]}, "Deutsch"),
        ({"fr": [ENGLISH], "fro": [DEED]}, "French"),
        ({"fr": [ENGLISH], "en": [DEED]}, "English, Middle (1100-1500)"),
        ([{"@language": "en", "@value": ENGLISH}, {"@language": "la", "@value": DEED}], ""),
    ],
)
def test_the_text_in_the_metadata_is_the_original(value, language):
    record = read([("Transcription", value), ("Language", language)])
    assert (record.text, record.metadata["translation"]) == (DEED, ENGLISH)


def said(text, language=None, **more):
    return {"type": "TextualBody", "value": text, "language": language, **more}


def note(body, target="c", **more):
    return {"motivation": "supplementing", "body": body, "target": target, **more}


@pytest.mark.parametrize(
    "annotations",
    [
        [note([said(ENGLISH, "en"), said(DEED, "la")])],
        [note({"type": "Choice", "items": [said(ENGLISH, "en"), said(DEED, ["la"])]})],
        [note(said(ENGLISH, "en")), note(said(DEED, "la"), "c#xywh=1,2,3,4")],
        [note(said(ENGLISH, "en"), "c#xywh=1,2,3,4"), note(said(DEED), "c#xywh=1,2,3,4")],
        [note(said(ENGLISH), label={"de": ["Übersetzung"]}), note(said(DEED))],
        [note([said(ENGLISH, purpose="translating"), said(DEED, purpose="transcribing")])],
    ],
)
def test_the_text_on_the_canvases_is_the_original(annotations):
    record = read([], [*annotations, note(said("A fine seal."), motivation="commenting")])
    assert (record.text, record.metadata["translation"]) == (DEED, ENGLISH)


def test_a_charter_in_two_languages_keeps_both():
    lines = [note(said(DEED, "la"), "c#xywh=0,0,9,1"), note(said("Ærest", "ang"), "c#xywh=0,1,9,1")]
    assert read([], lines).text == f"{DEED}\nÆrest"


def test_a_translation_alone_is_no_text():
    record = read([("Language", "Latin")], [note(said(ENGLISH, "en"))])
    assert (record.text, record.metadata["translation"]) == ("", ENGLISH)
    assert read([("Language", "Latin"), ("Text", {"en": [DEED]})]).text == DEED


def test_version_2_embeds_its_text_too():
    line = {"motivation": "sc:painting", "resource": {"chars": DEED}, "on": "c#xywh=1,2,3,4"}
    canvas = {"images": [{"resource": {"@id": "a.jpg"}}], "otherContent": [{"resources": [line]}]}
    old = {"@type": ["sc:Manifest"], "sequences": [{"canvases": [canvas]}]}
    assert read_manifest(old, "m.json").text == DEED


@pytest.mark.parametrize("name", ["manifest", "m.jsonld", "m.xml", "m.txt", "m.csv", "m.jpg"])
def test_a_manifest_is_known_under_any_name(collection, archive, files, name):
    archive.files[f"/{name}"] = manifest(name="served")
    write_files(files, {name: json.dumps(manifest(name="saved"))})
    assert take(collection, f"{archive.address}/{name}", files / name).problems == []
    assert list(held(collection)) == ["served", "saved"]


def test_other_json_in_a_folder_is_only_noted(collection, files):
    write_files(files, {"log.jsonl": '{"a": 1}\n{"a": 2}', "m.json": json.dumps(manifest())})
    report = take(collection, files)
    assert (report.added, left_out(report), len(notes(report))) == (1, [], 1)


KEYS = """id type body source selector refinedBy region rotation service profile width height
    label value language target on stylesheet styleClass items default @value @language""".split()
WORDS = "Image level0 square 1,2,3,4 a#xywh=0,0,0,0 s/1,2,3,4/max/!90/default.jpg Date 1300 la"
ANY_JSON = st.recursive(
    st.none() | st.integers() | st.floats() | st.sampled_from(WORDS.split()),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=10,
)


@given(st.dictionaries(st.sampled_from(KEYS), ANY_JSON, max_size=4), ANY_JSON)
def test_parts_of_any_shape_are_read_or_passed_over(odd, value):
    document = manifest([("Date", value), (value, value), ("Language", value)], [odd | note(odd)])
    document["items"][0]["items"][0]["items"].insert(0, odd | {"body": {"id": "a"} | odd})
    record = read_manifest(document, "m.json")
    assert record.web_images
    assert years_of(record) is None or record.date
