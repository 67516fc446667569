from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from chartadate.dates.caveats import Caveat
from chartadate.dates.ranges import YearRange
from chartadate.dating import default_recipe
from chartadate.dating.evidence import IMAGE, LANGUAGE, Evidence, Example
from chartadate.dating.experts import solver
from chartadate.dating.model import Model
from chartadate.dating.training import train
from chartadate.errors import ChartadateError
from chartadate.text.plain import plain_text
from tests.support.models import predict, pulls_of, similar

MODERN = """The committee met on Tuesday and agreed that the new software should be installed on
    every laptop before the end of the month. Please contact us if your password has expired."""


def mean_error(predictions, examples):
    return np.mean(
        [abs(predictions[i].posterior.median - e.date.middle) for i, e in enumerate(examples)]
    )


def width(prediction):
    return np.ptp(prediction.posterior.interval(0.9).ends)


def moved(one, other):
    """The share of the probability that differs."""
    return np.abs(one.posterior.mass - other.posterior.mass).sum() / 2


def test_new_charters_are_dated_well_and_their_intervals_hold(trained, examples_of):
    new = examples_of(200, seed=1)
    found = trained.model.predict([example.evidence for example in new])
    assert mean_error(found, new) < 6
    held = [e.date.low in found[i].posterior.interval(0.9) for i, e in enumerate(new)]
    assert np.mean(held) >= 0.85
    assert np.median([width(found[row]) for row in range(200)]) < 30


def test_dates_that_the_texts_do_not_tell_are_not_learned_by_heart(examples):
    dates = np.random.default_rng(0).permutation([example.date for example in examples[:60]])
    once = [
        replace(e, date=date, group=str(e.key)) for e, date in zip(examples, dates, strict=False)
    ]
    # Each has a duplicate in no group, and another page in its group.
    copies = [replace(e, key=e.key + 1000, group="") for e in once]
    halves = [Evidence(" ".join(e.evidence.text.split()[:40])) for e in once]
    pages = [replace(e, key=e.key + 2000, evidence=h) for e, h in zip(once, halves, strict=True)]
    everyone = once + copies + pages
    assert mean_error(train(everyone).predictions, everyone) > 40


def test_a_wrong_date_does_not_sway_its_own_estimate(trained, examples):
    row = next(i for i, example in enumerate(examples) if 1220 < example.date.low < 1260)
    misdated = [
        replace(e, date=YearRange(1350, 1350)) if i == row else e for i, e in enumerate(examples)
    ]
    posterior = train(misdated).predictions[row].posterior
    assert abs(posterior.median - trained.predictions[row].posterior.median) <= 2
    assert posterior.probability(YearRange(1345, 1355)) < 1e-3


def test_leaving_out_gives_the_held_out_posterior_of_training(trained, examples):
    for row in (0, 77):
        example, held_out = examples[row], trained.predictions[row]
        assert moved(predict(trained.model, example.evidence, example.key), held_out) < 0.01
        assert moved(predict(trained.model, example.evidence), held_out) > 0.05


def test_undated_charters_are_dated_without_their_groups(examples, text_of):
    grouped = [replace(e, group="book" if i < 5 else "") for i, e in enumerate(examples[:60])]
    page = Example(1, Evidence(text_of(examples[0].date.low, "page")), group="book")
    result = train([page, Example(2, Evidence()), *grouped])
    assert result.trained_keys == [example.key for example in grouped]
    assert moved(predict(result.model, page.evidence, grouped[0].key), result.predictions[0]) < 0.01
    assert moved(predict(result.model, page.evidence), result.predictions[0]) > 0.01
    assert result.predictions[1].no_basis == "there is no text or image to go by"


def test_ranges_train_as_ranges(examples, examples_of):
    def vague(row, year):
        kinds = [YearRange(year - 2, year + 80), YearRange(None, year + 5), YearRange(year, year)]
        return kinds[row % 3]

    result = train([replace(e, date=vague(i, e.date.low)) for i, e in enumerate(examples)])
    new = examples_of(100, seed=1)
    assert len(result.trained_keys) == len(examples)
    # Taken at their middles, these dates would be decades off.
    assert mean_error(result.model.predict([e.evidence for e in new]), new) < 10


def test_intervals_widen_for_a_fragment_and_for_a_strange_language(trained, text_of):
    whole, fragment = (
        np.median(
            [
                width(predict(trained.model, Evidence(text_of(1300, seed, words))))
                for seed in range(9)
            ]
        )
        for words in (60, 6)
    )
    assert fragment > 1.5 * whole
    mixed = Evidence(
        text_of(1300, 0, 30) + " noverint universi quod ego vendidi terram" + " unde dat" * 2
    )
    unlike = predict(trained.model, mixed)
    assert width(unlike) > 4 * whole
    assert unlike.caveats & Caveat.UNLIKE_TEXT


