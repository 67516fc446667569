"""Text, image and letter-forms in any mix and in unequal amounts."""

from dataclasses import replace

import numpy as np
import pytest

from chartadate.dates.caveats import Caveat
from chartadate.dating.evidence import IMAGE, LANGUAGE, LETTERFORMS, Evidence
from chartadate.dating.model import Model
from chartadate.dating.training import train
from chartadate.formats.images import read_grey
from chartadate.image.facts import PageFacts, facts_of
from chartadate.image.features import measure_page
from chartadate.practice.charters import generate_charters
from tests.support.models import predict, similar

BLANK = measure_page(np.full((300, 400), 200, np.uint8))


def forms_of(year, seed):
    noise = np.random.default_rng(seed).normal(0, 15, 20)
    return frozenset(f"form {i}" for i in range(20) if abs(1200 + 10 * i + noise[i] - year) < 30)


@pytest.fixture(scope="module")
def pages():
    return [measure_page(read_grey(record.images[0])) for record in generate_charters(14)]


@pytest.fixture(scope="module")
def mixed(examples, pages):
    """A dozen images that say nothing of these dates, and letter-forms that do."""

    def evidence(row, example):
        return Evidence(
            example.evidence.text if row % 10 else "",
            tuple(pages[:12][row : row + 1]),
            forms_of(example.date.low, row) if row < 80 else frozenset(),
        )

    return train([replace(e, evidence=evidence(row, e)) for row, e in enumerate(examples)])


def test_every_mix_of_parts_is_dated_by_the_experts_that_apply(mixed, pages, text_of, tmp_path):
    mixed.model.save(tmp_path / "model")
    model = Model.load(tmp_path / "model")
    parts = {
        LANGUAGE: {"text": text_of(1300, "mix")},
        IMAGE: {"pages": (BLANK, pages[12], pages[13])},
        LETTERFORMS: {"letterforms": forms_of(1300, 999)},
    }
    for subset in range(1, 8):
        kinds = [kind for bit, kind in enumerate(parts) if subset >> bit & 1]
        prediction = predict(
            model, Evidence(**{k: v for kind in kinds for k, v in parts[kind].items()})
        )
        assert set(prediction.curves) & set(parts) == set(kinds)
        if kinds != [IMAGE]:
            assert abs(prediction.posterior.median - 1300) < 25


def test_a_few_useless_images_do_not_spoil_the_texts(mixed):
    for row in range(1, 10):
        prediction = mixed.predictions[row]
        assert abs(prediction.posterior.median - prediction.curves[LANGUAGE].median) < 12


def test_a_blank_page_is_no_basis_and_no_hindrance(mixed, text_of):
    assert predict(mixed.model, Evidence(pages=(BLANK,))).no_basis == "the page is blank"
    text = text_of(1250, "blank")
    alone, with_blank = (predict(mixed.model, Evidence(text, pages)) for pages in ((), (BLANK,)))
    assert np.array_equal(alone.posterior.mass, with_blank.posterior.mass)


def test_a_poor_image_is_trusted_less(mixed, pages):
    facts = facts_of(pages[12])
    faint = {
        **pages[12],
        "facts": np.array(
            PageFacts._replace(facts, contrast=facts.contrast / 3, outline=facts.outline / 4)
        ),
    }
    good, poor = (predict(mixed.model, Evidence(pages=(page,))) for page in (pages[12], faint))
    assert np.ptp(poor.log_posterior) < 0.7 * np.ptp(good.log_posterior)
    assert Caveat.POOR_IMAGE & poor.caveats & ~good.caveats


def test_an_image_alone_is_no_basis_for_a_model_of_texts(trained, pages):
    prediction = predict(trained.model, Evidence(pages=(pages[0],)))
    assert prediction.no_basis == "the model has not learned from images"


def test_the_same_photograph_is_found_and_held_out(mixed, examples, pages):
    assert similar(mixed.model, Evidence(pages=(pages[4],)), IMAGE, 1)[0][0] == examples[4].key
    twice = [
        replace(e, evidence=Evidence(pages=(pages[i % 12],))) for i, e in enumerate(examples[:13])
    ]
    groups = train(twice).model.groups.numbers
    assert groups[0] == groups[12]
    assert len(set(groups)) == 12
