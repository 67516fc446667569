"""The shared files that were once misread, each in the shape of a real archive's."""

import csv

import pytest

from chartadate.dates.spellings import DateError, parse_date
from tests.support.catalogues import held, left_out, take
from tests.support.editions import DEED


@pytest.fixture
def cases(shared_data):
    return shared_data.parent / "cases"


def year(number):
    return number, number


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("translation-beside-text.xml", {"text": [DEED], "years": [year(1301)]}),
        ("dorse.xml", {"text": [DEED], "years": [year(1301)]}),
        ("adjacent-words.xml", {"text": [DEED[:-1]], "years": [year(1301)]}),
        ("two-renderings.xml", {"text": [DEED], "years": [year(1301)]}),
        ("indented-word.xml", {"text": ["Ego concessi pratum"]}),
        ("hyphen-before-lb.xml", {"text": ["Ego Odo concessi et confirmavi et donavi pratum."]}),
        ("abbreviation-marks.xml", {"text": ["In nomine domini per omnibus"]}),
        ("copy-and-forgery.xml", {"tradition": ["copy", "forgery"], "language": ["lat", "lat"]}),
        ("cei-copy-only.xml", {"tradition": ["copy"], "years": [year(1150)]}),
        ("cartulary-manuscript.xml", {"tradition": ["copy"], "years": [year(1150)]}),
        ("attribute-and-wording.xml", {"years": [*map(year, (1233, 1244, 1410)), (1221, 1231)]}),
        ("slash-month.xml", {"years": [year(1206)], "tradition": ["original"]}),
        ("spanish-era.xml", {"years": [year(1250)], "tradition": ["original"]}),
        ("old-style.xml", {"years": [year(1251)]}),
        ("iso-interval.xml", {"years": [(1250, 1280)]}),
        ("date-in-a-note.xml", {"years": [year(1250)], "text": ["Notum sit"]}),
        ("several-charters.xml", {"years": [year(1150), year(1250)], "text": ["one", "two"]}),
        ("cei-tenor-only.xml", {"text": [DEED], "years": [None]}),
        ("repeated-note-id.xml", {"text": [DEED]}),
        ("page-with-table.xml", {"text": ["prima secunda tertia"]}),
        ("numero-column.csv", {"text": [DEED], "years": [year(1301)]}),
        ("start-and-end-columns.csv", {"text": [DEED], "years": [year(1121)]}),
    ],
)
def test_case(collection, cases, name, expected):
    assert left_out(take(collection, cases / name)) == []
    charters = [c | {"text": " ".join(c["text"].split())} for c in held(collection).values()]
    assert {field: [c[field] for c in charters] for field in expected} == expected


def test_two_charters_with_one_doi(collection, other_collection, cases):
    both = [cases / f"shared-doi-{letter}.xml" for letter in "ab"]
    take(collection, *both)
    for path in both:
        take(other_collection, path)
    assert [charter["text"] for charter in held(collection).values()] == ["first", "second"]
    assert held(other_collection) == held(collection)


def test_date_cells(collection, cases):
    report = take(collection, cases / "date-cells.xlsx")
    assert held(collection)["year_in_date_column"]["years"] == year(1375)
    assert any("typed_4_May" in problem for problem in left_out(report))


def test_date_spellings(cases):
    def read(spelling):
        try:
            return str(parse_date(spelling)).replace("–", "-")
        except DateError:
            return "refused"

    with (cases / "date-spellings.csv").open(encoding="utf-8") as file:
        right = {row["date"]: row["right"] for row in csv.DictReader(file)}
    assert {spelling: read(spelling) for spelling in right} == right
