"""Whose date it is, whether the text rests on an original, and how many charters a file holds."""

import pytest

from tests.support.catalogues import held, take, write_files
from tests.support.editions import DEED, div, imported, tei

TEXT = f"<p>{DEED}</p>"
CREATED = '<creation><date when="1150-05-03"/></creation>'


def manuscript(origin="", more=""):
    return f"<msDesc>{more}<history><origin>{origin}</origin></history></msDesc>"


BOOK = manuscript('<origDate notBefore="1400" notAfter="1500"/>')


@pytest.mark.parametrize(
    ("content", "tradition"),
    [
        (tei(TEXT, BOOK, CREATED), "copy"),
        (tei(TEXT, manuscript("<origDate>1151</origDate>"), CREATED), "original"),
        (tei(f'<head><date when="1150"/></head>{TEXT}', BOOK), "copy"),
        (tei(TEXT, BOOK, title="3 mai 1150. Don de pré"), "copy"),
        (
            tei(
                TEXT,
                BOOK.replace(
                    "<history>", "<filiation><origDate>1150</origDate></filiation><history>"
                ),
            ),
            "copy",
        ),
        (tei(TEXT, title="Don de pré (3 mai 1150)"), "original"),
        (
            tei(
                "<head>On a gift of <date>1120</date></head>" + TEXT,
                manuscript("<origDate>1150</origDate>"),
            ),
            "original",
        ),
        (
            tei(
                "<p>Ego<note><origDate>1480</origDate></note></p>"
                '<dateline><date when="1120"/></dateline><dateline><date when="1150"/></dateline>'
            ),
            "original",
        ),
    ],
)
def test_the_date_is_the_charters_and_not_its_copys(collection, files, content, tradition):
    charter = imported(collection, files, content)[0]["x"]
    assert (charter["years"], charter["tradition"]) == ((1150, 1150), tradition)


@pytest.mark.parametrize(
    "title", ["1150", "No. 1150", "Cartulaire de Val (1080-1538)", "3 May 1878", "Charter 1150"]
)
def test_a_number_in_a_title_is_no_date(collection, files, title):
    assert imported(collection, files, tei(TEXT, title=title))[0]["x"]["years"] is None


@pytest.mark.parametrize(
    ("witnesses", "tradition"),
    [
        ('<witness n="A">Parchemin.</witness><witness n="B">Copie.</witness>', "original"),
        ('<witness n="B">Paris, lat. 10</witness><witness n="a">Ed. 1878</witness>', "copy"),
        ('<witness n="A">Original perdu.</witness><witness n="B">Lat. 10</witness>', "copy"),
        ('<witness n="A">Original, sceau perdu.</witness>', "original"),
        ('<witness xml:id="A">A: tabt – Aa: Bogen</witness>', "copy"),
        ('<witness xml:id="A">A: Perg. – Aa: afskrift</witness>', "original"),
        ("<witness>Cartulary of Val, f. 3</witness>", "copy"),
        ("<witness><label>B</label>. Lat. 10</witness><witness>Inventory</witness>", "copy"),
        ('<witness xml:id="act-4-B">Lat. 10</witness>', "copy"),
        ('<witness n="used">A. Copie, f. 3</witness><witness>a. Ed. 1878</witness>', "copy"),
        ('<witness n="A">A. Original disparu.</witness>', "copy"),
        ("<witness>Box 3</witness><witness>Abschrift</witness>", "original"),
        ("<witness><msDesc><filiation>Abschrift, 15. Jh.</filiation></msDesc></witness>", "copy"),
        ('<witness n="a">Ed. 1878</witness>', "original"),
        ('<witness n="A">Pseudo-original.</witness>', "forgery"),
    ],
)
def test_a_text_is_a_copy_where_all_its_witnesses_are(collection, files, witnesses, tradition):
    content = tei(TEXT, f"<listWit>{witnesses}</listWit>", CREATED)
    charters, report = imported(collection, files, content)
    assert (charters["x"]["tradition"], report.not_original) == (tradition, tradition != "original")


