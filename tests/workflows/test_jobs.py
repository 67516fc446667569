import time

import psutil
import pytest

from chartadate.access.roles import OPERATOR
from chartadate.errors import ChartadateError
from chartadate.formats.records import CharterRecord
from chartadate.store.dating.estimates import stale_estimates
from chartadate.store.dating.models import current_model
from chartadate.workflows import jobs, upkeep
from chartadate.workflows.dating.training import train_collection
from chartadate.workflows.importing.imports import import_records
from chartadate.workflows.jobs import cancel_job, latest_job, start_job


def wait_for(condition):
    deadline = time.monotonic() + 180
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def ended(collection):
    wait_for(lambda: not jobs.is_running(collection, "train"))
    return latest_job(collection, "train")


def begun(collection):
    """Start a training, and return its process once it holds the lock."""
    earlier = set(psutil.Process().children())
    start_job(collection, OPERATOR, "train")
    wait_for(lambda: latest_job(collection, "train").step)
    (process,) = set(psutil.Process().children()) - earlier
    return process


def test_a_dead_job_shows_as_failed_and_can_be_restarted(texts):
    begun(texts).kill()
    assert (ended(texts).state, ended(texts).error) == ("failed", jobs.DIED)
    start_job(texts, OPERATOR, "train")
    assert ended(texts).state == "done"
    with texts.reading() as db:
        assert current_model(db).id == ended(texts).result


def test_two_trainings_never_run_at_once(texts, monkeypatch):
    monkeypatch.setattr(jobs, "LOCK_SECONDS", 0)
    process = begun(texts)
    process.suspend()
    try:
        with pytest.raises(ChartadateError, match="already under way"):
            train_collection(texts, OPERATOR)
    finally:
        process.resume()
    with pytest.raises(ChartadateError, match="already under way"):
        start_job(texts, OPERATOR, "train")

    cancel_job(texts, OPERATOR, "train")
    wait_for(lambda: not process.is_running())
    assert ended(texts).state == "cancelled"
    with texts.reading() as db:
        assert current_model(db) is None


def test_a_failure_keeps_its_cause(collection, records):
    import_records(collection, OPERATOR, records[:2])
    with pytest.raises(ChartadateError) as refusal:
        train_collection(collection, OPERATOR)
    assert (ended(collection).state, ended(collection).error) == ("failed", str(refusal.value))


def test_upkeep_starts_what_is_due(collection, records, monkeypatch):
    monkeypatch.setattr(upkeep, "start_job", lambda *arguments, **named: None)
    assert upkeep.start_due_job(collection) == "practice"
    import_records(collection, OPERATOR, records)
    assert upkeep.start_due_job(collection) is None
    train_collection(collection, OPERATOR)
    upkeep.set_retrain_after(collection, OPERATOR, 2)
    assert upkeep.start_due_job(collection) is None
    import_records(collection, OPERATOR, [CharterRecord("one", text="Sciant presentes")])
    with monkeypatch.context() as patch:
        patch.setattr(upkeep, "WORTH_A_PROCESS", 0)
        assert upkeep.start_due_job(collection) == "estimates"
    assert upkeep.start_due_job(collection) is None
    with collection.reading() as db:
        assert stale_estimates(db) == []
    import_records(collection, OPERATOR, [CharterRecord("two", text="Sciant futuri")])
    assert upkeep.start_due_job(collection) == "train"
