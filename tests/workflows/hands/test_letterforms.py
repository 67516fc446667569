import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartadate.access.roles import OPERATOR
from chartadate.errors import ChartadateError, NotAllowedError
from chartadate.formats.records import CharterRecord
from chartadate.hands.letterforms import (
    Description,
    Letterform,
    Seen,
    consequences,
    matching,
    presence_matrix,
)
from chartadate.hands.samples import Crop
from chartadate.store.charters import get_charter
from chartadate.store.collection import Collection
from chartadate.store.hands import letterforms as store
from chartadate.store.hands.letterforms import Sighting
from chartadate.workflows.hands import letterforms as workflow
from chartadate.workflows.hands.letterforms import NO_PLACE, described_hands
from chartadate.workflows.importing.imports import import_records
from tests.store.make_format import FORMATS
from tests.support.people import make_account

HORNED, FLAT, LOOPED = "a head: horned", "a head: flat-topped", "l ascender: looped"


@pytest.fixture
def forms(collection):
    records = [
        CharterRecord("A", "1301", "text", place="Lund"),
        CharterRecord("B", "1316-1335", "text", place="Lund"),
        CharterRecord("C", "1301", "text", tradition="copy"),
    ]
    import_records(collection, OPERATOR, records)
    with collection.reading() as db:
        return {str(form): key for key, form in store.vocabulary(db).items()}


def shown(collection, charter_id):
    found = described_hands(collection)
    description = found.descriptions.get(charter_id, Description(frozenset()))
    return {str(found.vocabulary[key]) for key in description.present}


def revision(collection, charter_id):
    with collection.reading() as db:
        return get_charter(db, charter_id).revision


def test_a_horned_a_is_also_flat_topped(collection, forms):
    workflow.record(collection, OPERATOR, [Sighting(1, forms[HORNED])])
    assert shown(collection, 1) == {HORNED, FLAT}
    evidence = workflow.letterforms_by_charter(collection)
    assert evidence == {1: {str(forms[HORNED]), str(forms[FLAT])}}


def test_a_correction_adds_a_row_and_the_latest_counts(collection, forms):
    for seen in (Seen.YES, Seen.NO, None):
        workflow.record(collection, OPERATOR, [Sighting(1, forms[LOOPED], seen)])
    assert described_hands(collection).descriptions == {}
    with collection.reading() as db:
        assert db.execute("SELECT count(*) FROM sightings").fetchone()[0] == 3


def test_dating_tells_present_absent_and_not_recorded_apart(collection, forms):
    for key, seen in enumerate(Seen, 1):
        workflow.record(collection, OPERATOR, [Sighting(key, forms[LOOPED], seen)])
    evidence = workflow.letterforms_by_charter(collection)
    assert evidence == {1: {str(forms[LOOPED])}, 2: {f"no {forms[LOOPED]}"}}


def test_an_absent_form_rules_out_its_premises_unless_they_were_seen(collection, forms):
    horned, flat, looped = forms[HORNED], forms[FLAT], forms[LOOPED]
    absent = [Sighting(1, flat, Seen.NO), Sighting(2, flat, Seen.NO)]
    workflow.record(collection, OPERATOR, [*absent, Sighting(2, horned)])
    assert described_hands(collection).descriptions == {
        1: Description(absent={flat, horned}),
        2: Description({horned}, {flat}),
    }
    before = revision(collection, 1)
    workflow.set_rule(collection, OPERATOR, (looped, flat))
    assert looped in described_hands(collection).descriptions[1].absent
    assert revision(collection, 1) == before + 1


def test_the_rest_leaves_alone_what_is_recorded_or_implied(collection, forms):
    unknown = Sighting(1, forms[LOOPED], Seen.UNKNOWN)
    workflow.record(collection, OPERATOR, [Sighting(1, forms[HORNED]), unknown])
    assert workflow.record_rest_absent(collection, OPERATOR, [1], forms.values()) == len(forms) - 3
    assert shown(collection, 1) == {HORNED, FLAT}
    assert unknown in workflow.recorded_for(collection, 1)[0]


def test_a_released_collection_gains_no_observation(tmp_path):
    shutil.unpack_archive(FORMATS / "1.zip", tmp_path)
    rows = [(1, "yes", "0" * 64), (2, "yes", None), (2, "no", None), (3, "unknown", None)]
    with closing(sqlite3.connect(tmp_path / "collection.sqlite")) as db, db:
        db.executemany("INSERT INTO sightings VALUES (NULL, 1, ?, ?, ?, 0, 0, 1, 1, 1, 5)", rows)
    with closing(Collection(tmp_path)) as opened, opened.reading() as db:
        kept = [Sighting(1, 1, Seen.YES, Crop("0" * 64)), Sighting(1, 3, Seen.UNKNOWN)]
        assert store.sightings(db) == kept
        assert workflow.letterforms_by_charter(opened) == {1: {"1"}}
        history = db.execute("SELECT account_id, created_at FROM sightings").fetchall()
        assert history == [(1, 5)] * 4