@pytest.mark.parametrize("text", [MODERN, "се язъ князь великий пожаловалъ есмь игумена"])
def test_there_is_no_basis_for_modern_or_alien_text(trained, text):
    prediction = predict(trained.model, Evidence(plain_text(text)))
    assert prediction.posterior is None
    assert "text is unlike" in prediction.no_basis


def test_few_charters_give_a_smooth_curve_not_a_comb(examples):
    on_decades = [replace(e, date=YearRange(*[round(e.date.low, -1)] * 2)) for e in examples[:60]]
    mass = train(on_decades).predictions.posterior
    assert np.abs(np.diff(mass)).sum(axis=1).max() < 2.5 * mass.max()


def test_too_few_dated_charters_are_refused(examples):
    for few in ([], examples[:9], [replace(e, group="one book") for e in examples]):
        with pytest.raises(ChartadateError, match="Too few dated charters"):
            train(few)


@pytest.mark.parametrize("recipe", ["default", "paper"])
def test_the_smallest_and_dullest_collection_trains(recipe):
    texts = ["a", "b", "ab", "item", "et", "x y", "z", "q", "amen", "w"]
    dull = [
        Example(i, Evidence(text), YearRange(1300 + 2 * i, 1300 + 2 * i))
        for i, text in enumerate(texts)
    ]
    assert np.allclose(train(dull, recipe).predictions.posterior.sum(axis=1), 1)


@pytest.mark.parametrize(
    "date", [YearRange(1300, 1300), YearRange(1300, 1399), YearRange(None, 1300)]
)
def test_dates_that_barely_vary_are_refused(examples, date):
    with pytest.raises(ChartadateError, match="barely vary"):
        train([replace(e, date=date) for e in examples[:40]] + examples[40:43])


def test_a_saved_model_gives_the_same_in_any_thread(trained, examples, tmp_path):
    trained.model.save(tmp_path / "model")
    model = Model.load(tmp_path / "model")
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(lambda e: predict(model, e.evidence, e.key), examples[:20]))
    assert max(moved(each, trained.predictions[row]) for row, each in enumerate(found)) < 0.01


def test_a_damaged_model_is_refused(trained, tmp_path):
    trained.model.save(tmp_path / "model")
    (tmp_path / "model").write_bytes(b"cut short")
    with pytest.raises(ChartadateError, match="cannot be read"):
        Model.load(tmp_path / "model")


def test_a_large_collection_is_divided_into_shards(monkeypatch, examples_of, tmp_path):
    monkeypatch.setattr(default_recipe, "LARGEST_EXACT", 200)
    monkeypatch.setattr(default_recipe, "SHARD_SIZE", 150)
    monkeypatch.setattr(default_recipe, "_LARGEST_SEPARATE", 0)
    monkeypatch.setattr(default_recipe, "_SAMPLE", 70)
    monkeypatch.setattr(solver, "_LARGEST_UNPACKED", 0)
    many = examples_of(300)
    result = train(many)
    result.model.save(tmp_path / "model")
    model = Model.load(tmp_path / "model")
    assert len(model.ensemble(LANGUAGE).experts.shards) > 2
    assert mean_error(result.predictions, many) < 6
    for name in result.weights:
        own = [
            result.predictions[row].curves[name].median - many[row].date.low for row in range(300)
        ]
        assert np.abs(own).mean() < 25, name
    for row in range(10):
        assert (
            moved(predict(model, many[row].evidence, many[row].key), result.predictions[row]) < 0.02
        )


def test_removing_the_words_called_late_moves_the_estimate_earlier(trained, text_of, fashions):
    for seed in range(5):
        text = text_of(1300, f"pulled {seed}")
        words, pulls = np.array(text.split()), pulls_of(trained.model, Evidence(text))
        assert np.corrcoef(pulls, [fashions[word] for word in words])[0, 1] > 0.3
        without_late, whole, without_early = (
            predict(trained.model, Evidence(" ".join(words[kept]))).posterior.mean
            for kept in (pulls < np.quantile(pulls, 0.8), ..., pulls > np.quantile(pulls, 0.2))
        )
        assert without_late < whole < without_early


def test_similar_charters_come_nearest_first_and_not_the_one_left_out(trained, examples):
    example, years = examples[3], {each.key: each.date.low for each in examples}
    assert similar(trained.model, example.evidence, LANGUAGE, 1)[0][0] == example.key
    keys, likeness = zip(
        *similar(trained.model, example.evidence, LANGUAGE, 4, example.key), strict=True
    )
    assert example.key not in keys
    assert list(likeness) == sorted(likeness, reverse=True)
    assert all(abs(years[key] - example.date.low) < 30 for key in keys)
    assert similar(trained.model, example.evidence, IMAGE, 4) == []


def test_the_report_has_weights_and_a_falling_learning_curve(trained, examples):
    assert sum(trained.weights.values()) == pytest.approx(1, abs=1e-4)
    assert set(trained.weights) | {LANGUAGE} == set(trained.predictions.curves)
    first, *_, last = [point for point in trained.learning_curve if point.evidence == "All"]
    assert last.size == len(examples)
    assert last.mse < first.mse / 2
