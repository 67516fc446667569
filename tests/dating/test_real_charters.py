from itertools import islice
from random import Random

import numpy as np
import pytest

from benchmarks.copies import beginners_copy
from chartadate.dates.distribution import quantile_indices
from chartadate.dates.spellings import parse_date
from chartadate.dating.evidence import Evidence, Example
from chartadate.dating.training import train
from chartadate.text.plain import plain_text
from tests.support.catalogues import read_table
from tests.support.models import predict, pulls_of

MODERN = [
    """The council agreed yesterday that a new swimming pool will be built next to the school. It is
    expected to cost about two million pounds, and work could start before the spring.""",
    """Kommunestyret vedtok i går å bygge en ny hall ved skolen. Prosjektet er ventet å koste
    rundt to millioner kroner, og ordføreren sier at arbeidet kan starte allerede til våren.""",
]


@pytest.fixture(scope="module")
def norway(shared_data):
    """A model of 800 charters, and 400 further training rows to try it on."""
    rows = islice(read_table(shared_data / "norway" / "torn.csv").rows, 1200)
    examples = [
        Example(key, Evidence(plain_text(text)), parse_date(date))
        for key, (_, date, text) in enumerate(rows)
    ]
    return train(examples[:800]).model, examples[800:]


@pytest.mark.parametrize(("letters", "worst"), [(None, 14), (200, 17)])
def test_norwegian_charters_are_dated_with_honest_intervals(norway, letters, worst):
    model, others = norway
    found = model.predict([Evidence(e.evidence.text[:letters]) for e in others])
    targets = [(p, e.date.low) for row, e in enumerate(others) if (p := found[row].posterior)]
    assert len(targets) >= 0.99 * len(others)
    assert np.mean([abs(posterior.median - year) for posterior, year in targets]) < worst
    # The target is 88-94%, and a sample of 400 adds a standard error of 1.4 points.
    assert 0.87 < np.mean([year in posterior.interval(0.9) for posterior, year in targets]) < 0.97


@pytest.mark.parametrize(("wrong", "ratio"), [(0.05, 1.4), (0.15, 1.8)])
def test_a_beginners_copy_is_dated_nearly_as_well(norway, wrong, ratio):
    (model, others), chance = norway, Random(0)
    years, errors = np.array([example.date.low for example in others]), []
    for copy in (str, lambda text: plain_text(beginners_copy(text, wrong, chance))):
        found = model.predict([Evidence(copy(e.evidence.text)) for e in others])
        low, median, high = (
            found.first_year + quantile_indices(found.posterior, (0.05, 0.5, 0.95)).T
        )
        errors.append(np.abs(median - years).mean())
    assert errors[1] < ratio * errors[0]
    assert 0.85 < np.mean((low <= years) & (years <= high)) < 0.98


@pytest.mark.parametrize("text", MODERN)
def test_modern_text_gets_no_year(norway, text):
    assert predict(norway[0], Evidence(plain_text(text))).posterior is None


def test_removing_the_words_called_late_moves_the_estimate_earlier(norway):
    model, others = norway
    shifts = []
    for example in others[:30]:
        words, pulls = np.array(example.evidence.text.split()), pulls_of(model, example.evidence)
        without = Evidence(" ".join(words[pulls < np.quantile(pulls, 0.9)]))
        shifts.append(
            predict(model, without).posterior.mean - predict(model, example.evidence).posterior.mean
        )
    assert np.mean(np.less(shifts, 0)) >= 0.9