def test_a_rule_marks_just_the_charters_it_changes(collection, forms):
    workflow.record(collection, OPERATOR, [Sighting(1, forms[HORNED]), Sighting(2, forms[LOOPED])])
    before = revision(collection, 1), revision(collection, 2)
    workflow.set_rule(collection, OPERATOR, (forms[FLAT], forms[LOOPED]))
    assert shown(collection, 1) == {HORNED, FLAT, LOOPED}
    assert (revision(collection, 1), revision(collection, 2)) == (before[0] + 1, before[1])
    workflow.set_rule(collection, OPERATOR, (forms[HORNED], forms[FLAT]), holds=False)
    assert shown(collection, 1) == {HORNED}


def test_a_retired_form_comes_back_with_its_sightings(collection, forms):
    workflow.record(collection, OPERATOR, [Sighting(1, forms[HORNED])])
    workflow.retire_letterform(collection, OPERATOR, forms[HORNED])
    assert shown(collection, 1) == set()
    again = workflow.add_letterforms(collection, OPERATOR, [Letterform("a", " Head", "HORNED ")])
    assert again == [forms[HORNED]]
    assert shown(collection, 1) == {HORNED, FLAT}


def test_rewording_keeps_the_evidence_for_dating(collection, forms):
    workflow.record(collection, OPERATOR, [Sighting(1, forms[LOOPED])])
    evidence = workflow.letterforms_by_charter(collection)
    workflow.reword_letterform(collection, OPERATOR, forms[LOOPED], Letterform("l", "", "loopy"))
    assert shown(collection, 1) == {"l: loopy"}
    assert workflow.letterforms_by_charter(collection) == evidence
    with pytest.raises(ChartadateError, match="already has"):
        workflow.reword_letterform(collection, OPERATOR, forms[LOOPED], Letterform.parse(HORNED))


def test_a_capital_is_a_letter_of_its_own(collection, forms):
    [key] = workflow.add_letterforms(collection, OPERATOR, [Letterform("A", "head", "horned")])
    assert key not in forms.values()


def test_bad_entries_are_refused(collection, forms):
    for sighting, cause in (
        (Sighting(99, forms[FLAT]), "charter"),
        (Sighting(1, 9999), "vocabulary"),
        (Sighting(1, forms[FLAT], crop=Crop("0" * 64)), "photograph"),
    ):
        with pytest.raises(ChartadateError, match=cause):
            workflow.record(collection, OPERATOR, [Sighting(2, forms[FLAT]), sighting])
    with pytest.raises(NotAllowedError):
        workflow.record(collection, make_account(collection, "Vera"), [Sighting(1, forms[FLAT])])
    assert workflow.letterforms_by_charter(collection) == {}


def test_counts_by_place_and_period(collection, forms):
    sightings = [Sighting(1, forms[LOOPED]), Sighting(2, forms[HORNED]), Sighting(3, forms[FLAT])]
    workflow.record(collection, OPERATOR, [*sightings, Sighting(1, forms[FLAT], Seen.NO)])
    found = described_hands(collection)
    assert found.by_place() == {"Lund": [1, 2], NO_PLACE: [3]}
    counts = found.count([1, 2], found.vocabulary)
    assert (counts[forms[FLAT]], counts[forms[LOOPED]]) == ((1, 2), (1, 1))
    assert found.by_period(forms[LOOPED], 25, [1, 2]) == {1300: (1, 0)}
    # B's twenty years fall nine and eleven; the copy is left out.
    assert found.by_period(forms[FLAT], 25, [1, 2, 3]) == {1300: (0.45, 1), 1325: (0.55, 0)}


def test_an_unrecorded_form_is_neither_had_nor_lacked():
    hands = {
        1: Description(frozenset({1, 2})),
        2: Description(frozenset({1})),
        3: Description(frozenset({1}), frozenset({2})),
    }
    assert matching(hands, [1, 2]) == {1: 0}
    assert matching(hands, [1], [2]) == {3: 0}
    assert list(matching(hands, [1], [2], allowed_misses=1)) == [3, 1, 2]
    expected = [[1, np.nan], [1, 0], [np.nan, np.nan]]
    np.testing.assert_array_equal(presence_matrix(hands, [2, 3, 4], [1, 2]), expected)


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5))))
def test_rules_chain_even_in_circles(rules):
    step = np.zeros((6, 6), int)
    for rule in rules:
        step[rule] = 1
    reach = sum(np.linalg.matrix_power(step, length) for length in range(1, 7))
    expected = {row: set(np.flatnonzero(reach[row])) for row in range(6) if reach[row].any()}
    assert consequences(rules) == expected
