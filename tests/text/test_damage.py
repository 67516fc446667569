import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz import fuzz

from chartadate.text.damage import badly_copied, torn

TEXT = " ".join(["noverint universi presentes litteras inspecturi quod ego vendidi"] * 12)


@given(st.integers(0, 10_000))
def test_damage_leaves_a_plain_text_that_is_still_the_same_one(seed):
    random = np.random.default_rng(seed)
    piece, copy = torn(TEXT, random), badly_copied(TEXT, random)
    assert piece in TEXT
    assert 4 <= len(piece.split()) <= 80
    assert copy == " ".join(copy.split())
    assert fuzz.ratio(copy, TEXT) > 65
