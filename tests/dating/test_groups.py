"""Which charters are the same, and so are held out together."""

from random import Random

from benchmarks.copies import mistyped
from chartadate.text.sameness import same_texts


def test_duplicates_are_exact_or_nearly_so(text_of):
    texts = [text_of(1300, seed, 120) for seed in range(40)]
    half_the_same = " ".join(texts[7].split()[:60] + texts[8].split()[60:])
    retyped = texts[5].replace("a", "æ", 6).rsplit(" ", 1)[0]
    found = same_texts([*texts, texts[3], retyped, half_the_same, "", ""])
    assert sorted(found) == [(3, 40), (5, 41)]


def test_a_part_or_a_bad_copy_is_the_same_but_a_greeting_is_not(text_of):
    greeting = text_of(1300, "greeting", 40)
    texts = [f"{greeting} {text_of(1300, seed, 150)}" for seed in range(30)]
    part, copy = texts[2][: len(texts[2]) * 4 // 5], mistyped(texts[4], 0.08, Random(0))
    assert sorted(same_texts([*texts, part, copy, greeting])) == [(2, 30), (4, 31)]
