import pytest

from chartadate.access.roles import OPERATOR
from chartadate.formats.records import FormatError
from chartadate.workflows.importing.imports import ImportRequest, preview_import
from tests.support.catalogues import held, left_out, notes, take, upload, write_files

LATIN = "Noverint universi presentes litteras inspecturi quod nos " * 20


def table(words):
    return f'id,date,text\n1,1400,"{LATIN}{words}"'


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        ("český", "cp1250"),
        ("Łódź", "cp1250"),
        ("Plzeň, Třeboň", "iso8859-2"),
        ("Грамота князя", "cp1251"),
        ("Köln Müller", "mac-roman"),
        ("Tønsberg Växjö", "cp850"),
    ],
)
def test_another_code_page_is_asked_about(collection, files, words, encoding):
    write_files(files, {"c.csv": table(words).encode(encoding)})
    [question] = left_out(take(collection, files))
    assert ("c.csv" in question, "--encoding" in question, held(collection)) == (True, True, {})
    assert take(collection, files, encoding=encoding).problems == []
    assert held(collection)["1"]["text"] == LATIN + words


@pytest.mark.parametrize(
    "words",
    "Växjö|þeim|Liège|café|città più|£5 ½|1318–21 “x”|Straße Zürich|Ærø|São João|Logroño".split(
        "|"
    ),
)
def test_a_western_spreadsheet_is_not(collection, files, words):
    report = take(collection, write_files(files, {"c.csv": table(words).encode("cp1252")}))
    assert (report.left_out, held(collection)["1"]["text"]) == (0, LATIN + words)


@pytest.mark.parametrize("name", ["1.csv", "1.txt"])
@pytest.mark.parametrize("stray", [b"\x92", b" \xa0 ", b" V\xe4x", b"\x81"])
def test_a_stray_byte_never_garbles_the_rest_of_utf8(collection, files, name, stray):
    text = "Ollum þeim".encode() + stray + b" sem"
    write_files(files, {name: b"id,text\n1," * (name == "1.csv") + text})
    report = take(collection, files)
    if report.left_out:
        assert "as 'þeim" in left_out(report)[0]
        report = take(collection, files, encoding="utf-8")
    assert held(collection)["1"]["text"] == text.decode(errors="replace")
    assert "unreadable" in notes(report)[0]


def test_a_named_code_page_leaves_unicode_files_alone(collection, files):
    texts = {name: "král český".encode(name) for name in ("cp1250", "utf-8", "utf-16", "utf-8-sig")}
    write_files(files, {f"{name}.txt": content for name, content in texts.items()})
    take(collection, files, encoding="windows-1250")
    assert [charter["text"] for charter in held(collection).values()] == ["král český"] * 4


@pytest.mark.parametrize("name", ["czech", "hex", "a\0"])
def test_an_unknown_encoding_is_refused(collection, files, name):
    with pytest.raises(FormatError, match="Usual ones are utf-8, cp1252"):
        take(collection, files, encoding=name)


@pytest.mark.parametrize("chosen", ["", "cp1252"])
def test_the_preview_shows_each_reading(collection, chosen):
    token = upload(collection, {"c.csv": table("český").encode("cp1250")})
    decoder = preview_import(collection, OPERATOR, ImportRequest(token, encoding=chosen)).decoder
    assert decoder.in_doubt
    assert (decoder.choices["cp1250"], decoder.choices["cp1252"]) == ("český", "èeský")
