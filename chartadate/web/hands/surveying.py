"""Searching and counting letter-forms (the paper's figures 14 and 15, and its histograms)."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

import streamlit as st

from chartadate.formats.tables import Table, table_bytes
from chartadate.hands.letterforms import matching
from chartadate.hands.samples import Sample
from chartadate.plots.letterforms import period_figure, place_figure
from chartadate.store import letterforms as store
from chartadate.store.charters import pages_of
from chartadate.web.charts import show_chart
from chartadate.web.hands.gallery import Card, charter_link, particulars, show_gallery
from chartadate.web.listing import counted
from chartadate.web.page import Visit
from chartadate.web.text import escape_markdown
from chartadate.workflows.attribution import page_of
from chartadate.workflows.letterform_survey import Survey

MOST_PLACES = 25
MOST_EXAMPLES = 48


def show_search(survey: Survey) -> None:
    left, right = st.columns(2)
    options: dict[str, Any] = {
        "options": survey.vocabulary,
        "format_func": lambda key: str(survey.vocabulary[key]),
        "placeholder": "Type to choose letter-forms",
        "select_all": False,
        "persist_state": "page",
    }
    having = left.multiselect("Hands with all of", key="having", **options)
    lacking = right.multiselect("And with none of", key="lacking", **options)
    near = len(having) + len(lacking) > 2 and st.toggle("Also list hands that miss by one form")
    found = matching(survey.descriptions, having, lacking, allowed_misses=int(near))
    st.subheader(f"{len(found):,} of {counted(len(survey.descriptions), 'described hand')}")
    if found:
        places = islice(survey.by_place(found).items(), MOST_PLACES)
        st.caption(" · ".join(f"{escape_markdown(place)} **{len(ids)}**" for place, ids in places))
        misses = {"Misses": list(found.values())} if near else {}
        _show_charters(survey, list(found), "hands-found", misses)


def show_places(survey: Survey) -> None:
    places = survey.by_place()
    chosen = st.multiselect(
        "Places",
        places,
        format_func=lambda place: f"{place} ({len(places[place]):,})",
        placeholder="All places",
        key="places",
        persist_state="page",
    )
    ids = [key for place in chosen or places for key in places[place]]
    here = survey.count(ids, survey.vocabulary)
    elsewhere = survey.count(survey.charters.keys() - set(ids), survey.vocabulary)
    forms = sorted((key for key in here if here[key].showing), key=lambda key: -here[key].showing)
    columns: dict[str, list[Any]] = {
        "Letter-form": [str(survey.vocabulary[key]) for key in forms],
        "Hands": [here[key].showing for key in forms],
        "Out of": [here[key].judged for key in forms],
        "Share": [here[key].share for key in forms],
    }
    if chosen:
        columns["Share elsewhere"] = [elsewhere[key].share for key in forms]
    bar = st.column_config.ProgressColumn(format="percent", min_value=0, max_value=1)
    st.subheader(f"Letter-forms in {counted(len(ids), 'hand')}")
    _show_table(columns, "letter-forms-by-place", {"Share": bar, "Share elsewhere": bar})
    if chosen:
        st.subheader("Those hands")
        _show_charters(survey, ids, "hands-by-place", {})


def show_spread(visit: Visit, survey: Survey) -> None:
    counts, places = survey.count(survey.charters, survey.vocabulary), survey.by_place()
    first, second, third = st.columns([3, 2, 1])
    form = first.selectbox(
        "Letter-form",
        sorted((key for key in counts if counts[key].showing), key=lambda k: -counts[k].showing),
        format_func=lambda key: f"{survey.vocabulary[key]} ({counts[key].showing:,})",
        key="spread-form",
        persist_state="page",
    )
    chosen = second.multiselect("Places", places, placeholder="All places", key="spread-places")
    years = third.selectbox("Years in a bar", [5, 10, 25, 50, 100], 2)
    ids = [key for place in chosen or places for key in places[place]]
    left, right = st.columns(2, gap="medium")
    with left:
        st.subheader("By date")
        if periods := survey.by_period(form, years, ids):
            caption = "Dated originals only. One dated to a range is shared among its bars."
            show_chart(period_figure(periods, years), caption, "letter-form-by-date")
        else:
            st.caption("None of these hands is in a dated original.")
    with right:
        st.subheader("By place")
        tallies = {place: survey.count(places[place], [form])[form] for place in chosen or places}
        data = Table(["place", "with", "judged"], [[p, *one] for p, one in tallies.items()])
        caption = f"The {MOST_PLACES} places with most hands." * (len(tallies) > MOST_PLACES)
        figure = place_figure(dict(islice(tallies.items(), MOST_PLACES)))
        show_chart(figure, caption, "letter-form-by-place", data)
    _show_examples(visit, survey, form, ids)


def _show_examples(visit: Visit, survey: Survey, form: int, ids: Sequence[int]) -> None:
    with visit.collection.reading() as db:
        crops = store.examples(db, form, ids)
        pages = pages_of(db, crops)
    charters = sorted(
        (survey.charters[key] for key in crops),
        key=lambda one: (one.years.low or one.years.high or 0) if one.years else 10_000,
    )
    cards = [
        Card(one.reference, charter_link(one), particulars(one), page, crops[one.id].box)
        for one in charters[:: len(charters) // MOST_EXAMPLES + 1]
        if (page := page_of(pages.get(one.id, ()), crops[one.id]))
    ]
    if cards:
        st.subheader("Examples, earliest first")
        show_gallery(cards, letters=True)


def _show_charters(
    survey: Survey, ids: Sequence[int], name: str, more: dict[str, list[Any]]
) -> None:
    charters = [survey.charters[key] for key in ids]
    columns: dict[str, list[Any]] = {
        "Charter": [charter.reference for charter in charters],
        "Hand": [survey.hand_names.get(Sample(key), "") for key in ids],
        "Date": [str(charter.years or "") for charter in charters],
        "Place": [charter.place for charter in charters],
        "Forms": [len(survey.descriptions[key].present) for key in ids],
        **more,
        "Link": [charter_link(charter) for charter in charters],
    }
    _show_table(columns, name, {"Link": st.column_config.LinkColumn("", display_text="Open")})


def _show_table(columns: dict[str, list[Any]], name: str, config: dict[str, Any]) -> None:
    st.dataframe(columns, hide_index=True, column_config=config, placeholder="")
    kept = {title: cells for title, cells in columns.items() if title != "Link"}
    st.download_button(
        "Download this list",
        lambda: table_bytes(Table(list(kept), zip(*kept.values(), strict=True)), "csv"),
        file_name=f"{name}.csv",
        key=name,
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )
