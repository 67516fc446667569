from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from chartadate.text.ngrams import Ngrams, count_ngrams

words = st.text("abæþꝑ𐌰", min_size=1, max_size=4)
texts = st.lists(st.lists(words, max_size=8).map(" ".join), max_size=6)


def obvious_counts(text, ngrams):
    units = text.split() if ngrams.unit == "words" else list(f" {text} " if text else "")
    sizes = range(ngrams.shortest, ngrams.longest + 1)
    return Counter(tuple(units[i : i + n]) for n in sizes for i in range(len(units) - n + 1))


@given(texts, st.sampled_from([Ngrams("characters", 2, 4), Ngrams("words", 1, 2)]))
def test_counts_equal_the_obvious_ones(texts, ngrams):
    found = count_ngrams(texts, ngrams)
    table = np.zeros((len(found.hashes), len(texts)), int)
    table[np.repeat(np.arange(len(table)), found.document_frequency), found.texts] = found.counts
    expected = [obvious_counts(text, ngrams) for text in texts]
    rows = [[counts[ngram] for counts in expected] for ngram in set().union(*expected)]
    assert sorted(table.tolist()) == sorted(rows)


def test_skeletons_join_spellings_of_a_name():
    found = count_ngrams(
        ["gudþormer aslakersson", "guttormr aslacrson", "ion"], Ngrams("consonants", 2, 2)
    )
    assert found.texts.tolist() == [0, 1]
    assert len(found.hashes) == 1
