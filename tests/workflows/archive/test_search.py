import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from chartadate.access.roles import OPERATOR, VISITOR
from chartadate.dates.ranges import YearRange
from chartadate.errors import NotAllowedError
from chartadate.formats.records import CharterRecord
from chartadate.store.archive import search as store
from chartadate.store.archive.listing import CharterStatus, ListOrder
from chartadate.store.charters import list_charters, texts_of
from chartadate.store.desk.guesses import Shown, charters_seen
from chartadate.text.phrases import find_terms, parse_query
from chartadate.workflows.archive import search
from chartadate.workflows.archive.decisions import set_bound
from chartadate.workflows.archive.search import Search
from chartadate.workflows.dating.explaining import describe_use
from chartadate.workflows.importing.imports import import_records
from tests.support.people import make_account, publish

RECORDS = [
    CharterRecord("A10", "1300", "Haquinus dei gracia rex Norwegie", language="la", place="Bergen"),
    CharterRecord(
        "A9", "1340-1360", "Vniuersis gratia dei salutem", language="la", place="Tønsberg"
    ),
    CharterRecord("B1", "", "Þetta bref ok jnsigli", language="non", metadata={"shelf": "AM 5"}),
    CharterRecord("B2", "1400", "thetta breff oc insigle", tradition="copy", place="[Bergen.]"),
]


@pytest.fixture
def filled(collection):
    import_records(collection, OPERATOR, RECORDS)
    return collection


def found(collection, query="", order=ListOrder.CATALOGUE, **selection):
    ids = search.find_charters(
        collection, OPERATOR, Search(terms=parse_query(query), **selection), order
    )
    return " ".join(row.charter.reference for row in search.list_found(collection, OPERATOR, ids))


@pytest.mark.parametrize(
    ("query", "tolerant", "exact"),
    [
        ("universis", "A9", ""),
        ("GRATIA", "A10 A9", "A9"),
        ('"dei gratia"', "A10", ""),
        ("gratia rex", "A10", ""),
        ("grac*", "A10", "A10"),
        ("insig*", "B1 B2", "B2"),
        ("þetta", "B1 B2", "B1"),
        ("a9", "A9", "A9"),
        ('"AM 5"', "B1", "B1"),
        ("bergen", "A10 B2", "A10 B2"),
        ("rex OR bref", "", ""),
        ("wording:rex' --", "", ""),
    ],
)
def test_search(filled, query, tolerant, exact):
    assert found(filled, query) == tolerant
    assert found(filled, query, exact=True) == exact


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(st.text(max_size=12) | st.text('graciteh u"*', max_size=8), st.booleans())
def test_any_query_finds_at_least_the_texts_in_which_it_would_be_marked(filled, query, exact):
    terms = parse_query(query)
    with filled.reading() as db:
        texts = texts_of(db)
    marked = {
        key for key, text in texts.items() if all(find_terms(text, [t], exact) for t in terms)
    }
    assert marked <= set(search.find_charters(filled, OPERATOR, Search(terms=terms, exact=exact)))


def test_filters(filled):
    assert found(filled, dated=YearRange(1350, None)) == "A9 B2"
    assert found(filled, dated=YearRange(None, 1340)) == "A10 A9"
    assert found(filled, languages=["non"]) == "B1"
    assert found(filled, places=search.places_like(filled, "bergen")) == "A10 B2"
    assert found(filled, places=search.places_like(filled, "Tonsb")) == "A9"
    assert found(filled, places=search.places_like(filled, "Oslo")) == ""
    assert found(filled, status=CharterStatus.UNDATED) == "B1"
    assert found(filled, "thetta", status=CharterStatus.COPY) == "B2"
    assert found(filled, estimated=YearRange(1000, 1600)) == ""


def test_orders_put_what_is_missing_last(filled):
    assert found(filled, order=ListOrder.REFERENCE) == "A9 A10 B1 B2"
    assert found(filled, order=ListOrder.EARLIEST) == "A10 A9 B2 B1"
    assert found(filled, order=ListOrder.LATEST) == "B2 A9 A10 B1"
    assert found(filled, order=ListOrder.PLACE) == "A10 B2 A9 B1"


