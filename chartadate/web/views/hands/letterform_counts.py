"""Searching and counting letter-forms (the paper's figures 14 and 15, and its histograms)."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

import streamlit as st

from chartadate.formats.tables.table import Table
from chartadate.hands.letterforms import matching
from chartadate.hands.samples import Sample
from chartadate.plots.letterforms import period_figure, place_figure
from chartadate.web.page import Visit
from chartadate.web.views.hands.samples import card_of, charter_link, show_gallery
from chartadate.web.widgets.charts import show_chart
from chartadate.web.widgets.listing import counted, offer_table
from chartadate.web.widgets.text import escape_markdown
from chartadate.workflows.hands.letterforms import DescribedHands, examples_of

MOST_PLACES = 25
MOST_EXAMPLES = 48


def show_search(described: DescribedHands) -> None:
    left, right = st.columns(2)
    options: dict[str, Any] = {
        "options": described.vocabulary,
        "format_func": lambda key: str(described.vocabulary[key]),
        "placeholder": "Type to choose letter-forms",
        "select_all": False,
        "persist_state": "page",
    }
    having = left.multiselect("Hands with all of", key="having", **options)
    lacking = right.multiselect("And known to lack", key="lacking", **options)
    near = len(having) + len(lacking) > 2 and st.toggle("Also list hands that miss by one form")
    found = matching(described.descriptions, having, lacking, allowed_misses=int(near))
    st.subheader(f"{len(found):,} of {counted(len(described.descriptions), 'described hand')}")
    if found:
        places = islice(described.by_place(found).items(), MOST_PLACES)
        st.caption(" · ".join(f"{escape_markdown(place)} **{len(ids)}**" for place, ids in places))
        misses = {"Misses": list(found.values())} if near else {}
        _show_charters(described, list(found), "hands-found", misses)


def show_places(described: DescribedHands) -> None:
    places = described.by_place()
    chosen = st.multiselect(
        "Places",
        places,
        format_func=lambda place: f"{place} ({len(places[place]):,})",
        placeholder="All places",
        key="places",
        persist_state="page",
    )
    ids = [key for place in chosen or places for key in places[place]]
    here = described.count(ids, described.vocabulary)
    elsewhere = described.count(described.charters.keys() - set(ids), described.vocabulary)
    forms = sorted((key for key in here if here[key].judged), key=lambda key: -here[key].showing)
    columns: dict[str, list[Any]] = {
        "Letter-form": [str(described.vocabulary[key]) for key in forms],
        "Present": [here[key].showing for key in forms],
        "Absent": [here[key].judged - here[key].showing for key in forms],
        "Not recorded": [len(ids) - here[key].judged for key in forms],
        "Share": [here[key].share for key in forms],
    }
    if chosen:
        columns["Share elsewhere"] = [elsewhere[key].share for key in forms]
    bar = st.column_config.ProgressColumn(format="percent", min_value=0, max_value=1)
    st.subheader(f"Letter-forms in {counted(len(ids), 'hand')}")
    st.caption(
        "A share is of the hands in which the form is present or absent. "
        "One that cannot be judged counts as not recorded."
    )
    _show_table(columns, "letter-forms-by-place", {"Share": bar, "Share elsewhere": bar})
    if chosen:
        st.subheader("Those hands")
        _show_charters(described, ids, "hands-by-place", {})


def show_spread(visit: Visit, described: DescribedHands) -> None:
    counts, places = described.count(described.charters, described.vocabulary), described.by_place()
    first, second, third = st.columns([3, 2, 1])
    form = first.selectbox(
        "Letter-form",
        sorted((key for key in counts if counts[key].judged), key=lambda k: -counts[k].showing),
        format_func=lambda key: f"{described.vocabulary[key]} ({counts[key].showing:,})",
        key="spread-form",
        persist_state="page",
    )
    chosen = second.multiselect("Places", places, placeholder="All places", key="spread-places")
    years = third.selectbox("Years in a bar", [5, 10, 25, 50, 100], 2)
    ids = [key for place in chosen or places for key in places[place]]
    left, right = st.columns(2, gap="medium")
    with left:
        st.subheader("By date")
        if periods := described.by_period(form, years, ids):
            caption = "Dated originals only. One dated to a range is shared among its bars."
            show_chart(period_figure(periods, years), caption, "letter-form-by-date")
        else:
            st.caption("This form is not recorded in any dated original here.")
    with right:
        st.subheader("By place")
        tallies = {
            place: described.count(places[place], [form])[form] for place in chosen or places
        }
        data = Table(["place", "with", "judged"], [[p, *one] for p, one in tallies.items()])
        caption = f"The {MOST_PLACES} places with most hands." * (len(tallies) > MOST_PLACES)
        figure = place_figure(dict(islice(tallies.items(), MOST_PLACES)))
        show_chart(figure, caption, "letter-form-by-place", data)
    _show_examples(visit, described, form, ids)


def _show_examples(visit: Visit, described: DescribedHands, form: int, ids: Sequence[int]) -> None:
    crops = examples_of(visit.collection, form, ids)
    charters = sorted(
        (described.charters[key] for key in crops),
        key=lambda one: (one.years.low or one.years.high or 0) if one.years else 10_000,
    )
    if shown := charters[:: len(charters) // MOST_EXAMPLES + 1]:
        st.subheader("Examples, earliest first")
        show_gallery((card_of(one, "", *crops[one.id]) for one in shown), letters=True)


def _show_charters(
    described: DescribedHands, ids: Sequence[int], name: str, more: dict[str, list[Any]]
) -> None:
    charters = [described.charters[key] for key in ids]
    columns: dict[str, list[Any]] = {
        "Charter": [charter.reference for charter in charters],
        "Hand": [described.hand_names.get(Sample(key), "") for key in ids],
        "Date": [str(charter.years or "") for charter in charters],
        "Place": [charter.place for charter in charters],
        "Forms": [len(described.descriptions[key].present) for key in ids],
        **more,
        "Link": [charter_link(charter) for charter in charters],
    }
    _show_table(columns, name, {"Link": st.column_config.LinkColumn("", display_text="Open")})


def _show_table(columns: dict[str, list[Any]], name: str, config: dict[str, Any]) -> None:
    st.dataframe(columns, hide_index=True, column_config=config, placeholder="")
    kept = {title: cells for title, cells in columns.items() if title != "Link"}
    offer_table(
        "Download this list", lambda: Table(list(kept), zip(*kept.values(), strict=True)), name
    )
