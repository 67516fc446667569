from dataclasses import replace

import numpy as np
import pytest

from chartadate.dates.roman import roman_numeral
from chartadate.dating import paper_recipe
from chartadate.dating.evidence import Evidence
from chartadate.dating.experts.frequencies import FrequencyVectorizer
from chartadate.dating.model import Model
from chartadate.dating.timeline import Timeline
from chartadate.dating.training import train
from tests.support.models import predict


def test_rare_characters_and_the_ngrams_of_years_are_left_out():
    assert roman_numeral(1494) == "mcdxciv"
    texts = ["ab mccc ba 13 " * 2000, "ab ba ab ß"]
    vectorizer = FrequencyVectorizer.fit(texts, Timeline(1300, 20))
    letters = vectorizer.transform([Evidence("aab mcc ß 13")])["Single letters"][0]
    # Two a, one b, and the blanks between and around the words.
    assert sorted(letters * 8) == pytest.approx([1, 2, 5])


def test_a_sample_trains_and_the_posterior_is_the_product_of_gaussians(
    monkeypatch, examples, tmp_path
):
    monkeypatch.setattr(paper_recipe, "MOST_CHARTERS", 100)
    trained = train(examples, "paper")
    assert len(trained.trained_keys) == 100
    estimates = [trained.predictions[row].posterior.median for row in range(len(examples))]
    assert np.mean(np.abs(np.subtract(estimates, [e.date.low for e in examples]))) < 15

    row = next(i for i, e in enumerate(examples) if 1280 < e.date.low < 1320)
    trained.model.save(tmp_path / "model")
    prediction = predict(Model.load(tmp_path / "model"), examples[row].evidence, examples[row].key)
    assert np.allclose(prediction.posterior.mass, trained.predictions.posterior[row], atol=1e-3)
    product = np.prod(
        [trained.predictions.curves[name][row].astype(float) for name in trained.weights], axis=0
    )
    assert len(trained.weights) == 4
    assert np.allclose(prediction.posterior.mass, product / product.sum(), atol=1e-3)


def test_lengthscales_do_not_learn_the_scored_dates_by_heart(examples):
    dates = np.random.default_rng(0).permutation([example.date for example in examples[:60]])
    shuffled = [replace(e, date=date) for e, date in zip(examples, dates, strict=False)]
    predictions = train(shuffled, "paper").predictions
    estimates = [predictions[row].posterior.mean for row in range(60)]
    assert np.corrcoef(estimates, [date.low for date in dates])[0, 1] < 0.3
