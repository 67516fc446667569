import pytest

from tests.support.catalogues import held, left_out, write_files
from tests.support.editions import DEED, div, imported, tei

ENGLISH = "I, Odo, gave the monks my meadow in 1301."
REMARK = "Sealed on a tag, and much repaired since."


@pytest.mark.parametrize(
    "body",
    [
        div("foo", REMARK) + div("transcription") + div("bar", ENGLISH),
        f"<p>{REMARK}</p>" + div("wrapper", div("edition") + div("foo", ENGLISH)),
        div("base_text", f"<p>{DEED}</p>" + div("cit", REMARK)) + div("tran_text", ENGLISH),
        div("facsimile", "Ego Odo dedi mo- nachis") + div("transcription") + div("diplomatic", "x"),
        div("transcription_a") + div("transcription_b", "Ego Odo dedi monachis pratvm mevm"),
        div("foo") + div("bar", "Ego Odo dedi monachis pratvm mevm"),
        div("text", ENGLISH, "en") + div("text", DEED, "la"),
        div("", DEED, "gml") + div("", ENGLISH, "da"),
        f'<p>{DEED}</p><ab type="address" place="verso">Abbati</ab>',
        div("acte") + div("sign", "Odo"),
        div("carta") + div("Kommentar", REMARK) + div("regestum", ENGLISH),
        f'<p>{DEED}</p><p rend="dorsual_2">1301</p><ab type="marginal">7</ab>',
        f'<div1 type="text"><p rend="margin-left: 2em">{DEED}</p></div1>',
    ],
)
def test_only_the_transcription_is_the_text(collection, files, body):
    charters, report = imported(collection, files, tei(body))
    assert (charters["x"]["text"], report.problems) == (DEED, [])


@pytest.mark.parametrize(
    "body",
    [
        div("protocol", "Ego Odo") + div("dispositio", "dedi pratum"),
        div("edition", div("protocol", "Ego Odo") + div("petitio", "dedi pratum")),
        div("edition", "<p>Ego Odo</p>" + div("insert", "dedi pratum")),
        div("", "Ego Odo", "la") + div("", "dedi pratum", "gml"),
    ],
)
def test_the_parts_of_one_text_are_all_taken(collection, files, body):
    assert imported(collection, files, tei(body))[0]["x"]["text"] == "Ego Odo\ndedi pratum"


def test_what_stands_beside_the_text_is_kept(collection, files):
    front = "<front><argument><p>A gift</p></argument></front>"
    body = div("edition", f'<p>{DEED}<note place="dorse">Odo</note></p>', "la")
    back = div("translation", f"<p>{ENGLISH}</p>" + div("notes", REMARK))
    content = tei(f"{front}<body>{body}</body><back>{back}</back>")
    charter = imported(collection, files, content)[0]["x"]
    details = {"summary": "A gift", "notes on the back": "Odo", "translation": ENGLISH}
    assert (charter["text"], charter["language"], charter["metadata"]) == (DEED, "la", details)


def test_placeholders_are_neither_text_nor_language(collection, files):
    profile = '<langUsage><language ident="nil"/></langUsage>'
    for text, expected in [("empty", ""), (DEED, DEED)]:
        charter = imported(collection, files, tei(div("text", text, "nil"), profile=profile))[0][
            "x"
        ]
        assert (charter["text"], charter["language"]) == (expected, "")


def test_the_header_tells_two_living_languages_apart(collection, files):
    profile = '<langUsage><language ident="nl"/></langUsage>'
    content = tei(div("", ENGLISH, "da") + div("", DEED, "nl"), profile=profile)
    charter = imported(collection, files, content)[0]["x"]
    assert (charter["text"], charter["metadata"]) == (DEED, {"translation": ENGLISH})


def test_doubt_is_asked_about_and_the_answer_counts(run, collection, files):
    content = tei(div("foo", REMARK) + div("bar", DEED))
    charters, report = imported(collection, files, content)
    assert charters == {}
    assert all(part in left_out(report)[0] for part in ("'foo' (Sealed", "'bar' (Ego", "--take"))
    assert f"Division bar (1 in doubt): {DEED}" in run("import", files, "--preview").output
    for answer in (["--take", "Bar"], ["--leave", "foo"]):
        assert run("import", files, *answer).exit_code == 0
        assert held(collection)["x"]["text"] == DEED


def test_the_archivist_overrules_a_name(run, collection, files):
    body = div("edition", f'<p>{DEED}</p><p type="marginal">Amen.</p><p type="foo">7</p>')
    write_files(files, {"x.xml": tei(body + div("comment", REMARK))})
    shown = run("import", files, "--preview").output
    assert "Division marginal (1 left): Amen." in shown
    assert "Division foo (1 taken): 7" in shown
    said = run("import", files, "--take", "marginal", "--leave", "foo", "--leave", "typo").output
    assert held(collection)["x"]["text"] == f"{DEED}\nAmen."
    assert "not taken as text: comment, foo." in said
    assert "No division is called typo" in said