def test_estimates_filter_and_sort(practice_collection):
    selection = Search(estimated=YearRange(1300, 1400))
    ids = search.find_charters(practice_collection, OPERATOR, selection, ListOrder.LATEST_ESTIMATE)
    years = [row.estimate.year for row in search.list_found(practice_collection, OPERATOR, ids)]
    assert len(years) > 5
    assert years == sorted(years, reverse=True)
    assert 1300 <= years[-1] < years[0] <= 1400


def test_the_index_follows_a_changed_text(filled):
    assert found(filled, "rex") == "A10"
    import_records(filled, OPERATOR, [CharterRecord("A10", "1300", "Eufemia regina")])
    assert (found(filled, "rex"), found(filled, "euphemia")) == ("", "A10")
    with filled.writing() as db:
        db.execute("INSERT INTO search_index (search_index) VALUES ('integrity-check')")


def test_a_slow_indexer_cannot_bring_back_an_old_text(filled, monkeypatch):
    searchable = store.searchable

    def overtaken(*arguments):
        entries = searchable(*arguments)
        monkeypatch.undo()
        import_records(filled, OPERATOR, [CharterRecord("A10", "1300", "Eufemia regina")])
        search.update_index(filled)
        return entries

    monkeypatch.setattr(store, "searchable", overtaken)
    search.update_index(filled)
    assert (found(filled, "rex"), found(filled, "regina")) == ("", "A10")


def test_use_over_time_counts_the_texts_of_dated_originals(filled):
    def use(phrase, exact=True):
        return search.phrase_use(filled, OPERATOR, phrase, exact)

    assert search.phrase_use(filled, OPERATOR, "gracia", True, leave_out=1) == [(1350, 1, 0)]
    assert use("gracia") == [(1300, 1, 1), (1350, 1, 0)]
    assert (
        describe_use(use("gracia", exact=False)) == "In 2 of the 2 dated texts, from 1300 to 1350."
    )
    assert describe_use(use("Bergen")) == "In none of the dated texts."


def test_dates_are_hidden_until_published_and_seeing_them_is_noted(filled):
    volunteer = make_account(filled, "Åse")
    with filled.reading() as db:
        ids = [charter.id for charter in list_charters(db)]
    for actor in VISITOR, volunteer:
        with pytest.raises(NotAllowedError):
            search.find_charters(filled, actor, Search())
        with pytest.raises(NotAllowedError):
            search.list_found(filled, actor, ids)
        with pytest.raises(NotAllowedError):
            search.phrase_use(filled, actor, "rex", exact=True)
    publish(filled)
    search.list_found(filled, volunteer, ids[:2])
    with filled.reading() as db:
        assert charters_seen(db, volunteer.account_id, Shown.ANSWER) == set(ids[:2])


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("query", ["insured", "insure*", "insurec*", '"for 9000"'])
def test_other_columns_are_private_until_they_are_ticked(filled, query, exact):
    note = "Insured for 9000, insurecia"
    import_records(filled, OPERATOR, [CharterRecord("B1", metadata={"staff": note})])
    publish(filled)
    [charter] = filled.read(list_charters, [3])
    selection = Search(terms=parse_query(query), exact=exact)

    def seen_by(actor):
        entry = search.catalogue_entry(filled, actor, charter)
        return search.find_charters(filled, actor, selection), note in entry.values()

    search.set_column_public(filled, OPERATOR, "shelf", True)
    assert search.other_columns(filled, OPERATOR) == {"shelf": True, "staff": False}
    assert search.catalogue_entry(filled, VISITOR, charter) == {"Language": "non", "shelf": "AM 5"}
    assert seen_by(OPERATOR) == ([3], True)
    assert seen_by(VISITOR) == seen_by(make_account(filled, "Ann")) == ([], False)
    search.set_column_public(filled, OPERATOR, "staff", True)
    assert seen_by(VISITOR) == ([3], True)
    search.set_column_public(filled, OPERATOR, "staff", False)
    assert seen_by(VISITOR) == ([], False)


def test_a_bound_is_in_the_downloaded_list_and_can_be_filtered_by(filled):
    set_bound(filled, OPERATOR, filled.read(list_charters, [3])[0], "after 1319")
    assert found(filled, status=CharterStatus.BOUNDED) == "B1"
    assert search.found_table(filled, OPERATOR, [3]).rows[0][-1] == "Known bound: not before 1319"
