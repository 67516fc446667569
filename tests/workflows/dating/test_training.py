import random
from dataclasses import replace

import numpy as np
import pytest

from chartadate.access.roles import OPERATOR
from chartadate.dates.ranges import YearRange
from chartadate.dating.evaluation import ALL, BASELINE
from chartadate.errors import ChartadateError
from chartadate.formats.records import CharterRecord
from chartadate.practice.charters import generate_charters
from chartadate.practice.wording import compose
from chartadate.store.charters import find_charter, list_charters
from chartadate.store.dating.estimates import stale_estimates, unlearned_count
from chartadate.store.dating.models import current_model, finished_models
from chartadate.store.desk.guesses import Made, add_guess
from chartadate.store.people import accounts
from chartadate.workflows.dating import evidence, training
from chartadate.workflows.dating.estimates import estimate_of, refresh_estimates, stored_estimates
from chartadate.workflows.dating.evaluation import ErrorFilter, held_out
from chartadate.workflows.dating.training import return_to_model, train_collection
from chartadate.workflows.importing.imports import import_records
from chartadate.workflows.importing.intake import Intake
from tests.support.people import make_account


def estimate(collection, reference):
    with collection.reading() as db:
        charter = find_charter(db, reference)
    return estimate_of(collection, charter.id)


def medians(collection):
    refresh_estimates(collection)
    return {c.reference: found.posterior.median for c, found in stored_estimates(collection)}


def test_training_dates_every_charter_and_beats_the_median_year(texts):
    run = train_collection(texts, OPERATOR)
    errors = {row.estimator: row for row in held_out(texts, run).table()}
    assert run.report.trained_count == errors[ALL].count == 60
    assert errors[ALL].mean < errors[BASELINE].mean / 2
    assert len(medians(texts)) == 75


def test_shuffled_dates_cannot_be_learned(collection, records):
    dates = [record.date for record in records]
    random.Random(0).shuffle(dates)
    shuffled = [replace(record, date=date) for record, date in zip(records, dates, strict=True)]
    import_records(collection, OPERATOR, shuffled)
    run = train_collection(collection, OPERATOR)
    errors = {row.estimator: row for row in held_out(collection, run).table()}
    assert errors[ALL].mean > 0.85 * errors[BASELINE].mean


def test_copies_neither_train_nor_count_as_errors_but_are_dated(texts, records):
    import_records(texts, OPERATOR, [replace(records[0], tradition="copy")])
    run = train_collection(texts, OPERATOR)
    assert run.report.trained_count == 59
    assert records[0].reference not in held_out(texts, run).reference
    assert estimate(texts, records[0].reference).posterior


def test_too_few_dated_charters_are_refused(collection, records):
    import_records(collection, OPERATOR, records[:2])
    with pytest.raises(ChartadateError, match="dated"):
        train_collection(collection, OPERATOR)
    with collection.reading() as db:
        assert current_model(db) is None


def test_a_new_text_moves_the_estimate_without_retraining(texts):
    run = train_collection(texts, OPERATOR)
    found = []
    for year in (1200, 1460):
        record = CharterRecord("new", text=compose(year, random.Random(1)))
        Intake(texts, OPERATOR, replace=True).take([record])
        found.append(estimate(texts, "new").posterior.median)
    assert found[0] < 1280 < 1380 < found[1]
    refresh_estimates(texts)
    with texts.reading() as db:
        assert (current_model(db).id, stale_estimates(db), unlearned_count(db)) == (run.id, [], 1)


def test_a_corrected_text_is_still_held_out(texts, records):
    wrongly_dated = replace(records[0], date="1470", text=compose(1200, random.Random(2)))
    import_records(texts, OPERATOR, [wrongly_dated])
    train_collection(texts, OPERATOR)
    before = estimate(texts, wrongly_dated.reference).posterior.median
    import_records(texts, OPERATOR, [replace(wrongly_dated, text=wrongly_dated.text + " amen")])
    after = estimate(texts, wrongly_dated.reference).posterior.median
    assert before < 1300
    assert abs(after - before) <= 8


def test_a_duplicate_added_after_training_learns_nothing_from_its_twin(texts, records):
    wrongly_dated = replace(records[0], date="1470", text=compose(1200, random.Random(2)))
    import_records(texts, OPERATOR, [wrongly_dated])
    train_collection(texts, OPERATOR)
    import_records(texts, OPERATOR, [replace(wrongly_dated, reference="twin")])
    assert estimate(texts, "twin").posterior.median < 1300


def test_a_guess_and_a_block_leave_the_estimate_known_to_be_stale(texts):
    train_collection(texts, OPERATOR)
    volunteer = make_account(texts, "Volunteer")
    with texts.writing() as db:
        add_guess(db, 5, volunteer.account_id, YearRange(1300, 1340), Made.BLIND)
        assert stale_estimates(db) == [5]
    refresh_estimates(texts)
    with texts.writing() as db:
        assert stale_estimates(db) == []
        accounts.update(db, volunteer.account_id, blocked=True)
        assert stale_estimates(db) == [5]


def test_retraining_measures_only_what_changed(practice_collection, monkeypatch):
    measured, read = [], []
    measure, clean = evidence._measure, evidence.plain_text
    monkeypatch.setattr(evidence, "_measure", lambda *a: measured.append(a) or measure(*a))
    monkeypatch.setattr(evidence, "plain_text", lambda text: read.append(text) or clean(text))
    new = replace(next(generate_charters(1, seed=9)), reference="new")
    import_records(practice_collection, OPERATOR, [new], practice=True)
    train_collection(practice_collection, OPERATOR)
    assert (len(measured), read) == (1, [new.text])


def test_the_practice_model_leaves_with_the_practice_set(practice_collection, records):
    with practice_collection.reading() as db:
        practice = list_charters(db)
    assert sum(charter.years is None for charter in practice) == len(practice) / 5
    assert any(not charter.text_length for charter in practice)
    import_records(practice_collection, OPERATOR, records[:40])
    assert list(stored_estimates(practice_collection)) == []
    assert train_collection(practice_collection, OPERATOR).report.trained_count == 32


def test_returning_to_an_earlier_run_brings_its_estimates_back(texts, monkeypatch):
    monkeypatch.setattr(training, "MODELS_KEPT", 2)
    first = train_collection(texts, OPERATOR)
    before = medians(texts)
    more = generate_charters(40, seed=4, images=False)
    import_records(texts, OPERATOR, [replace(r, reference=f"more-{r.reference}") for r in more])
    second = train_collection(texts, OPERATOR)
    assert not before.items() <= medians(texts).items()

    return_to_model(texts, OPERATOR, first.id)
    assert before.items() <= medians(texts).items()
    assert len(medians(texts)) == 115

    train_collection(texts, OPERATOR)
    with pytest.raises(ChartadateError, match="no longer kept"):
        return_to_model(texts, OPERATOR, second.id)
    with texts.reading() as db:
        assert [run.pruned for run in finished_models(db)] == [False, True, False]
    assert len(list((texts.folder / "models").iterdir())) == 2


def test_a_selection_filters_the_held_out_charters(texts, records):
    charters = held_out(texts, train_collection(texts, OPERATOR))
    place = records[0].place
    chosen = ErrorFilter(places=[place]).of(charters)
    expected = [r for r in records if r.date and r.place == place]
    assert list(chosen.reference) == [record.reference for record in expected]
    np.testing.assert_array_equal(chosen.year, [int(record.date) for record in expected])