@pytest.mark.parametrize(
    ("title", "tradition"),
    [("Val 2. Acte faux", "forgery"), ("Peine contre un faux monnayeur de Val", "original")],
)
def test_a_forgery_is_called_so_in_a_remark(collection, files, title, tradition):
    assert imported(collection, files, tei(TEXT, title=title))[0]["x"]["tradition"] == tradition


def act(kind, heading, text):
    return div(kind, f"<head>{heading}</head>" + div("transcription", text))


@pytest.mark.parametrize("kind", ["carta", "stuk", "", "text"])
def test_a_file_of_several_charters(collection, files, kind):
    acts = act(kind, '<date when="1150"/>', "one") + act(kind, "4 mai 1250", "two")
    year = div("chapter", "<head>12th and 13th century</head>" + acts + act(kind, "3", "three"))
    charters, _ = imported(collection, files, tei(div("preface", "Welcome") + year, BOOK))
    assert [(name, c["years"], c["text"], c["tradition"]) for name, c in charters.items()] == [
        ("x/1", (1150, 1150), "one", "copy"),
        ("x/2", (1250, 1250), "two", "copy"),
        ("x/3", None, "three", "original"),
    ]


def test_a_translation_with_a_dateline_is_no_second_charter(collection, files):
    dateline = '<dateline><date when="1150"/></dateline>'
    body = div("", TEXT + dateline, "la") + div("", f"<p>I, Odo</p>{dateline}", "en")
    charters, _ = imported(collection, files, tei(body))
    assert [(c["years"], c["text"]) for c in charters.values()] == [((1150, 1150), DEED)]


def test_an_editions_or_a_cartularys_number_is_nobodys_id(collection, files):
    def source(shelfmark, origin=""):
        return manuscript(origin, f"<msIdentifier><idno>{shelfmark}</idno></msIdentifier>")

    doi, late = "<idno>https://doi.org/10.1/x</idno>", "<origDate>1450</origDate>"
    documents = {
        "a.xml": tei(TEXT, source("Ch 1"), numbers='<idno type="DOI">10.1/x</idno>'),
        "b.xml": tei(TEXT, source("empty"), numbers=doi),
        "c.xml": tei(TEXT, source("MS 9", late), CREATED),
        "e.xml": tei(TEXT, source("Ch 1")),
        "d.xml": tei(TEXT, source("MS 9, f. 3", late), CREATED),
    }
    assert take(collection, write_files(files, documents)).problems == []
    assert set(held(collection)) == {"Ch 1", "b", "c", "MS 9, f. 3", "e"}


def test_faulty_ids_harm_nothing_and_hide_nothing(collection, files):
    content = tei(TEXT + '<note xml:id="1"/><note xml:id="n"/>' * 200)
    charters, report = imported(collection, files, content)
    assert (charters["x"]["text"], report.problems) == (DEED, [])
    assert "not well-formed" in imported(collection, files, content[:-20])[1].problems[0].cause


@pytest.mark.parametrize(
    ("description", "tradition"),
    [
        ("<witnessOrig/><witListPar><witness>Hs. 4</witness></witListPar>", "copy"),
        (
            "<witnessOrig>Perg.</witnessOrig><witListPar><witness>B</witness></witListPar>",
            "original",
        ),
        (
            "<witListPar><witness><traditioForm>Or.</traditioForm></witness></witListPar>",
            "original",
        ),
    ],
)
def test_cei_without_an_original(collection, files, description, tradition):
    content = f"<text><body><chDesc>{description}</chDesc><tenor>{DEED}</tenor></body></text>"
    assert imported(collection, files, content)[0]["x"]["tradition"] == tradition


def test_cei_with_nothing_but_a_tenor(collection, files):
    charters, _ = imported(collection, files, f"<cei><tenor><pTenor>{DEED}</pTenor></tenor></cei>")
    assert [(c["text"], c["years"]) for c in charters.values()] == [(DEED, None)]
