from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartadate.crowd.alignment import typed_words
from chartadate.crowd.consensus import Variant, consensus, word_diff

TEXTS = st.lists(
    st.sampled_from(["ok ", "oc ", "Ok, ", "þetta ", "bref\n", "br-\nef ", " ", "<&\uf1ac ", "-"]),
    max_size=12,
).map("".join)


@pytest.mark.parametrize(
    ("texts", "agreed"),
    [
        (["til sanninda", "til meira sanninda", "til sanninda"], "til sanninda"),
        (["til meira sanninda", "til meira sanninda", "til sanninda"], "til meira sanninda"),
        (["Ollum monum þeim", "Ollum monnum þeim", "Olum monnum þem"], "Ollum monnum þeim"),
        (["var jnsigli her", "var insigli her", "var insigle her"], "var insigli her"),
        (["Anno domini", "anno domini", "anno domini."], "anno domini"),
        (["ollum monnum", "ollum monnum þeim sem"], "ollum monnum þeim sem"),
        (["þer j millium", "þer jmillium"], "þer j millium"),
        (["", " \n", "a <b> & \uf1ac"], "a <b> & \uf1ac"),
        ([], ""),
    ],
)
def test_the_vote(texts, agreed):
    for order in permutations(texts):
        assert consensus(order).text == agreed


def test_line_breaks_and_unicode_forms_are_no_disagreement():
    result = consensus(
        ["på presens\nscriptum", "pa\u030a pre-\nsens scriptum", "på\r\npresens scriptum"]
    )
    assert (result.disputes, result.agreement) == ((), 1)


def test_lines_survive_the_loss_of_their_first_word():
    texts = ["a b\nx c d", "a b\nc d y z", "v w a b\nc d"]
    assert consensus(texts).text == "a b\nc d"


def test_a_dispute_names_its_place_and_its_readers():
    result = consensus(["gort var a degi", "giort var a degi", "giort var a degi ok"])
    word, end = result.disputes
    assert result.text[word.start : word.end] == "giort"
    assert word.readings == (Variant("giort", (1, 2), " giort "), Variant("gort", (0,), " gort "))
    assert end.start == end.end == len(result.text)
    assert end.readings == (Variant("", (0, 1), ""), Variant("ok", (2,), " ok"))


@pytest.mark.parametrize(
    ("usual", "other", "typed"),
    [
        ("a b z", "a x\ny z", " x\ny "),
        ("a\nz", "a\nx z", "\nx "),
        ("a\nz", "a x\nz", " x\n"),
        ("a b\nc z", "a bb cc z", " bb\ncc "),
        ("a\nb z", "a z", "\n"),
    ],
)
def test_a_reading_keeps_its_own_line_breaks_or_else_the_votes(usual, other, typed):
    (dispute,) = consensus([usual, usual, other]).disputes
    assert dispute.readings[1].typed == typed


def test_an_unrelated_text_is_outvoted():
    charter = " ".join(f"word{number}" for number in range(300))
    assert consensus(["lorem ipsum " * 200, charter, charter]).text == charter


@given(st.lists(TEXTS, min_size=2, max_size=4))
def test_order_never_matters(texts):
    assert len({consensus(order).text for order in permutations(texts)}) == 1


@given(TEXTS, TEXTS)
def test_one_text_is_kept_as_typed_and_two_outvote_a_third(text, other):
    assert consensus([text]).text == text.strip()
    if text.strip():
        assert spellings(consensus([text, other, text]).text) == spellings(text)


def spellings(text):
    return [word.spelling for word in typed_words(text)]


def test_a_diff_marks_whole_words():
    assert word_diff("gort var\na degi", "giort var a degi ok") == [
        ("removed", "gort "),
        ("added", "giort "),
        ("same", "var a degi "),
        ("added", "ok"),
    ]


@given(TEXTS, TEXTS)
def test_a_diff_holds_the_new_version(old, new):
    assert "".join(text for kind, text in word_diff(old, new) if kind != "removed") == new
