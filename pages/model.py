"""The model: retraining it, and its errors as work arrives."""

import streamlit as st

from chartadate.crowd.roles import Role
from chartadate.dates.spellings import parse_date
from chartadate.dating.evaluation import ALL, BASELINE, HeldOut
from chartadate.store.charters import is_practice, languages, places
from chartadate.store.estimates import unlearned_count, work_mark
from chartadate.store.runs import Run, current_run
from chartadate.web import model_views
from chartadate.web.jobs import show_job
from chartadate.web.model_history import show_history, trained_when
from chartadate.web.page import RESULTS, Visit, enter, reporting
from chartadate.workflows.evaluation import Selection, held_out, posterior_quantiles
from chartadate.workflows.jobs import is_running, start_job
from chartadate.workflows.upkeep import RETRAIN_AFTER, set_retrain_after

RECIPES = {"default": "Default: quick and most accurate", "paper": "The 2016 paper's: many minutes"}
TABS = ("Errors", "Charters", "Certainty", "Learning", "People", "Timeline", "History")


def state_of_work(visit: Visit) -> tuple[object, ...]:
    with visit.collection.reading() as db:
        return (*work_mark(db), is_running(visit.collection, "train"))


@st.fragment(run_every=8)
def redraw_when_work_arrives(drawn: tuple[object, ...]) -> None:
    if state_of_work(enter(RESULTS)) != drawn:
        st.rerun()


def show_training_controls(visit: Visit, run: Run | None) -> None:
    with visit.collection.reading() as db:
        threshold = RETRAIN_AFTER.read(db)
    with st.container(horizontal=True):
        retrain = st.button(
            "Retrain" if run else "Train",
            type="primary",
            icon=":material/model_training:",
            disabled=is_running(visit.collection, "train"),
        )
        with st.popover("Options"):
            recipe = st.radio("Recipe", list(RECIPES), format_func=RECIPES.__getitem__)
            st.number_input(
                "Retrain by itself after this many new or changed charters (0 for never)",
                0,
                1_000_000,
                threshold,
                step=10,
                key="retrain_after",
                on_change=save_threshold,
            )
    if retrain:
        with reporting():
            start_job(visit.collection, visit.actor, "train", recipe=recipe)
            st.rerun()


def save_threshold() -> None:
    visit = enter(Role.ARCHIVIST)
    set_retrain_after(visit.collection, visit.actor, st.session_state.retrain_after)


def ask_selection(visit: Visit) -> Selection:
    with visit.collection.reading() as db:
        known_languages, known_places = languages(db), places(db)
    language, place, period = st.columns(3)
    chosen_languages = language.multiselect(
        "Language", known_languages, placeholder="All", key="languages"
    )
    chosen_places = place.multiselect("Place", known_places, placeholder="All", key="places")
    written = period.text_input("Period", placeholder="All; or try 1300-1350 or s. xiv")
    years = None
    with reporting():
        years = parse_date(written)
    return Selection(chosen_languages, chosen_places, years)


def show_headline(charters: HeldOut) -> None:
    rows = {row.estimator: row for row in charters.table()}
    baseline = f"Always answering the median year gives {rows[BASELINE].mean:.0f}."
    with st.container(horizontal=True, gap="large"):
        for name, value, meaning in (
            ("Charters tested", f"{len(charters):,}", "Each was dated without learning from it."),
            ("Median error", f"{rows[ALL].p50:g} years", "Half of the estimates are this close."),
            ("Mean error", f"{rows[ALL].mean:.1f} years", baseline),
            ("Inside the 90% interval", f"{charters.coverage90:.0%}", "About 90% is ideal."),
        ):
            st.metric(name, value, help=meaning, width="content")


def show_figures(visit: Visit, run: Run) -> None:
    headline = st.container()
    selection = ask_selection(visit)
    charters = selection.of(held_out(visit.collection, run))
    if not len(charters):
        st.info("No dated charter matches these filters.")
        return
    with headline:
        show_headline(charters)
    views = (
        lambda: model_views.show_errors(charters),
        lambda: model_views.show_charters(visit, charters),
        lambda: model_views.show_certainty(run, charters),
        lambda: model_views.show_learning(run),
        lambda: model_views.show_people(visit, charters),
        lambda: model_views.show_collection(
            charters, *posterior_quantiles(visit.collection, selection)
        ),
        lambda: show_history(visit, run, selection),
    )
    for tab, view in zip(st.tabs(TABS, key="view", on_change="rerun"), views, strict=True):
        if tab.open:
            with tab:
                view()


visit = enter(RESULTS)
redraw_when_work_arrives(state_of_work(visit))
with visit.collection.reading() as db:
    run, changed, practice = current_run(db), unlearned_count(db), is_practice(db)

st.title("Model")
if run is None:
    st.write("No model has been trained on this collection yet.")
else:
    news = (
        f"**{changed:,} {'charter has' if changed == 1 else 'charters have'} been added or "
        "changed since**; retraining would learn from that work."
        if changed
        else "It is up to date."
    )
    st.write(
        f"Model {run.id} learned from {run.report.trained_count:,} dated charters "
        f"on {trained_when(run)}. {news}"
    )
    if practice:
        st.caption("These charters are generated, so the figures say nothing of real accuracy.")
with st.container():
    if visit.actor.role is Role.ARCHIVIST:
        show_training_controls(visit, run)
    show_job("train", RESULTS)
    show_job("estimates", RESULTS)
if run is not None:
    show_figures(visit, run)
