"""The Model page's tab of earlier runs."""

import time

import streamlit as st

from chartadate.crowd.roles import Role
from chartadate.dating.evaluation import ALL, Errors
from chartadate.plots.errors import runs_compared_figure
from chartadate.store.runs import Run, finished_runs
from chartadate.web.charts import show_chart
from chartadate.web.model_views import show_error_table
from chartadate.web.page import Visit, reporting
from chartadate.web.text import written_day
from chartadate.workflows.evaluation import Selection, held_out
from chartadate.workflows.training import MODELS_KEPT, return_to_run


def trained_when(run: Run) -> str:
    hour = time.strftime("%H:%M", time.localtime(run.finished_at))
    return f"{written_day(run.finished_at)}, {hour}"


def show_history(visit: Visit, current: Run, selection: Selection) -> None:
    with visit.collection.reading() as db:
        runs = {run.id: run for run in finished_runs(db)}
    st.subheader("Every training so far", anchor=False)
    st.dataframe([_summary(run, current) for run in runs.values()], hide_index=True)
    st.caption(f"Errors as they stood when trained. The {MODELS_KEPT} models used last are kept.")
    others = [run_id for run_id in runs if run_id != current.id]
    if not others:
        return

    st.subheader("Compare two models", anchor=False)
    pair = []
    for column, name, default in zip(
        st.columns(2, gap="large"), ("One model", "The other"), (current.id, others[0]), strict=True
    ):
        with column:
            chosen = st.selectbox(
                name,
                list(runs),
                index=list(runs).index(default),
                format_func=lambda run_id: f"Model {run_id}, {trained_when(runs[run_id])}",
                key=f"compare-{name}-{current.id}",
            )
            run = runs[chosen]
            pair.append(run)
            rows = [Errors(**row) for row in run.report.errors]
            show_error_table(rows, f"errors-of-{name.lower().replace(' ', '-')}")
            if run.id != current.id and not run.pruned and visit.actor.role is Role.ARCHIVIST:
                _offer_return(visit, run, name)
    kept = {
        f"Model {run.id}": selection.of(held_out(visit.collection, run))
        for run in pair
        if not run.pruned
    }
    if kept:
        caption = "The error that half, and 95%, of the charters stay within. Lower is better."
        show_chart(runs_compared_figure(kept), caption, "models-compared")


def _offer_return(visit: Visit, run: Run, key: str) -> None:
    if st.button(f"Use model {run.id} again", key=f"return-{key}", icon=":material/history:"):
        with reporting():
            return_to_run(visit.collection, visit.actor, run.id)
            st.rerun()


def _summary(run: Run, current: Run) -> dict[str, object]:
    overall = next((row for row in run.report.errors if row["estimator"] == ALL), None)
    return {
        "Model": run.id,
        "Trained": trained_when(run),
        "Recipe": run.recipe,
        "Learned from": run.report.trained_count,
        "Median error": overall and round(overall["p50"], 1),
        "Mean error": overall and round(overall["mean"], 1),
        "MSE": overall and round(overall["mse"]),
        "Seconds": round(run.finished_at - run.started_at),
        "State": "in use" if run.id == current.id else "figures only" if run.pruned else "kept",
    }
