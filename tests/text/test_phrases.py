import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartadate.errors import ChartadateError
from chartadate.text.phrases import Term, excerpt, find_terms, parse_query, pieces, shared_phrases
from chartadate.text.spelling import level
from chartadate.text.words import written_words


def levelled(text):
    return level(written_words(text))


@pytest.mark.parametrize(
    "spellings",
    [
        "universis Vniuersis VNIVERSIS wniuersis",
        "Johannes Iohannes Ioh(ann)es johanes",
        "gratiae gracie gratię gratiæ graciae",
        "caelum coelum celum cœlum",
        "ok oc och ock",
        "þetta thetta Þætta",
        "Hákon Haakon Hakon Håkon Ha\u0301kon",
        "et ⁊ &",
        "ſigillum sigillum [sig?]illum",
    ],
)
def test_spellings_that_count_as_one(spellings):
    assert len(set(levelled(spellings).split())) == 1


@pytest.mark.parametrize("pair", ["rex lex", "dominus dominum", "1300 130", "1100 1000"])
def test_different_words_stay_apart(pair):
    assert len(set(levelled(pair).split())) == 2


def test_marks_and_line_ends_do_not_cut_a_word_but_a_gap_does():
    text = "Fræ(n)dæ testi-\r\n monium sk[...]iff \ue8b7ro"
    assert written_words(text) == ["frændæ", "testimonium", "sk", "iff", "\ue8b7ro"]


def test_a_query_has_words_phrases_and_beginnings():
    assert parse_query('Bergen “dei gratia” hak* - "open') == [
        Term(("bergen",)),
        Term(("dei", "gratia")),
        Term(("hak",), unfinished=True),
        Term(("open",)),
    ]
    with pytest.raises(ChartadateError, match="shorten"):
        parse_query("a " * 200)


def test_what_was_found_is_marked_as_typed():
    text = "Nos, Dei gracia; rex Norwegie"
    marks = find_terms(text, parse_query('"dei gratia" noru*'))
    assert [text[start:end] for start, end in marks] == ["Dei gracia", "Norwegie"]
    assert find_terms(text, parse_query("gratia"), exact=True) == []


def test_shared_phrases_ignore_spelling_and_need_four_words():
    text = "Sciant omnes. In cuius rei testimonium sigillum meum. Datum apud Oslo"
    other = "Datum apud Oslo; jn cujus rej testimonium sigilla nostra"
    assert [text[a:b] for a, b in shared_phrases(text, other)] == ["In cuius rei testimonium"]


@given(st.text("ab u()[]-\n.", max_size=300))
def test_marking_never_changes_the_text(text):
    marks = find_terms(text, parse_query("a* v"))
    assert "".join(piece for piece, _ in pieces(text, marks)) == text
    shown = excerpt(text, marks, 60)
    assert "".join(piece for piece, _ in shown).strip(" …") in text
    assert any(marked for _, marked in shown) == bool(marks)
