import random

import pytest

from chartadate.dates.ranges import YearRange
from chartadate.dating.evidence import Evidence, Example
from chartadate.dating.training import train
from chartadate.text.plain import PlainText

_rng = random.Random(0)
# Each invented word is in fashion around one year.
_FASHIONS = {
    "".join(_rng.choices("bcdfglmnprst", k=2) + _rng.choices("aeioulmnrst", k=4)): _rng.uniform(
        1170, 1430
    )
    for _ in range(400)
}


def _text(year, seed, words=60):
    weights = [0.05 + 2 ** -(((year - peak) / 20) ** 2) for peak in _FASHIONS.values()]
    return PlainText(" ".join(random.Random(seed).choices(list(_FASHIONS), weights, k=words)))


def _examples(count, seed=0):
    rng = random.Random(seed)
    years = [rng.randint(1200, 1400) for _ in range(count)]
    return [
        Example(100 + row, Evidence(_text(year, f"{seed} {row}")), YearRange(year, year))
        for row, year in enumerate(years)
    ]


@pytest.fixture(scope="session")
def fashions():
    return _FASHIONS


@pytest.fixture(scope="session")
def text_of():
    return _text


@pytest.fixture(scope="session")
def examples_of():
    return _examples


@pytest.fixture(scope="session")
def examples():
    return _examples(150)


@pytest.fixture(scope="session")
def trained(examples):
    return train(examples)
