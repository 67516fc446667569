"""A withdrawn charter is nowhere, and a restored one is as it was."""

import pytest

from chartadate.access.roles import OPERATOR
from chartadate.dating.evidence import IMAGE, LANGUAGE
from chartadate.errors import ChartadateError
from chartadate.formats.records import CharterRecord
from chartadate.hands.samples import Sample
from chartadate.store import charters
from chartadate.store.dating.estimates import timeline_rows, unlearned_count
from chartadate.store.desk.tasks import Work
from chartadate.text.phrases import parse_query
from chartadate.workflows.archive.outliers import outlier_queues
from chartadate.workflows.archive.search import Search, find_charters
from chartadate.workflows.archive.withdrawing import restore, withdraw
from chartadate.workflows.dating.cases import date_document, open_charter
from chartadate.workflows.dating.evaluation import held_out
from chartadate.workflows.dating.explaining import neighbours_of
from chartadate.workflows.dating.models import required_model, twins_of
from chartadate.workflows.dating.training import train_collection
from chartadate.workflows.desk.queue import Lull, next_task
from chartadate.workflows.desk.transcribing import lay_out
from chartadate.workflows.exporting.exports import ENDINGS, export
from chartadate.workflows.hands.attribution import judge_match, list_hands, name_hand
from chartadate.workflows.importing.imports import import_records
from chartadate.workflows.tiles import find_image
from tests.support import desks
from tests.support.catalogues import held, notes, read_table
from tests.support.people import make_account


def test_it_leaves_the_desk_the_search_and_its_image_address(collection):
    desks.stock(collection, "beach")
    first, volunteer = held(collection), make_account(collection, "Ann")
    [image] = first["beach"]["hashes"]
    task = next_task(collection, volunteer, Work.TRANSCRIBE)

    def seen():
        found = find_charters(collection, OPERATOR, Search(terms=parse_query("beach")))
        offered = [next_task(collection, volunteer, w) for w in (Work.TRANSCRIBE, Work.GUESS)]
        tasks = [not isinstance(offer, Lull) for offer in offered]
        return {bool(found), bool(find_image(collection, image)), *tasks}

    assert seen() == {True}
    withdraw(collection, OPERATOR, ["beach"])
    assert seen() == {False}
    with pytest.raises(ChartadateError, match="no charter"):
        open_charter(collection, OPERATOR, "beach")
    with pytest.raises(ChartadateError, match="no longer in the collection"):
        lay_out(collection, volunteer, task.token)
    report = import_records(collection, OPERATOR, [desks.photographed("beach")])
    assert ("stays so" in notes(report)[0], held(collection)) == (True, {})
    restore(collection, OPERATOR, ["beach"])
    assert (seen(), held(collection)) == ({True}, first)


def test_it_leaves_the_known_hands(collection):
    desks.stock(collection, "A", "B", "C")
    for other in (1, 3):
        judge_match(collection, OPERATOR, Sample(2), Sample(other), True)
    name_hand(collection, OPERATOR, [Sample(2)], "Scribe")
    withdraw(collection, OPERATOR, ["B"])
    assert [sorted(hand.samples) for hand in list_hands(collection)] == [[Sample(1), Sample(3)]]


def test_it_leaves_every_result_and_the_next_training(practice_collection, files):
    collection, model = practice_collection, required_model(practice_collection)
    dated = [c for c in collection.read(charters.list_charters) if c.years and c.text_length]
    case = open_charter(collection, OPERATOR, dated[0].reference)
    gone = neighbours_of(case, OPERATOR, LANGUAGE, 1)[0].charter

    def places():
        found = {}
        for kind in ENDINGS:
            export(collection, OPERATOR, kind, path := files / f"{kind}.csv")
            found[kind] = any(gone.reference in row for row in read_table(path).rows)
        near = [n for kind in (LANGUAGE, IMAGE) for n in neighbours_of(case, OPERATOR, kind, 60)]
        return {*found.values(), gone.id in [each.charter.id for each in near]}

    def counts():
        tested = held_out(collection, model).table()[-1].count
        return tested, len(collection.read(timeline_rows))

    assert places() == {True}
    before = counts()
    withdraw(collection, OPERATOR, [gone.reference])
    assert places() == {False}
    assert counts() == (before[0] - 1, before[1] - 1)
    assert not any(gone.id in ids for ids in outlier_queues(collection, OPERATOR, True).values())
    assert collection.read(unlearned_count) == 1
    trained = train_collection(collection, OPERATOR)
    assert trained.report.trained_count == model.report.trained_count - 1


def test_the_model_still_holds_it_out_for_its_twin(texts, records):
    model = train_collection(texts, OPERATOR)
    dated = next(record for record in records if record.date)
    key = desks.id_of(texts, dated.reference)
    withdraw(texts, OPERATOR, [dated.reference])
    import_records(texts, OPERATOR, [CharterRecord("twin", dated.date, dated.text)])
    twin = open_charter(texts, OPERATOR, "twin")
    assert twins_of(texts, model, [twin.evidence]) == [[key]]
    assert date_document(texts, OPERATOR, dated.text).charter is None
