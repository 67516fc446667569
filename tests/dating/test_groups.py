"""Which charters are the same, and so are held out together."""

from chartadate.text.sameness import same_texts


def test_duplicates_are_exact_or_nearly_so(text_of):
    texts = [text_of(1300, seed, 120) for seed in range(40)]
    half_the_same = " ".join(texts[7].split()[:60] + texts[8].split()[60:])
    retyped = texts[5].replace("a", "æ", 6).rsplit(" ", 1)[0]
    found = same_texts([*texts, texts[3], retyped, half_the_same, "", ""])
    assert sorted(found) == [(3, 40), (5, 41)]
