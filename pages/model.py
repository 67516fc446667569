"""The model: retraining it, and its errors as work arrives."""

import streamlit as st

from chartadate.access.roles import Role
from chartadate.dates.spellings import parse_date
from chartadate.dating.evaluation import ALL, BASELINE, HeldOut
from chartadate.store.dating.models import StoredModel
from chartadate.web.page import Visit, enter, reporting
from chartadate.web.views import model_tabs
from chartadate.web.views.model_tabs import show_history, trained_when
from chartadate.web.widgets.jobs import show_job
from chartadate.web.widgets.text import escape_markdown
from chartadate.workflows.dating import evaluation
from chartadate.workflows.dating.evaluation import ErrorFilter, ModelState
from chartadate.workflows.dating.remarks import about_lost_images, learned_from
from chartadate.workflows.jobs import start_job
from chartadate.workflows.overview import languages_and_places, overview
from chartadate.workflows.permissions import RESULTS
from chartadate.workflows.upkeep import set_retrain_after

RECIPES = {"default": "Default: quick and most accurate", "paper": "The 2016 paper's: many minutes"}
TABS = ("Errors", "Charters", "Certainty", "Learning", "People", "Timeline", "History")


@st.fragment(run_every=8)
def redraw_when_work_arrives(drawn: ModelState) -> None:
    if evaluation.model_state(enter(RESULTS).collection) != drawn:
        st.rerun()


def show_training_controls(visit: Visit, model: StoredModel | None) -> None:
    with st.container(horizontal=True):
        retrain = st.button(
            "Retrain" if model else "Train",
            type="primary",
            icon=":material/model_training:",
            disabled=state.training,
        )
        with st.popover("Options"):
            recipe = st.radio("Recipe", list(RECIPES), format_func=RECIPES.__getitem__)
            st.number_input(
                "Retrain by itself after this many new or changed charters (0 for never)",
                0,
                1_000_000,
                state.retrain_after,
                step=10,
                key="retrain_after",
                on_change=save_threshold,
            )
    if retrain:
        with reporting():
            start_job(*visit, "train", recipe=recipe)
            st.rerun()


def save_threshold() -> None:
    visit = enter(Role.ARCHIVIST)
    set_retrain_after(*visit, st.session_state.retrain_after)


def ask_selection(visit: Visit) -> ErrorFilter:
    known_languages, known_places = languages_and_places(visit.collection)
    language, place, period = st.columns(3)
    chosen_languages = language.multiselect(
        "Language", known_languages, placeholder="All", key="languages"
    )
    chosen_places = place.multiselect("Place", known_places, placeholder="All", key="places")
    written = period.text_input("Period", placeholder="All; or try 1300-1350 or s. xiv")
    years = None
    with reporting():
        years = parse_date(written)
    return ErrorFilter(chosen_languages, chosen_places, years)


def show_headline(charters: HeldOut, refused: int, too_uncertain: int) -> None:
    rows = {row.estimator: row for row in charters.table()}
    baseline = f"Always answering the median year gives {rows[BASELINE].mean:.0f}."
    with st.container(horizontal=True, gap="large"):
        for name, value, meaning in (
            ("Charters tested", f"{len(charters):,}", "Each was dated without learning from it."),
            ("Median error", f"{rows[ALL].p50:g} years", "Half of the estimates are this close."),
            ("Mean error", f"{rows[ALL].mean:.1f} years", baseline),
            ("Inside the 90% interval", f"{charters.coverage90:.0%}", "About 90% is ideal."),
            ("Refused", f"{refused:,}", "These got no year, and are in none of the other figures."),
            ("Too uncertain", f"{too_uncertain:,}", "These count in the errors all the same."),
        ):
            st.metric(name, value, help=meaning, width="content")


def show_figures(visit: Visit, model: StoredModel) -> None:
    headline = st.container()
    selection = ask_selection(visit)
    charters = selection.of(evaluation.held_out(visit.collection, model))
    if not len(charters):
        st.info("No dated charter matches these filters.")
        return
    with headline:
        show_headline(charters, *evaluation.undatable(visit.collection, model, selection))
    views = (
        lambda: model_tabs.show_errors(charters),
        lambda: model_tabs.show_charters(visit, charters),
        lambda: model_tabs.show_certainty(model, charters),
        lambda: model_tabs.show_learning(model),
        lambda: model_tabs.show_people(visit, charters),
        lambda: model_tabs.show_collection(
            charters, *evaluation.posterior_quantiles(visit.collection, selection)
        ),
        lambda: show_history(visit, model, selection),
    )
    for tab, view in zip(st.tabs(TABS, key="view", on_change="rerun"), views, strict=True):
        if tab.open:
            with tab:
                view()


visit = enter(RESULTS)
state, facts = evaluation.model_state(visit.collection), overview(visit.collection)
redraw_when_work_arrives(state)
model, changed = facts.model, state.unlearned

st.title("Model")
if model is None:
    st.write("No model has been trained on this collection yet.")
else:
    news = (
        f"**{changed:,} {'charter has' if changed == 1 else 'charters have'} been added or "
        "changed since**; retraining would learn from that work."
        if changed
        else "It is up to date."
    )
    st.write(
        f"Model {model.id} learned from {learned_from(model)} on {trained_when(model)}. {news}"
    )
    if facts.practice:
        st.caption("These charters are generated, so the figures say nothing of real accuracy.")
    if visit.actor.role is Role.ARCHIVIST and (lost := evaluation.lost_images(visit.collection)):
        st.warning(escape_markdown(about_lost_images(lost)))
with st.container():
    if visit.actor.role is Role.ARCHIVIST:
        show_training_controls(visit, model)
    show_job("train", RESULTS)
    show_job("estimates", RESULTS)
if model is not None:
    show_figures(visit, model)
